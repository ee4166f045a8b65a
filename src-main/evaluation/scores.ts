import { metricCatalog, type Measure } from '../../src-shared/catalog/metrics.ts'
import type { RowScores } from '../../src-shared/scoring/row-scores.ts'
import { range } from '../compute/statistics.ts'
import { guessFrom, residualsOf, rowLosses, rowSquares } from '../targets/kinds.ts'
import { numberTarget } from '../targets/regression.ts'
import type { TargetRows } from '../targets/target-kind.ts'

export interface ScoreOptions {
  /** Of two classes, the second is predicted when its probability is above this. 0.5 by default. */
  cutoff?: number
  /** The predictions that R² is relative to. By default the scored rows' own mean, as in scikit-learn. */
  reference?: Float64Array
}

function ownGuess(data: TargetRows, predictions: Float64Array): Float64Array {
  const outputs = predictions.length / data.rows
  const predicted = range(data.rows).filter((row) => !Number.isNaN(predictions[row * outputs]))
  const guess = guessFrom(data, predicted)
  return predictions.map((prediction, place) => (Number.isNaN(prediction) ? NaN : guess[place % outputs]))
}

/** R² is plain, so its guess is one value for every row, whatever the exposure. */
function guessSquares(data: TargetRows, predictions: Float64Array, reference?: Float64Array): Float64Array {
  if (!data.target.extras?.exposure) return rowSquares(data, reference ?? ownGuess(data, predictions))
  return guessSquares({ ...data, target: numberTarget(data.target.values) }, predictions)
}

/** Leaves out rows whose prediction is NaN. Null where the rows cannot give the metric, such as AUC with one class. */
export function scoreRows(
  metric: Measure,
  data: TargetRows,
  predictions: Float64Array,
  { cutoff = 0.5, reference }: ScoreOptions = {},
): RowScores | null {
  const scores = metricCatalog[metric].score({
    ...data,
    predictions,
    cutoff,
    residuals: () => residualsOf(data, predictions),
    losses: () => rowLosses(data, predictions),
    guessLosses: () => rowLosses(data, reference ?? ownGuess(data, predictions)),
    squares: () => rowSquares(data, predictions),
    guessSquares: () => guessSquares(data, predictions, reference),
  })
  return Number.isFinite(scores.value) ? scores : null
}

/** The value alone of `scoreRows`. */
export const score = (...given: Parameters<typeof scoreRows>): number | null =>
  scoreRows(...given)?.value ?? null

/** 0 for guessing among equally common classes and 1 for no mistake. It flatters unbalanced classes. */
export const standardisedAccuracy = (accuracy: number, classes: number): number =>
  (classes * accuracy - 1) / (classes - 1)

/** The accuracy of always guessing the commonest class. */
export const majorityBaseline = (data: TargetRows): number => Math.max(...guessFrom(data))
