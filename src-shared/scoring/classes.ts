import { meanScore, perPredictedRow, ratioScore, type Outcomes, type RowScores } from './row-scores.ts'

// A single tree can give a class no chance at all, and one such row must not make the log loss infinite.
const smallestProbability = 1e-15

/** The likeliest class of each row; of two, the second when its probability is above `cutoff`. */
export function predictedClasses(data: Outcomes, predictions: Float64Array, cutoff: number): Float64Array {
  const classes = predictions.length / data.rows
  return perPredictedRow(data, predictions, (row) => {
    if (classes === 2) return Number(predictions[row * 2 + 1] > cutoff)
    const probabilities = predictions.subarray(row * classes, (row + 1) * classes)
    return probabilities.indexOf(Math.max(...probabilities))
  })
}

export function accuracy(data: Outcomes, predictions: Float64Array, cutoff: number): RowScores {
  const predicted = predictedClasses(data, predictions, cutoff)
  const isRight = (row: number) => Number(predicted[row] === data.target.values[row])
  return meanScore(data, perPredictedRow(data, predictions, isRight))
}

/** The share of each class's rows that are predicted as that class; NaN for a class without rows. */
export function recalls(data: Outcomes, predictions: Float64Array, cutoff = 0.5): RowScores[] {
  const predicted = predictedClasses(data, predictions, cutoff)
  return (data.target.classes ?? []).map((_, k) => {
    const isOfClass = perPredictedRow(data, predictions, (row) => Number(data.target.values[row] === k))
    const isFound = isOfClass.map((ofClass, row) => ofClass * Number(predicted[row] === k))
    return ratioScore(data, isFound, isOfClass)
  })
}

export function logLoss(data: Outcomes, predictions: Float64Array): RowScores {
  const classes = predictions.length / data.rows
  const surprise = (row: number) =>
    -Math.log(Math.max(predictions[row * classes + data.target.values[row]], smallestProbability))
  return meanScore(data, perPredictedRow(data, predictions, surprise))
}
