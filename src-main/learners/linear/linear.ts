import { startingScores, type Link } from '../link.ts'
import type { Method } from '../method.ts'
import { trainingTarget, type Sample, type TrainingTarget } from '../sample.ts'
import { predictAdditive } from '../scores.ts'
import { curvatureSolver } from './curvature.ts'
import { designOf, type Design } from './design.ts'
import { minimise, type Objective } from './minimise.ts'
import type { LinearParameters } from './terms.ts'

/** Returns a row's loss, and turns its scores into the loss's slopes. */
function rowLoss(link: Link, scores: Float64Array, target: number): number {
  if (link === 'identity') return (scores[0] -= target) ** 2 / 2
  if (link === 'logistic') {
    const score = scores[0]
    const odds = Math.exp(-Math.abs(score))
    scores[0] = (score > 0 ? 1 : odds) / (1 + odds) - target
    return Math.log1p(odds) + Math.max(score, 0) - target * score
  }
  let [largest, total] = [-Infinity, 0]
  for (let k = 0; k < scores.length; k++) largest = Math.max(largest, scores[k])
  const own = scores[target] - largest
  for (let k = 0; k < scores.length; k++) total += scores[k] = Math.exp(scores[k] - largest)
  for (let k = 0; k < scores.length; k++) scores[k] /= total
  scores[target] -= 1
  return Math.log(total) - own
}

function penalisedLoss(
  design: Design,
  { values, weights }: TrainingTarget,
  link: Link,
  ridges: Float64Array,
): Objective {
  const { rows, columns, perRow, places, entries } = design
  return (point, gradient) => {
    const scores = new Float64Array(point.length / columns)
    let loss = 0
    for (let i = 0; i < point.length; i++)
      loss += ((gradient[i] = ridges[i % columns] * point[i]) * point[i]) / 2
    for (let row = 0, first = 0; row < rows; row++, first += perRow) {
      for (let k = 0; k < scores.length; k++) {
        let score = 0
        for (let i = first; i < first + perRow; i++) score += entries[i] * point[k * columns + places[i]]
        scores[k] = score
      }
      loss += weights[row] * rowLoss(link, scores, values[row])
      for (let k = 0; k < scores.length; k++) {
        const slope = weights[row] * scores[k]
        for (let i = first; i < first + perRow; i++) gradient[k * columns + places[i]] += slope * entries[i]
      }
    }
    return loss
  }
}

/** A row's usual curvature in a fitted logistic model. It only steers the search. */
const logisticCurvature = 0.1

/** Least squares or logistic regression, with a ridge of 1 on every coefficient but the intercept. */
function fit(sample: Sample, features: readonly number[]): LinearParameters {
  const target = trainingTarget(sample)
  const { link, start } = startingScores(target)
  const design = designOf(
    features.map((feature) => sample.data.features[feature]),
    sample.train,
    target.weights,
  )
  const { columns } = design
  const ridges = new Float64Array(columns).fill(1, 1)
  const curvatures =
    link === 'identity' ? target.weights : target.weights.map((weight) => weight * logisticCurvature)
  const solve = curvatureSolver(design, curvatures, ridges)
  const first = new Float64Array(columns * start.length)
  start.forEach((score, k) => (first[k * columns] = score))
  const coefficients = minimise(
    penalisedLoss(design, target, link, ridges),
    first,
    (vector) => start.forEach((_, k) => solve(vector.subarray(k * columns))),
    design.rows * (link === 'identity' ? 1e-12 : 1e-8),
  ).map((coefficient) => coefficient * target.scale)
  return {
    kind: 'linear',
    link,
    base: start.map((_, k) => target.centre + coefficients[k * columns]),
    terms: design.termsOf(coefficients, start.length),
  }
}

export const linear: Method = {
  fit,
  predict(sample, features) {
    const { data, test } = sample
    const columns = features.map((feature) => {
      const column = new Float64Array(test.length)
      for (let i = 0; i < test.length; i++) column[i] = data.features[feature].values[test[i]]
      return column
    })
    return { predictions: predictAdditive(fit(sample, features), columns, test.length).values }
  },
}
