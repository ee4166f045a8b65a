import { range } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import type { EncodedTarget, TargetKind } from './target-kind.ts'

const mostResiduals = 500

export const numberTarget = (values: Float64Array): EncodedTarget => ({
  task: 'regression',
  classes: null,
  values,
})

/** A number, under squared error. */
export const regression: TargetKind = {
  outputs: () => 1,
  outcome: ({ values }, row) => values[row],
  rowLoss: ({ values }, predictions, row) => (values[row] - predictions[row]) ** 2,
  isSquaredError: true,
  strata: () => null,
  cases: ({ values }) => values.length,
  evenness: () => 1,

  guess({ values }, rows, weightOf) {
    let [total, mass] = [0, 0]
    for (const row of rows) {
      total += weightOf(row) * values[row]
      mass += weightOf(row)
    }
    return Float64Array.of(total / mass)
  },

  diagnose({ rows, target }, predictions) {
    const shown = Math.min(rows, mostResiduals)
    const residuals = range(shown)
      .map((place) => Math.floor((place * rows) / shown))
      .map((row) => ({ actual: target.values[row], predicted: predictions[row] }))
    return { roc: [], calibration: [], confusion: null, residuals }
  },

  training(target, rows, weights) {
    const values = valuesAt(target.values, rows)
    let [centre, squares] = [0, 0]
    for (let i = 0; i < rows.length; i++) centre += weights[i] * (values[i] - values[0])
    centre = values[0] + centre / rows.length
    for (let i = 0; i < rows.length; i++) squares += weights[i] * (values[i] - centre) ** 2
    const scale = Math.sqrt(squares / rows.length) || 1
    for (let i = 0; i < rows.length; i++) values[i] = (values[i] - centre) / scale
    return {
      values,
      weights,
      link: 'identity',
      centre,
      scale,
      start: [0],
      classCount: 0,
      loss(place, scores, gradient, curvature) {
        curvature[0] = 1
        return (gradient[0] = scores[0] - values[place]) ** 2 / 2
      },
    }
  },
}
