import type { Nested, Stability } from '../../src-shared/api/selection.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import { crossFitAll, untestedPredictions } from '../learners/cross-fit.ts'
import { outputsOf, takeRows, type Dataset } from '../table/dataset.ts'
import { makeFolds, splitHoldout } from '../table/splits.ts'
import { createSelector, namesOf, variablesNamed, quietly } from './selector.ts'
import type { Decision } from './stop.ts'
import type { Guide } from './suggest.ts'
import { selectColumns } from './walk.ts'

/** A bootstrap sample holds about this share of the rows. Its repeats would leak across folds, so none is drawn twice. */
const resampleShare = 0.632

/** The same selection on other rows. */
export async function selectOn(data: Dataset, seed: number, guide: Guide, decision: Decision, run: Run) {
  const selector = createSelector(data, guide.selector.learner, guide.selector.method, seed)
  return (await selectColumns({ ...guide, selector, forecasts: false }, decision, run)).recommendation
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
  guide: Guide,
  decision: Decision,
  resamples: number,
  run: Run,
): Promise<Stability> {
  const { data } = guide.selector
  const sets: string[][] = []
  for (const resample of range(resamples)) {
    const seed = deriveSeed(guide.selector.seed, 'resample', resample)
    const { train } = splitHoldout({ ...data, times: null }, 1 - resampleShare, seed)
    const part = asPartOf(run, 'Resamples', resample, resamples)
    const { kept, verdict } = await selectOn(takeRows(data, train), seed, guide, decision, part)
    sets.push(verdict === 'nothing-predicts' ? guide.pinned : kept)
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

export interface NestedPredictions {
  folds: Nested['folds']
  /** Each row is predicted by models whose columns were chosen without it. */
  predictions: { baseline: Float64Array; all: Float64Array; kept: Float64Array }
}

export async function validateNested(
  guide: Guide,
  decision: Decision,
  count: number,
  run: Run,
): Promise<NestedPredictions> {
  const { data, learner } = guide.selector
  const seed = deriveSeed(guide.selector.seed, 'outer folds')
  const outer = makeFolds(data, count, seed)
  const outputs = outputsOf(data.target)
  const kept = untestedPredictions(data)
  const folds: Nested['folds'] = []
  for (const [place, fold] of outer.entries()) {
    const part = asPartOf(run, 'Outer folds', place, outer.length)
    const chosen = await selectOn(takeRows(data, fold.train), deriveSeed(seed, place), guide, decision, part)
    const subsets = [variablesNamed(data, chosen.kept)]
    const [byRow] = await crossFitAll(learner, { data, folds: [fold], subsets, seed }, run)
    for (const row of fold.test) kept.set(byRow.subarray(row * outputs, (row + 1) * outputs), row * outputs)
    folds.push({ kept: chosen.kept, rows: fold.test.length })
  }
  const subsets = [[], range(data.variables.length)]
  const [baseline, all] = await crossFitAll(learner, { data, folds: outer, subsets, seed }, quietly(run))
  return { folds, predictions: { baseline, all, kept } }
}
