import { averageScore, perPredictedRow, type Outcomes, type RowScores } from './row-scores.ts'

interface Ranking {
  /** The rows with a prediction, least likely to be of the class first. */
  order: Int32Array
  /** Runs of equal probability: where each ends in `order`, and the weight in it of the class and of the rest. */
  ties: { end: number; positive: number; negative: number }[]
  positives: number
  negatives: number
}

function rankRows({ rows, target, weights }: Outcomes, predictions: Float64Array, positive: number): Ranking {
  const outputs = predictions.length / rows
  const probability = Float64Array.from({ length: rows }, (_, row) => predictions[row * outputs + positive])
  const order = Int32Array.from(probability.keys())
    .filter((row) => !Number.isNaN(probability[row]))
    .sort((a, b) => probability[a] - probability[b])
  const ranking: Ranking = { order, ties: [], positives: 0, negatives: 0 }
  let tie = { end: 0, positive: 0, negative: 0 }
  order.forEach((row, place) => {
    tie[target.values[row] === positive ? 'positive' : 'negative'] += weights?.[row] ?? 1
    if (probability[order[place + 1]] === probability[row]) return
    tie.end = place + 1
    ranking.ties.push(tie)
    ranking.positives += tie.positive
    ranking.negatives += tie.negative
    tie = { end: 0, positive: 0, negative: 0 }
  })
  return ranking
}

/** One class against the rest, with ties counting half. The rows' influence is DeLong's. */
export function areaUnderRoc(data: Outcomes, predictions: Float64Array, positive: number): RowScores {
  const { order, ties, positives, negatives } = rankRows(data, predictions, positive)
  const isPositive = (row: number) => data.target.values[row] === positive
  const pairsWon = new Float64Array(data.rows)
  let [place, positivesBelow, negativesBelow, value] = [0, 0, 0, 0]
  for (const tie of ties) {
    const ofPositive = (negativesBelow + tie.negative / 2) / negatives
    const ofNegative = 1 - (positivesBelow + tie.positive / 2) / positives
    for (; place < tie.end; place++)
      pairsWon[order[place]] = isPositive(order[place]) ? ofPositive : ofNegative
    value += (ofPositive * tie.positive) / positives
    positivesBelow += tie.positive
    negativesBelow += tie.negative
  }
  const influence = (row: number) =>
    ((pairsWon[row] - value) * (positives + negatives)) / (isPositive(row) ? positives : negatives)
  return {
    value: ties.length > 0 ? value : NaN,
    byRow: perPredictedRow(data, predictions, (row) => value + influence(row)),
  }
}

/** The classes that get a curve: the positive one of two, or else each against the rest. */
export const classesWithCurves = ({ target: { classes } }: Outcomes): number[] =>
  classes?.length === 2 ? [1] : [...(classes ?? []).keys()]

export const meanAreaUnderRoc = (data: Outcomes, predictions: Float64Array): RowScores =>
  averageScore(
    data,
    classesWithCurves(data).map((k) => areaUnderRoc(data, predictions, k)),
  )

/** From (0, 0) to (1, 1), leaving out points that lie within `resolution` of the one before. */
export function rocCurve(data: Outcomes, predictions: Float64Array, positive: number, resolution = 0.01) {
  const { ties, positives, negatives } = rankRows(data, predictions, positive)
  const points = [{ falsePositiveRate: 0, truePositiveRate: 0 }]
  let [falsePositiveRate, truePositiveRate, moved] = [0, 0, 0]
  for (const tie of ties.slice(1).reverse()) {
    falsePositiveRate += tie.negative / negatives
    truePositiveRate += tie.positive / positives
    moved += tie.negative / negatives + tie.positive / positives
    if (moved < resolution) continue
    points.push({ falsePositiveRate, truePositiveRate })
    moved = 0
  }
  return [...points, { falsePositiveRate: 1, truePositiveRate: 1 }]
}
