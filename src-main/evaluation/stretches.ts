// Shuffled folds let a model read a row off its neighbours. Unbroken stretches of the file show what it can do without.
import type { Stretches } from '../../src-shared/api/stretches.ts'
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { crossFitAll } from '../learners/cross-fit.ts'
import type { Learner } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'
import { areNeighboursAlike } from '../table/neighbours.ts'
import { unbrokenFolds, type Fold } from '../table/splits.ts'
import { pairedInterval } from './intervals.ts'
import { scoreRows } from './scores.ts'

const noiseLevel = 0.98

/**
 * The skill of every column in the shuffled `folds` and in as many stretches, against the same guess. Null unless
 * neighbouring rows are alike, and most of a real gain is lost in the stretches.
 */
export async function lostInStretches(
  learner: Learner,
  request: { data: Dataset; folds: readonly Fold[]; seed: number },
  run: Run,
): Promise<Stretches | null> {
  const { data, folds } = request
  if (data.times || !areNeighboursAlike(data)) return null
  const every = range(data.variables.length)
  const [predictions, reference] = await crossFitAll(learner, { ...request, subsets: [every, []] }, run)
  const skillOf = (predicted: Float64Array) =>
    scoreRows(targetCatalog[data.target.task].skillMetric, data, predicted, { reference })
  const shuffled = skillOf(predictions)
  if (!shuffled || pairedInterval(data, shuffled.byRow, noiseLevel, { refitted: true }).low <= 0) return null
  const stretched = { ...request, folds: unbrokenFolds(data.rows, folds.length), subsets: [every] }
  const [inStretches] = await crossFitAll(learner, stretched, run, { stage: 'Scoring in unbroken stretches' })
  const unbroken = skillOf(inStretches)
  return unbroken && unbroken.value < shuffled.value / 2
    ? { count: folds.length, shuffled: shuffled.value, unbroken: unbroken.value }
    : null
}
