/** What predictions are scored against. */
export interface Outcomes {
  rows: number
  target: {
    classes: string[] | null
    values: Float64Array
    extras?: Record<string, Float64Array>
    constants?: Record<string, unknown>
  }
  weights: Float64Array | null
}

/** What a metric is computed from. A row without a prediction is NaN in every array. */
export interface Scored extends Outcomes {
  predictions: Float64Array
  /** Of two classes, the second is predicted when its probability is above this. */
  cutoff: number
  residuals(): Float64Array
  /** The target's own loss, of the predictions and of the guess without columns. */
  losses(): Float64Array
  guessLosses(): Float64Array
  /** The same two in squared residuals. */
  squares(): Float64Array
  guessSquares(): Float64Array
}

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
  { rows }: Outcomes,
  predictions: Float64Array,
  valueOf: (row: number) => number,
): Float64Array {
  const outputs = predictions.length / rows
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

export function rootMeanScore(data: Outcomes, squares: Float64Array): RowScores {
  const value = Math.sqrt(weightedMean(data, squares))
  return { value, byRow: value > 0 ? squares.map((square) => (value + square / value) / 2) : squares }
}

export const rescaled = ({ value, byRow }: RowScores, factor: number, shift: number): RowScores => ({
  value: factor * value + shift,
  byRow: byRow.map((part) => factor * part + shift),
})
