import type { MetricName } from '../../../src-shared/setup.ts'
import { range } from '../../compute/statistics.ts'
import { outputsOf } from '../../table/dataset.ts'
import { areaUnderRoc } from './roc.ts'
import {
  averageScore,
  meanScore,
  perPredictedRow,
  predictedClasses,
  ratioScore,
  weightedMean,
  type Outcomes,
  type RowScores,
} from './row-scores.ts'

export type Measure = MetricName | 'specificity'

export interface ScoreOptions {
  /** Of two classes, the second is predicted when its probability is above this. 0.5 by default. */
  cutoff?: number
  /** The predictions that R² is relative to. By default the scored rows' own mean, as in scikit-learn. */
  reference?: Float64Array
}

// A single tree can give a class no chance at all, and one such row must not make the log loss infinite.
const smallestProbability = 1e-15

/** Squared error, summed over one-hot classes (the Brier score). */
export function squaredErrors(data: Outcomes, predictions: Float64Array): Float64Array {
  const { classes, values } = data.target
  return perPredictedRow(data, predictions, (row) => {
    if (!classes) return (values[row] - predictions[row]) ** 2
    let total = 0
    for (let k = 0; k < classes.length; k++)
      total += (Number(values[row] === k) - predictions[row * classes.length + k]) ** 2
    return total
  })
}

function ownMean(data: Outcomes, predictions: Float64Array): Float64Array {
  const { classes, values } = data.target
  const means = range(outputsOf(data.target)).map((k) =>
    weightedMean(
      data,
      perPredictedRow(data, predictions, (row) => (classes ? Number(values[row] === k) : values[row])),
    ),
  )
  return predictions.map((prediction, place) =>
    Number.isNaN(prediction) ? NaN : means[place % means.length],
  )
}

/** The share of each class's rows that are predicted as that class; NaN for a class without rows. */
export function recalls(data: Outcomes, predictions: Float64Array, cutoff = 0.5): RowScores[] {
  const predicted = predictedClasses(data, predictions, cutoff)
  return range(outputsOf(data.target)).map((k) => {
    const isOfClass = perPredictedRow(data, predictions, (row) => Number(data.target.values[row] === k))
    const isFound = isOfClass.map((ofClass, row) => ofClass * Number(predicted[row] === k))
    return ratioScore(data, isFound, isOfClass)
  })
}

type Scorer = (data: Outcomes, predictions: Float64Array, options: ScoreOptions) => RowScores

const scorers: Record<Measure, Scorer> = {
  r2(data, predictions, { reference = ownMean(data, predictions) }) {
    const { value, byRow } = ratioScore(
      data,
      squaredErrors(data, predictions),
      squaredErrors(data, reference),
    )
    return { value: 1 - value, byRow: byRow.map((unexplained) => 1 - unexplained) }
  },
  rmse(data, predictions) {
    const errors = squaredErrors(data, predictions)
    const value = Math.sqrt(weightedMean(data, errors))
    return { value, byRow: value > 0 ? errors.map((error) => (value + error / value) / 2) : errors }
  },
  mae: (data, predictions) => meanScore(data, squaredErrors(data, predictions).map(Math.sqrt)),
  accuracy(data, predictions, { cutoff = 0.5 }) {
    const predicted = predictedClasses(data, predictions, cutoff)
    const isRight = (row: number) => Number(predicted[row] === data.target.values[row])
    return meanScore(data, perPredictedRow(data, predictions, isRight))
  },
  'balanced-accuracy': (data, predictions, { cutoff }) =>
    averageScore(data, recalls(data, predictions, cutoff)),
  auc(data, predictions) {
    const outputs = outputsOf(data.target)
    const areas = (outputs === 2 ? [1] : range(outputs)).map((k) => areaUnderRoc(data, predictions, k))
    return averageScore(data, areas)
  },
  'log-loss'(data, predictions) {
    const outputs = outputsOf(data.target)
    const surprise = (row: number) =>
      -Math.log(Math.max(predictions[row * outputs + data.target.values[row]], smallestProbability))
    return meanScore(data, perPredictedRow(data, predictions, surprise))
  },
  sensitivity: (data, predictions, { cutoff }) => recalls(data, predictions, cutoff)[1],
  specificity: (data, predictions, { cutoff }) => recalls(data, predictions, cutoff)[0],
}

/**
 * Scores `outputsOf(data.target)` numbers a row, leaving out rows whose prediction is NaN. Null where the rows cannot
 * give the metric, such as AUC with one class present. With many classes, AUC is the mean of each against the rest.
 */
export function scoreRows(
  metric: Measure,
  data: Outcomes,
  predictions: Float64Array,
  options: ScoreOptions = {},
): RowScores | null {
  const scores = scorers[metric](data, predictions, options)
  return Number.isFinite(scores.value) ? scores : null
}

/** The value alone of `scoreRows`. */
export const score = (...given: Parameters<typeof scoreRows>): number | null =>
  scoreRows(...given)?.value ?? null

/** 0 for guessing among equally common classes and 1 for no mistake. It flatters unbalanced classes. */
export const standardisedAccuracy = (accuracy: number, classes: number): number =>
  (classes * accuracy - 1) / (classes - 1)

/** The accuracy of always guessing the commonest class. */
export function majorityBaseline({ rows, target, weights }: Outcomes): number {
  const shares = new Float64Array(outputsOf(target))
  for (let row = 0; row < rows; row++) shares[target.values[row]] += weights?.[row] ?? 1
  return Math.max(...shares) / shares.reduce((total, share) => total + share)
}
