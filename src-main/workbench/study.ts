import type { Source } from '../../src-shared/api/project.ts'
import type { Setup } from '../../src-shared/setup.ts'
import type { Dataset } from '../table/dataset.ts'
import type { Table } from '../table/table.ts'

/** The project's data as its setup describes it. */
export interface Study {
  source: Source
  setup: Setup
  /** The imported table after the repairs. It has every row and column of the file. */
  table: Table
  /** Every usable row: `working` and `sealed` together. */
  all: Dataset
  working: Dataset
  sealed: Dataset
  /** What was left out and why, and the warnings of the checks. */
  notes: string[]
  /** Changes with the data or the data setup. A result that was saved under another is stale. */
  dataBasis: string
  /** Changes with those or with the method setup. */
  basis: string
}
