// Where nearly every row is of one class, or has a count of 0, even a useful column explains little of the variance.
import { metricCatalog } from '../../src-shared/catalog/metrics.ts'
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import { sum } from '../compute/statistics.ts'
import type { Dataset } from '../table/dataset.ts'
import { effectiveRows } from '../table/weights.ts'
import { kindOf } from '../targets/kinds.ts'
import { marginOf, pairedInterval } from './intervals.ts'
import { score, scoreRows } from './scores.ts'

/** This is a second chance to be called predictable, so the bar is high. */
const falseAlarms = 0.01

/** The variance of the AUC by chance alone, which the spread among a rare class's few rows can understate. */
function chanceVariance({ target, groups }: Pick<Dataset, 'target' | 'groups'>): number {
  if (!target.classes) return 1 / (12 * kindOf(target).cases(target))
  // The copies of a row, or a customer's rows of one class, are one case.
  const byClass = Map.groupBy(target.values.keys(), (row) => target.values[row])
  const counts = Array.from(byClass.values(), (rows) => new Set(rows.map((row) => groups?.[row] ?? row)).size)
  const rare = counts.length === 2 ? [Math.min(...counts)] : counts
  return sum(rare.map((rows) => 1 / (12 * rows))) / rare.length ** 2
}

/** Whether out-of-fold predictions put the rows in order clearly better than chance and than `guesses` do, in one of so many `tries`. */
export function ordersRows(
  data: Pick<Dataset, 'rows' | 'target' | 'weights' | 'groups' | 'times'>,
  predictions: Float64Array,
  guesses: Float64Array,
  tries = 1,
): boolean {
  const level = 1 - falseAlarms / tries
  const metric = targetCatalog[data.target.task].orderMetric
  const scores = metric && scoreRows(metric, data, predictions)
  if (!scores) return false
  const { chance = 0, range } = metricCatalog[metric]
  const { value, low } = pairedInterval(data, scores.byRow, level, { refitted: true })
  const byChance =
    (range[1] - range[0]) *
    marginOf(chanceVariance(data) * (data.rows / effectiveRows(data)), data.rows, level)
  return value - Math.max(value - low, byChance) > Math.max(chance, score(metric, data, guesses) ?? 0)
}
