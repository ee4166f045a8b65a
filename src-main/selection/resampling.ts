import type { Decision, Nested, Stability } from '../../src-shared/api/selection.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import type { Archive } from '../evaluation/archive.ts'
import type { Rivals } from '../evaluation/comparison.ts'
import { namesOf, type ColumnSet } from '../evaluation/cross-validation.ts'
import { takeRows, type Dataset } from '../table/dataset.ts'
import { makeFolds, splitHoldout } from '../table/splits.ts'
import { createProblem } from './problem.ts'
import type { Search } from './suggest.ts'
import { selectColumns } from './walk.ts'

/** A bootstrap sample holds about this share of the rows. Its repeats would leak across folds, so none is drawn twice. */
const resampleShare = 0.632

/** The same selection on other rows. */
function selectOn(data: Dataset, seed: number, search: Search, decision: Decision, run: Run) {
  const problem = createProblem(data, search.problem.learner, search.problem.method, seed)
  return selectColumns({ ...search, problem, forecasts: false }, decision, run)
}

const asPartOf = (run: Run, stage: string, part: number, parts: number): Run => ({
  ...run,
  progress: ({ done, total }) => run.progress({ stage, done: part + done / total, total: parts }),
})

/** Nogueira, Sechidis and Brown's index. Null where every set holds every column, so that chance would agree too. */
export function agreementOf(shares: number[], resamples: number): number | null {
  const density = mean(shares)
  if (density === 0 || density === 1) return null
  const spread = (mean(shares.map((share) => share * (1 - share))) * resamples) / (resamples - 1)
  return 1 - spread / (density * (1 - density))
}

/** How often each column is kept. Where nothing predicts the target, a resample keeps only the pins. */
export async function measureStability(
  search: Search,
  decision: Decision,
  resamples: number,
  run: Run,
): Promise<Stability> {
  const { data } = search.problem
  const sets: string[][] = []
  for (const resample of range(resamples)) {
    const seed = deriveSeed(search.problem.seed, 'resample', resample)
    const { train } = splitHoldout({ ...data, times: null }, 1 - resampleShare, seed)
    const part = asPartOf(run, 'Resamples', resample, resamples)
    const { kept, verdict } = await selectOn(takeRows(data, train), seed, search, decision, part)
    sets.push(verdict === 'nothing-predicts' ? search.pinned : kept)
  }
  const columns = namesOf(data).map((name) => ({
    name,
    share: sets.filter((set) => set.includes(name)).length / resamples,
  }))
  const agreement = agreementOf(
    columns.map(({ share }) => share),
    resamples,
  )
  return { resamples, columns: columns.sort((a, b) => b.share - a.share), agreement }
}

/** The sets that nested validation compares. Each row's kept columns were chosen without it. */
export const nestedRivals = (all: string[], folds: Nested['folds']): Rivals<ColumnSet> => ({
  baseline: [],
  all,
  kept: { byFold: [folds.map(({ kept }) => kept)] },
})

/** Repeats the selection in each outer fold, and scores `nestedRivals` in `archive`, which is for those folds alone. */
export async function validateNested(
  search: Search,
  decision: Decision,
  count: number,
  archive: Archive,
  run: Run,
): Promise<Nested['folds']> {
  const { data, learner } = search.problem
  const seed = deriveSeed(search.problem.seed, 'outer folds')
  const outer = makeFolds(data, count, seed)
  const folds: Nested['folds'] = []
  for (const [place, { train, test }] of outer.entries()) {
    const part = asPartOf(run, 'Outer folds', place, outer.length)
    const { kept } = await selectOn(takeRows(data, train), deriveSeed(seed, place), search, decision, part)
    folds.push({ kept, rows: test.length })
  }
  const sets = Object.values(nestedRivals(namesOf(data), folds))
  await archive.evaluate({ data, learner, repeats: [{ folds: outer, seed }] }, sets, run)
  return folds
}
