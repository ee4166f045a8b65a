// Where nearly every row is of one class, even a useful column explains little of the variance.
import { suits } from '../../src-shared/catalog/metrics.ts'
import { sum } from '../compute/statistics.ts'
import { tally } from '../table/columns.ts'
import type { Dataset } from '../table/dataset.ts'
import { marginOf, pairedInterval } from './intervals.ts'
import { score, scoreRows } from './scores.ts'

/** This is a second chance to be called predictable, so the bar is high. */
const level = 0.99

/** The variance of the AUC by chance alone, which the spread among a rare class's few rows can understate. */
function chanceVariance({ target }: Pick<Dataset, 'target'>): number {
  const { counts } = tally(target.values)
  const rare = counts.length === 2 ? [Math.min(...counts)] : [...counts]
  return sum(rare.map((rows) => 1 / (12 * rows))) / rare.length ** 2
}

/** Whether out-of-fold predictions of classes have an AUC clearly above chance and above that of `guesses`. */
export function ordersRows(
  data: Pick<Dataset, 'rows' | 'target' | 'weights' | 'groups' | 'times'>,
  predictions: Float64Array,
  guesses: Float64Array,
): boolean {
  const auc = suits('auc', data.target) && scoreRows('auc', data, predictions)
  if (!auc) return false
  const { value, low } = pairedInterval(data, auc.byRow, level, { refitted: true })
  const margin = Math.max(value - low, marginOf(chanceVariance(data), data.rows, level))
  return value - margin > Math.max(0.5, score('auc', data, guesses) ?? 0)
}
