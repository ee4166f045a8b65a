import type { Finding } from '../../src-shared/api/data.ts'
import type { Source } from '../../src-shared/api/project.ts'
import { defaultOuterFolds } from '../../src-shared/api/selection.ts'
import type { Message } from '../../src-shared/message.ts'
import { bearsOnResult } from '../../src-shared/present/doubts.ts'
import { dataSetupSchema, type Setup } from '../../src-shared/setup.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { deriveSeed } from '../compute/random.ts'
import { range } from '../compute/statistics.ts'
import { buildDataset } from '../table/build-dataset.ts'
import type { Repeats } from '../table/checks/repeats.ts'
import { takeRows, type Dataset, type Target } from '../table/dataset.ts'
import { splitFindings } from '../table/split-doubts.ts'
import { outerFolds, splitHoldout, type Fold } from '../table/splits.ts'
import type { Table } from '../table/table.ts'
import { quoted } from '../table/wording.ts'

/** The project's data as its setup describes it. */
export interface Study {
  source: Source
  setup: Setup
  /** The imported table after the repairs. It has every row and column of the file. */
  table: Table
  /** Every usable row. As in `working`, wild values of the target are limited. */
  all: Dataset
  working: Dataset
  /** It has no rows where nested validation is the test. */
  sealed: Dataset
  /** The target of `all` as it was recorded, by which a test is scored. */
  recorded: Target
  repeats: Repeats
  /** The findings that bear on the result. */
  doubts: Finding[]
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

function splitByShare(data: Dataset, { testShare, seed }: Setup): Fold {
  if (testShare > 0) return splitHoldout(data, testShare, deriveSeed(seed, 'sealed test'))
  // Rows that cannot be tested are refused now, and not after the path has been walked.
  outerFolds(data, defaultOuterFolds, seed)
  return { train: Int32Array.from(range(data.rows)), test: new Int32Array() }
}

export function prepareStudyData(source: Source, imported: Table, setup: Setup): StudyData {
  const built = buildDataset(imported, setup)
  const { table, dataset, recorded, repeats, findings, testRows, notes } = built
  const split = testRows ? splitByColumn(dataset, testRows) : splitByShare(dataset, setup)
  const ofSplit = splitFindings(built, split, setup)
  notes.push(...ofSplit.map(({ text }) => text))
  if (setup.testColumn !== null && setup.testShare === 0)
    notes.push(`The test share of 0 is not used: the rows that ${quoted(setup.testColumn)} marks are sealed.`)
  return {
    table,
    all: dataset,
    working: takeRows(dataset, split.train),
    sealed: takeRows({ ...dataset, target: recorded }, split.test),
    recorded,
    repeats,
    doubts: [...findings, ...ofSplit].filter(bearsOnResult),
    notes,
    dataKey: fingerprint(source.sha256, source.reading, dataSetupKey(setup)),
  }
}
