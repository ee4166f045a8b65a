import type { Source } from '../../src-shared/api/project.ts'
import type { Message } from '../../src-shared/message.ts'
import { dataSetupSchema, type Setup } from '../../src-shared/setup.ts'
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
  /** Names the data and its setup in cache keys. */
  dataKey: string
}

export type StudyData = Omit<Study, 'source' | 'setup'>

export const dataSetupKey = (setup: Setup): string =>
  fingerprint(dataSetupSchema.keyof().options.map((name) => setup[name]))

function splitByColumn(data: Dataset, test: Int32Array): Fold {
  const isTest = new Set(test)
  return { train: Int32Array.from(range(data.rows).filter((row) => !isTest.has(row))), test }
}

export function prepareStudyData(source: Source, imported: Table, setup: Setup): StudyData {
  const { table, dataset, testRows, notes } = buildDataset(imported, setup)
  const { train, test } = testRows
    ? splitByColumn(dataset, testRows)
    : splitHoldout(dataset, setup.testShare, deriveSeed(setup.seed, 'sealed test'))
  return {
    table,
    all: dataset,
    working: takeRows(dataset, train),
    sealed: takeRows(dataset, test),
    notes,
    dataKey: fingerprint(source.sha256, source.reading, dataSetupKey(setup)),
  }
}
