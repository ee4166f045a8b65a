// Where nearly every row is of one class, even a useful column explains little of the variance.
import { sum } from '../compute/statistics.ts'
import { tally } from '../table/columns.ts'
import type { Dataset } from '../table/dataset.ts'
import { guessFrom } from '../targets/kinds.ts'
import { marginOf, pairedInterval } from './intervals.ts'
import { score, scoreRows } from './scores.ts'

/** With fewer rows outside the commonest class, a learner can miss even a column that decides it. */
export const fewestCases = 10
/** This is a second chance to be called predictable, so the bar is high. */
const level = 0.99

/** The rows outside the commonest class; for a number, all. */
export const casesOf = ({ rows, target }: Dataset): number =>
  target.classes ? rows - tally(target.values).counts.reduce((a, b) => Math.max(a, b)) : rows

/** What a given odds ratio explains of the variance, relative to two equally common classes. At most 1. */
export function evennessOf(data: Dataset): number {
  if (!data.target.classes) return 1
  const shares = guessFrom(data)
  return Math.min(1, 2 * (1 - sum(shares.map((share) => share ** 2))))
}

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
  const auc = data.target.classes && scoreRows('auc', data, predictions)
  if (!auc) return false
  const { value, low } = pairedInterval(data, auc.byRow, level, { refitted: true })
  const margin = Math.max(value - low, marginOf(chanceVariance(data), data.rows, level))
  return value - margin > Math.max(0.5, score('auc', data, guesses) ?? 0)
}
