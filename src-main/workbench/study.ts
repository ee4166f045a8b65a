import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import type { Source } from '../../src-shared/api/project.ts'
import type { Message } from '../../src-shared/message.ts'
import { dataSetupSchema, defaultSetup, methodSetupSchema, type Setup } from '../../src-shared/setup.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { deriveSeed } from '../compute/random.ts'
import { range } from '../compute/statistics.ts'
import { buildDataset } from '../table/build-dataset.ts'
import { takeRows, type Dataset } from '../table/dataset.ts'
import { splitHoldout, type Fold } from '../table/splits.ts'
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
  notes: Message[]
  /** Changes with the data or the data setup. A result that was saved under another is stale. */
  dataBasis: string
  /** Changes with those or with the method setup. */
  basis: string
}

export type StudyData = Omit<Study, 'source' | 'setup' | 'basis'>

/** Only what differs from the defaults, so that a setting added in a later version outdates no saved result. */
const pick = (setup: Setup, schema: z.ZodObject) =>
  Object.fromEntries(
    Object.entries(setup).filter(
      ([name, value]) => name in schema.shape && !isDeepStrictEqual(value, defaultSetup[name as keyof Setup]),
    ),
  )

export const dataSetupKey = (setup: Setup): string => fingerprint(pick(setup, dataSetupSchema))

export const methodBasis = (dataBasis: string, setup: Setup, wrappedPipeline: unknown): string =>
  fingerprint(dataBasis, pick(setup, methodSetupSchema), wrappedPipeline)

function splitByColumn(data: Dataset, test: Int32Array): Fold {
  const isTest = new Set(test)
  return { train: Int32Array.from(range(data.rows).filter((row) => !isTest.has(row))), test }
}

export function prepareStudyData(source: Source, imported: Table, setup: Setup): StudyData {
  const { table, dataset, testRows, notes } = buildDataset(imported, setup)
  const { train, test } = testRows
    ? splitByColumn(dataset, testRows)
    : splitHoldout(dataset, setup.testShare, deriveSeed(setup.seed, 'sealed test'))
  // A pin outdates results only where it brings in a column that would be left out.
  const unpinned = dataSetupKey({ ...setup, keep: [] })
  return {
    table,
    all: dataset,
    working: takeRows(dataset, train),
    sealed: takeRows(dataset, test),
    notes,
    dataBasis: fingerprint(source.sha256, source.reading, unpinned, dataset.variables),
  }
}
