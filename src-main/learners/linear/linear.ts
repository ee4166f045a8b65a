import type { TrainingTarget } from '../../targets/target-kind.ts'
import type { Method } from '../method.ts'
import { trainingTarget, type Sample } from '../sample.ts'
import { predictAdditive } from '../scores.ts'
import { curvatureSolver } from './curvature.ts'
import { designOf, type Design } from './design.ts'
import { minimise, type Objective } from './minimise.ts'
import type { LinearParameters } from './terms.ts'

function penalisedLoss(
  design: Design,
  { loss: rowLoss, weights }: TrainingTarget,
  ridges: Float64Array,
): Objective {
  const { rows, columns, perRow, places, entries } = design
  return (point, gradient) => {
    const scores = new Float64Array(point.length / columns)
    const curvature = scores.slice()
    let loss = 0
    for (let i = 0; i < point.length; i++)
      loss += ((gradient[i] = ridges[i % columns] * point[i]) * point[i]) / 2
    for (let row = 0, first = 0; row < rows; row++, first += perRow) {
      for (let k = 0; k < scores.length; k++) {
        let score = 0
        for (let i = first; i < first + perRow; i++) score += entries[i] * point[k * columns + places[i]]
        scores[k] = score
      }
      loss += weights[row] * rowLoss(row, scores, scores, curvature)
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
  const { link, start } = target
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
    penalisedLoss(design, target, ridges),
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
