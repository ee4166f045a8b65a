import { indexOfLargest } from '../../compute/statistics.ts'
import { outputsOf, type Dataset, type Target } from '../../table/dataset.ts'

/** What predictions are scored against. */
export type Outcomes = Pick<Dataset, 'rows' | 'weights'> & { target: Pick<Target, 'classes' | 'values'> }

/**
 * A score with one pseudo-value for each row: the score plus the row's influence on it, or NaN where there is no
 * prediction. Their weighted mean is the score, and their spread gives its standard error, so the difference of two
 * such arrays gives a paired interval for any metric.
 */
export interface RowScores {
  value: number
  byRow: Float64Array
}

export function weightedMean({ weights }: Outcomes, byRow: Float64Array): number {
  let total = 0
  let mass = 0
  for (let row = 0; row < byRow.length; row++) {
    if (Number.isNaN(byRow[row])) continue
    const weight = weights?.[row] ?? 1
    total += weight * byRow[row]
    mass += weight
  }
  return total / mass
}

/** `valueOf` for each row that has a prediction, and NaN for the others. */
export function perPredictedRow(
  { rows, target }: Outcomes,
  predictions: Float64Array,
  valueOf: (row: number) => number,
): Float64Array {
  const outputs = outputsOf(target)
  const byRow = new Float64Array(rows)
  for (let row = 0; row < rows; row++)
    byRow[row] = Number.isNaN(predictions[row * outputs]) ? NaN : valueOf(row)
  return byRow
}

export const meanScore = (data: Outcomes, byRow: Float64Array): RowScores => ({
  value: weightedMean(data, byRow),
  byRow,
})

/** The mean of `above` over the mean of `below`, by the delta method. */
export function ratioScore(data: Outcomes, above: Float64Array, below: Float64Array): RowScores {
  const scale = weightedMean(data, below)
  const value = weightedMean(data, above) / scale
  return { value, byRow: above.map((part, row) => value + (part - value * below[row]) / scale) }
}

/** The mean of those scores that exist, such as one for each class that has rows. */
export function averageScore(data: Outcomes, scores: RowScores[]): RowScores {
  const defined = scores.filter(({ value }) => Number.isFinite(value))
  const byRow = new Float64Array(data.rows).fill(defined.length > 0 ? 0 : NaN)
  for (const score of defined)
    for (let row = 0; row < data.rows; row++) byRow[row] += score.byRow[row] / defined.length
  return meanScore(data, byRow)
}

/** The likeliest class of each row; of two, the second when its probability is above `cutoff`. */
export function predictedClasses(data: Outcomes, predictions: Float64Array, cutoff: number): Float64Array {
  const outputs = outputsOf(data.target)
  return perPredictedRow(data, predictions, (row) =>
    outputs === 2
      ? Number(predictions[row * 2 + 1] > cutoff)
      : indexOfLargest(predictions.subarray(row * outputs, (row + 1) * outputs)),
  )
}
