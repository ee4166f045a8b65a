import { predictedClasses } from '../../src-shared/scoring/classes.ts'
import { areaUnderRoc, classesWithCurves, rocCurve } from '../../src-shared/scoring/roc.ts'
import { indexOfLargest, range, sum } from '../compute/statistics.ts'
import type { EncodedTarget, TargetKind, TargetRows, TrainingTarget } from './target-kind.ts'

const calibrationBins = 10
const leastShare = 1e-7

export const classTarget = (classes: string[], values: Float64Array): EncodedTarget => ({
  task: 'classification',
  classes,
  values,
})

const classesOf = (target: EncodedTarget) => target.classes as string[]

/** Bins of equal width, as scikit-learn's `calibration_curve` makes by default. */
function calibration({ rows, target, weights }: TargetRows, predictions: Float64Array, outputs: number) {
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

const logisticLoss =
  (values: Float64Array): TrainingTarget['loss'] =>
  (place, scores, gradient, curvature) => {
    const score = scores[0]
    const odds = Math.exp(-Math.abs(score))
    gradient[0] = (score > 0 ? 1 : odds) / (1 + odds) - values[place]
    curvature[0] = odds / (1 + odds) ** 2
    return Math.log1p(odds) + Math.max(score, 0) - values[place] * score
  }

const softmaxLoss =
  (values: Float64Array): TrainingTarget['loss'] =>
  (place, scores, gradient, curvature) => {
    let [largest, total] = [-Infinity, 0]
    for (let k = 0; k < scores.length; k++) largest = Math.max(largest, scores[k])
    const own = scores[values[place]] - largest
    for (let k = 0; k < scores.length; k++) total += gradient[k] = Math.exp(scores[k] - largest)
    for (let k = 0; k < scores.length; k++) {
      gradient[k] /= total
      curvature[k] = gradient[k] * (1 - gradient[k])
    }
    gradient[values[place]] -= 1
    return Math.log(total) - own
  }

/** Classes, scored by the Brier score and fitted by the log loss. */
export const classification: TargetKind = {
  outputs: (target) => classesOf(target).length,
  outcome: ({ values }, row, output) => Number(values[row] === output),
  isSquaredError: true,
  strata: (target) => ({ count: classesOf(target).length, ofRow: target.values }),
  evenness: (shares) => Math.min(1, 2 * (1 - sum(shares.map((share) => share ** 2)))),

  readouts(target) {
    const each = classesOf(target).map((name, k) => ({
      class: name,
      of: (chances: Float64Array) => chances[k],
    }))
    return each.length === 2 ? [{ of: each[1].of }] : each
  },

  cases(target) {
    const counts = classesOf(target).map(() => 0)
    for (const value of target.values) counts[value]++
    return target.values.length - Math.max(...counts)
  },

  rowLoss(target, predictions, row) {
    const { length } = classesOf(target)
    let total = 0
    for (let k = 0; k < length; k++)
      total += (Number(target.values[row] === k) - predictions[row * length + k]) ** 2
    return total
  },

  guess(target, rows, weightOf) {
    const masses = new Float64Array(classesOf(target).length)
    let total = 0
    for (const row of rows) {
      masses[target.values[row]] += weightOf(row)
      total += weightOf(row)
    }
    return masses.map((mass) => mass / total)
  },

  diagnose(data, predictions, cutoff) {
    const classes = classesOf(data.target)
    const confusion = classes.map(() => classes.map(() => 0))
    predictedClasses(data, predictions, cutoff).forEach(
      (predicted, row) => confusion[data.target.values[row]][predicted]++,
    )
    const roc = classesWithCurves(data).flatMap((k) => {
      const auc = areaUnderRoc(data, predictions, k).value
      return Number.isFinite(auc) ? [{ class: classes[k], auc, points: rocCurve(data, predictions, k) }] : []
    })
    return { roc, calibration: calibration(data, predictions, classes.length), confusion, residuals: [] }
  },

  training(target, rows, weights) {
    const classCount = classesOf(target).length
    const values = new Float64Array(rows.length)
    const totals = new Float64Array(classCount)
    for (let i = 0; i < rows.length; i++) totals[(values[i] = target.values[rows[i]])] += weights[i]
    const logShares = Array.from(totals, (total) => Math.log(Math.max(total / rows.length, leastShare)))
    const common = { values, weights, centre: 0, scale: 1, classCount }
    return classCount === 2
      ? { ...common, link: 'logistic', start: [logShares[1] - logShares[0]], loss: logisticLoss(values) }
      : { ...common, link: 'softmax', start: logShares, loss: softmaxLoss(values) }
  },
}
