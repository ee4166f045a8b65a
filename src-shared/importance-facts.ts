// What the engine finds about importance, before present/importance.ts puts it into words.
import type { ColumnIndices, Cost, Proxy, Ranking } from './api/importance.ts'
import type { Stretches } from './api/stretches.ts'
import type { Task } from './setup.ts'

/** Something to bear in mind when reading the indices. */
export type Caveat =
  | { code: 'unpredictable' | 'only-ordered' | 'ignores-time' | 'trains-on-earlier' | 'lopsided-intervals' }
  | { code: 'uneven-weights' | 'thin-cells' | 'many-coefficients' | 'sampled-rows'; count: number }
  | { code: 'alike-neighbours'; stretches: Stretches; task: Task }
  | { code: 'many-dimensions'; columns: number; rows: number; mostColumns: number }

/** The p-values of an unpenalised regression. The second is null where all the columns are too many to fit. */
export interface TextbookTest {
  alone: number
  givenOthers: number | null
}

export interface ColumnFacts extends Omit<ColumnIndices, 'sentence'> {
  /** The ground for the verdict. */
  reason:
    | 'irreplaceable'
    | 'only-interacts'
    | 'mostly-interacts'
    | 'partly-repeated'
    | 'covered'
    | 'covered-jointly'
    | 'quiet'
    | 'faint'
    | 'untested-twins'
    | 'has-signal'
    | 'imprecise'
    | 'unpredictable'
    | 'doubted'
  /** The clearest sign that it carries a signal. */
  credit: { from: 'shapley' | 'without-twins' | 'alone'; value: number }
  untestedTwins: string[]
  /** Where the reason is `faint`: the test that finds it. */
  textbook?: { p: number; isAlone: boolean }
}

export interface CostFacts extends Omit<Cost, 'text'> {
  isShapleyWanted: boolean
  /** How many columns are removed one at a time. The rest go in batches. */
  singles: number
  batches: number
}

export interface RankingFacts extends Omit<Ranking, 'features' | 'notes'> {
  features: ColumnFacts[]
  caveats: Caveat[]
  cost: CostFacts
}

/** `overall` is the score over all of the column's groups. */
export type ProxyFacts = Omit<Proxy, 'score' | 'sentence'> & { overall: number; uncheckedGroups: number }
