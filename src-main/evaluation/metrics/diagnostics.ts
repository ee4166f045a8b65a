import type { Diagnostics } from '../../../src-shared/api/selection.ts'
import { indexOfLargest, range } from '../../compute/statistics.ts'
import { areaUnderRoc, rocCurve } from './roc.ts'
import { predictedClasses, type Outcomes } from './row-scores.ts'

const calibrationBins = 10
const mostResiduals = 500

/** Bins of equal width, as scikit-learn's `calibration_curve` makes by default. */
function calibration({ rows, target, weights }: Outcomes, predictions: Float64Array, outputs: number) {
  const bins = range(calibrationBins).map(() => ({ rows: 0, mass: 0, predicted: 0, observed: 0 }))
  for (let row = 0; row < rows; row++) {
    const probabilities = predictions.subarray(row * outputs, (row + 1) * outputs)
    const claimed = outputs === 2 ? 1 : indexOfLargest(probabilities)
    const place = Math.ceil(probabilities[claimed] * calibrationBins) - 1
    const bin = bins[Math.min(Math.max(place, 0), calibrationBins - 1)]
    const weight = weights?.[row] ?? 1
    bin.rows++
    bin.mass += weight
    bin.predicted += weight * probabilities[claimed]
    bin.observed += weight * Number(target.values[row] === claimed)
  }
  return bins
    .filter(({ mass }) => mass > 0)
    .map((bin) => ({
      predicted: bin.predicted / bin.mass,
      observed: bin.observed / bin.mass,
      rows: bin.rows,
    }))
}

/** What the charts of a test set are drawn from. Every row must have a prediction. */
export function diagnose(data: Outcomes, predictions: Float64Array, cutoff: number): Diagnostics {
  const { classes, values } = data.target
  if (!classes) {
    const shown = Math.min(data.rows, mostResiduals)
    const residuals = range(shown)
      .map((place) => Math.floor((place * data.rows) / shown))
      .map((row) => ({ actual: values[row], predicted: predictions[row] }))
    return { roc: [], calibration: [], confusion: null, residuals }
  }
  const confusion = classes.map(() => classes.map(() => 0))
  predictedClasses(data, predictions, cutoff).forEach((predicted, row) => confusion[values[row]][predicted]++)
  const roc = (classes.length === 2 ? [1] : range(classes.length)).flatMap((k) => {
    const auc = areaUnderRoc(data, predictions, k).value
    return Number.isFinite(auc) ? [{ class: classes[k], auc, points: rocCurve(data, predictions, k) }] : []
  })
  return { roc, calibration: calibration(data, predictions, classes.length), confusion, residuals: [] }
}
