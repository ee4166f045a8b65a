import type { Comparison, Slice } from '../../src-shared/api/selection.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { metricsFor } from '../../src-shared/catalog/metrics.ts'
import type { MetricName } from '../../src-shared/setup.ts'
import { sum } from '../compute/statistics.ts'
import { marginOf, pairedInterval, withMargin } from '../evaluation/intervals.ts'
import { recalls, score, scoreRows } from '../evaluation/metrics/metrics.ts'
import type { RowScores } from '../evaluation/metrics/row-scores.ts'
import { tally } from '../table/columns.ts'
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

/** When a handful of rows all agree their spread is 0, which says nothing of rows that were not seen. */
function allowingForUnseen({ value, low, high }: Estimate, rows: number, level: number): Estimate {
  const margin = 1 - ((1 - level) / 2) ** (1 / rows)
  return {
    value,
    low: Math.max(-1, Math.min(low, value - margin)),
    high: Math.min(1, Math.max(high, value + margin)),
  }
}

/** The variance of one row's part: whether it is found, or its rank among the other classes' rows. */
const spreadOfRow: Partial<Record<MetricName, number>> = { 'balanced-accuracy': 1 / 4, auc: 1 / 12 }

/** A mean over classes. The spread among a class's n rows misses 1/n of their variance: all of it for one row. */
function allowingForRareClasses(
  estimate: Estimate,
  classOfRow: Float64Array,
  spread: number,
  level: number,
): Estimate {
  const { counts } = tally(classOfRow)
  const missed = sum(Float64Array.from(counts, (rows) => spread / (rows * counts.length) ** 2))
  const margin = marginOf(missed, Math.max(classOfRow.length, 2), level)
  return withMargin(estimate.value, Math.hypot(estimate.high - estimate.value, margin))
}

const isShareOfRows = (metric: MetricName) => possibleRange[metric][0] === 0 && possibleRange[metric][1] === 1

function intervalOver(
  metric: MetricName,
  truth: Truth,
  byRow: Float64Array,
  options: CompareOptions,
): Estimate {
  const estimate = pairedInterval(truth, byRow, options.level, options)
  if (!isShareOfRows(metric)) return estimate
  const counted = truth.target.values.filter(
    (value, row) => !Number.isNaN(byRow[row]) && (metric !== 'sensitivity' || value === 1),
  )
  const spread = spreadOfRow[metric]
  const widened = spread ? allowingForRareClasses(estimate, counted, spread, options.level) : estimate
  return allowingForUnseen(widened, counted.length, options.level)
}

function intervalOf(metric: MetricName, truth: Truth, scores: RowScores, options: CompareOptions): Estimate {
  const { low, high } = intervalOver(metric, truth, scores.byRow, options)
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
  return metricsFor(truth.target).flatMap((metric) => {
    const all = scoreRows(metric, truth, predictions.all, options)
    const kept = scoreRows(metric, truth, predictions.kept, options)
    const baseline = score(metric, truth, predictions.baseline, options)
    if (!all || !kept || baseline === null) return []
    const loss = intervalOver(metric, truth, lossByRow(metric, all, kept), options)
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
    return sliceOf(name, rows, all[k].value, kept[k].value, allowingForUnseen(loss, rows, options.level))
  })
}

/** `codes` gives each row's place in `names`. */
interface Subgroups {
  names: string[]
  codes: Float64Array
}

function compareBySubgroup(
  metric: MetricName,
  truth: Truth,
  rivals: Rivals,
  { names, codes }: Subgroups,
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
    const loss = intervalOver(metric, truth, lossByRow(metric, all, kept), options)
    return rows > 1 ? sliceOf(name, rows, all.value, kept.value, loss) : []
  })
}

/**
 * In `wanted` if every subgroup can give it. One that holds a single class has no AUC or Brier skill, and then all are
 * given in accuracy, or in RMSE. `unscored` names those that are too small even for that.
 */
export function compareSubgroups(
  wanted: MetricName,
  truth: Truth,
  rivals: Rivals,
  subgroups: Subgroups,
  options: CompareOptions,
): { metric: MetricName; groups: Slice[]; unscored: string[] } {
  const present = subgroups.names.filter((_, code) => subgroups.codes.includes(code))
  const compareIn = (metric: MetricName) => {
    const groups = compareBySubgroup(metric, truth, rivals, subgroups, options)
    return {
      metric,
      groups,
      unscored: present.filter((name) => !groups.some((group) => group.name === name)),
    }
  }
  const first = compareIn(wanted)
  if (first.unscored.length === 0) return first
  const second = compareIn(truth.target.classes ? 'accuracy' : 'rmse')
  return second.unscored.length < first.unscored.length ? second : first
}
