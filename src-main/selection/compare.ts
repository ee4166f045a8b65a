import type { Comparison, Slice } from '../../src-shared/api/selection.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { metricsFor } from '../../src-shared/metrics.ts'
import type { MetricName } from '../../src-shared/setup.ts'
import { pairedInterval } from '../importance/intervals.ts'
import { recalls, score, scoreRows } from '../models/metrics/metrics.ts'
import type { RowScores } from '../models/metrics/row-scores.ts'
import { outputsOf } from '../table/dataset.ts'
import { lossByRow, type Truth } from './judge.ts'

/** Predictions for the same rows from the model with every column, and from the one with the kept columns. */
export interface Rivals {
  all: Float64Array
  kept: Float64Array
}

export interface CompareOptions {
  cutoff: number
  level: number
  /** The predictions are out of fold, not from one model. */
  refitted?: boolean
}

const possibleRange: Record<MetricName, [number, number]> = {
  r2: [-Infinity, 1],
  rmse: [0, Infinity],
  mae: [0, Infinity],
  'log-loss': [0, Infinity],
  accuracy: [0, 1],
  'balanced-accuracy': [0, 1],
  auc: [0, 1],
  sensitivity: [0, 1],
}

const isFinite = (estimate: Estimate) => Object.values(estimate).every(Number.isFinite)

function intervalOf(metric: MetricName, truth: Truth, scores: RowScores, options: CompareOptions): Estimate {
  const { low, high } = pairedInterval(truth, scores.byRow, options.level, options)
  const [least, most] = possibleRange[metric]
  return { value: scores.value, low: Math.max(low, least), high: Math.min(high, most) }
}

/** Null where the rows cannot give the metric with an interval. */
export function scoreWithInterval(
  metric: MetricName,
  truth: Truth,
  predictions: Float64Array,
  options: CompareOptions,
): Estimate | null {
  const scores = scoreRows(metric, truth, predictions, options)
  const estimate = scores && intervalOf(metric, truth, scores, options)
  return estimate && isFinite(estimate) ? estimate : null
}

/** Every metric that suits the target and that these rows can give. */
export function compareModels(
  truth: Truth,
  predictions: Rivals & { baseline: Float64Array },
  options: CompareOptions,
): Comparison[] {
  return metricsFor(truth.target.classes).flatMap((metric) => {
    const all = scoreRows(metric, truth, predictions.all, options)
    const kept = scoreRows(metric, truth, predictions.kept, options)
    const baseline = score(metric, truth, predictions.baseline, options)
    if (!all || !kept || baseline === null) return []
    const loss = pairedInterval(truth, lossByRow(metric, all, kept), options.level, options)
    if (!isFinite(loss)) return []
    const interval = (scores: RowScores) => intervalOf(metric, truth, scores, options)
    return [{ metric, all: interval(all), kept: interval(kept), loss, baseline }]
  })
}

function sliceOf(name: string, rows: number, all: number, kept: number, loss: Estimate): Slice[] {
  return rows > 0 && isFinite(loss) ? [{ name, rows, all, kept, loss }] : []
}

/** The share of each class that each model finds. */
export function compareByClass(truth: Truth, rivals: Rivals, options: CompareOptions): Slice[] {
  const { classes, values } = truth.target
  if (!classes) return []
  const [all, kept] = [rivals.all, rivals.kept].map((predictions) =>
    recalls(truth, predictions, options.cutoff),
  )
  return classes.flatMap((name, k) => {
    if (!Number.isFinite(all[k].value)) return []
    const rows = values.filter((value, row) => value === k && !Number.isNaN(all[k].byRow[row])).length
    const loss = pairedInterval(truth, lossByRow('sensitivity', all[k], kept[k]), options.level, options)
    // When a handful of rows all agree, their spread is 0, and says nothing of the rows that were not seen.
    const unseen = 1 - ((1 - options.level) / 2) ** (1 / rows)
    const low = Math.max(-1, Math.min(loss.low, loss.value - unseen))
    const high = Math.min(1, Math.max(loss.high, loss.value + unseen))
    return sliceOf(name, rows, all[k].value, kept[k].value, { value: loss.value, low, high })
  })
}

/** `codes` gives each row's place in `names`. A subgroup whose rows cannot give the metric is left out. */
export function compareBySubgroup(
  metric: MetricName,
  truth: Truth,
  rivals: Rivals,
  { names, codes }: { names: string[]; codes: ArrayLike<number> },
  options: CompareOptions,
): Slice[] {
  const outputs = outputsOf(truth.target)
  return names.flatMap((name, code) => {
    const [all, kept] = [rivals.all, rivals.kept].map((predictions) => {
      const within = predictions.map((value, place) =>
        codes[Math.floor(place / outputs)] === code ? value : NaN,
      )
      return scoreRows(metric, truth, within, options)
    })
    if (!all || !kept) return []
    const rows = all.byRow.filter((value) => !Number.isNaN(value)).length
    const loss = pairedInterval(truth, lossByRow(metric, all, kept), options.level, options)
    return sliceOf(name, rows, all.value, kept.value, loss)
  })
}
