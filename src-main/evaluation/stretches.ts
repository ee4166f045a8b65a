// Shuffled folds let a model read a row off its neighbours. Unbroken stretches of the file show what it can do without.
import type { Stretches } from '../../src-shared/api/stretches.ts'
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { crossFitAll, placeFold, untestedPredictions } from '../learners/cross-fit.ts'
import type { Learner } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'
import { areNeighboursAlike } from '../table/neighbours.ts'
import { unbrokenFolds, type Fold } from '../table/splits.ts'
import { guessesFor, guessFrom } from '../targets/kinds.ts'
import { pairedInterval } from './intervals.ts'
import { scoreRows } from './scores.ts'

const noiseLevel = 0.98

/** Each stretch's own guess, as the sealed rows are scored against their own. */
function ownGuesses(data: Dataset, stretches: Fold[]): Float64Array {
  const guesses = untestedPredictions(data)
  for (const stretch of stretches)
    placeFold(guesses, stretch, guessesFor(stretch.test.length, guessFrom(data, stretch.test)))
  return guesses
}

/**
 * The skill of every column in the shuffled `folds` and in as many stretches. Null unless neighbouring rows are alike,
 * and most of a real gain is lost in the stretches.
 */
export async function lostInStretches(
  learner: Learner,
  request: { data: Dataset; folds: readonly Fold[]; seed: number },
  run: Run,
): Promise<Stretches | null> {
  const { data, folds } = request
  if (data.times || !areNeighboursAlike(data)) return null
  const every = range(data.variables.length)
  const [inFolds, guesses] = await crossFitAll(learner, { ...request, subsets: [every, []] }, run)
  const skillOf = (predictions: Float64Array, reference: Float64Array) =>
    scoreRows(targetCatalog[data.target.task].skillMetric, data, predictions, { reference })
  const skill = skillOf(inFolds, guesses)
  if (!skill || pairedInterval(data, skill.byRow, noiseLevel, { refitted: true }).low <= 0) return null

  const stretches = unbrokenFolds(data.rows, folds.length)
  const [inStretches] = await crossFitAll(learner, { ...request, folds: stretches, subsets: [every] }, run, {
    stage: 'Scoring in unbroken stretches',
  })
  const shuffled = skill.value
  const overall = skillOf(inStretches, guesses)?.value ?? shuffled
  // Any two series with a trend tell each other's level, so a stretch gives no credit for its own.
  const unbroken = skillOf(inStretches, ownGuesses(data, stretches))?.value ?? overall
  // Sorting by a column that acts also leaves little to explain in a stretch, but the errors do not grow.
  const errsMore = shuffled - overall > Math.min(shuffled, 1 - shuffled) / 2
  return errsMore && unbroken < shuffled / 2 ? { count: folds.length, shuffled, unbroken } : null
}
