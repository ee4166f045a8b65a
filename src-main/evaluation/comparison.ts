import type { Comparison, Slice } from '../../src-shared/api/selection.ts'
import { lowerIsBetter, metricCatalog, metricsFor, type Measure } from '../../src-shared/catalog/metrics.ts'
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { recalls } from '../../src-shared/scoring/classes.ts'
import type { RowScores } from '../../src-shared/scoring/row-scores.ts'
import type { Standing } from '../../src-shared/selection-facts.ts'
import type { MetricName } from '../../src-shared/setup.ts'
import { sum } from '../compute/statistics.ts'
import { tally } from '../table/columns.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import { effectiveRows } from '../table/weights.ts'
import { marginOf, pairedInterval, withMargin } from './intervals.ts'
import { score, scoreRows } from './scores.ts'

/** All of a dataset that scores and their intervals depend on. */
export type Truth = Pick<Dataset, 'rows' | 'target' | 'weights' | 'groups' | 'times'>

/** Predictions for the same rows without any column, with every column, and with the kept columns. */
export interface Rivals<Predictions = Float64Array> {
  baseline: Predictions
  all: Predictions
  kept: Predictions
}

export const mapRivals = <From, To>({ baseline, all, kept }: Rivals<From>, change: (one: From) => To) => ({
  baseline: change(baseline),
  all: change(all),
  kept: change(kept),
})

/** Row by row, how much worse the second scores are than the first. */
export const lossByRow = (metric: Measure, from: RowScores, to: RowScores): Float64Array =>
  from.byRow.map((score, row) => (lowerIsBetter(metric) ? to.byRow[row] - score : score - to.byRow[row]))

/** Is B as good as A? `loss` is how much worse it is. */
export function standingOf({ low, high }: Estimate, tolerance: number | null): Standing {
  if (tolerance === null) return low > 0 ? 'worse' : high < 0 ? 'better' : 'within-noise'
  return high <= tolerance ? 'within-tolerance' : low > tolerance ? 'over-tolerance' : 'maybe-over-tolerance'
}

export const isAsGood = (loss: Estimate, tolerance: number | null): boolean =>
  ['better', 'within-noise', 'within-tolerance'].includes(standingOf(loss, tolerance))

/** How much worse `to` is than `from`, where they were scored on different rows, so that margins add as squares. */
export function unpairedLoss(metric: MetricName, from: Estimate, to: Estimate): Estimate {
  // The outer margins may be cut off at the metric's limits.
  const [lower, upper] = [from, to].sort((a, b) => a.value - b.value)
  const margin = Math.hypot(lower.high - lower.value, upper.value - upper.low)
  return withMargin((from.value - to.value) * (lowerIsBetter(metric) ? -1 : 1), margin)
}

/** A learner that finds nothing predicts the guess, and differs from it in skill by its rounding alone. */
export const rounding = 1e-6

/**
 * Does a model predict anything? Yes if its `gain` in skill is beyond noise. A rare class can be told
 * apart well with next to no skill, so also if it orders the rows.
 */
export const predicts = (gain: Estimate, ordersRows: () => boolean): boolean =>
  gain.low > rounding || ordersRows()

export interface CompareOptions {
  cutoff: number
  level: number
  /** The predictions are out of fold, not from one model. */
  refitted?: boolean
  /** The guesses that skill is relative to, if not the rows' own. */
  reference?: Float64Array
}

const isFinite = (estimate: Estimate) => Object.values(estimate).every(Number.isFinite)

/** When a handful of rows all agree their spread is 0, which says nothing of rows that were not seen. */
function allowingForUnseen({ value, low, high }: Estimate, rows: number, level: number, width = 1): Estimate {
  const margin = width * (1 - ((1 - level) / 2) ** (1 / rows))
  return {
    value,
    low: Math.max(-width, Math.min(low, value - margin)),
    high: Math.min(width, Math.max(high, value + margin)),
  }
}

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

function intervalOver(
  metric: MetricName,
  truth: Truth,
  byRow: Float64Array,
  options: CompareOptions,
): Estimate {
  const estimate = pairedInterval(truth, byRow, options.level, options)
  const { share, range } = metricCatalog[metric]
  if (!share) return estimate
  const { ofClass, spreadOfRow: spread } = share
  const counted = truth.target.values.filter(
    (value, row) => !Number.isNaN(byRow[row]) && value === (ofClass ?? value),
  )
  const width = range[1] - range[0]
  const widened =
    spread && truth.target.classes
      ? allowingForRareClasses(estimate, counted, spread * width ** 2, options.level)
      : estimate
  return allowingForUnseen(
    widened,
    counted.length * (effectiveRows(truth) / truth.rows),
    options.level,
    width,
  )
}

function intervalOf(metric: MetricName, truth: Truth, scores: RowScores, options: CompareOptions): Estimate {
  const { low, high } = intervalOver(metric, truth, scores.byRow, options)
  const [least, most] = metricCatalog[metric].range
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
export function compareModels(truth: Truth, predictions: Rivals, options: CompareOptions): Comparison[] {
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
export function compareByClass(
  truth: Truth,
  rivals: Omit<Rivals, 'baseline'>,
  options: CompareOptions,
): Slice[] {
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
export interface Subgroups {
  names: string[]
  codes: Float64Array
}

function compareBySubgroup(
  metric: MetricName,
  truth: Truth,
  rivals: Omit<Rivals, 'baseline'>,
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
 * given in the target's fallback metric. `unscored` names those that are too small even for that.
 */
export function compareSubgroups(
  wanted: MetricName,
  truth: Truth,
  rivals: Omit<Rivals, 'baseline'>,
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
  const second = compareIn(targetCatalog[truth.target.task].fallbackMetric)
  return second.unscored.length < first.unscored.length ? second : first
}
