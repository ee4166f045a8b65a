// Rows that sum up all the others.
import { highest, indexOfLargest, sum } from '../../../compute/statistics.ts'
import {
  average,
  convincing,
  evidenceOf,
  extendRun,
  isAboutHalf,
  noMatch,
  spreads,
  startRun,
  total,
  type Moments,
  type Statistic,
} from './evidence.ts'
import type { Rows } from './rows.ts'

const mostAtAnEnd = 10
/** Each try at a quantile passes over the rows. */
const mostCellsForQuantiles = 20_000

/** A last row's number is the count of the others too, so this proves nothing alone. */
const count: Statistic = (value, run) => (value === run.count ? 0 : noMatch)

/** The ends and quartiles of the `body`. Data has these values too, so they are evidence only where that `counts`. */
function orderStatistics({ figures }: Rows, body: Int32Array, counts: boolean): Statistic[] {
  if (body.length * figures.length > mostCellsForQuantiles) return []
  return [0, 0.25, 0.5, 0.75, 1].map((share) => (value, run, { values }) => {
    if (value < run.lowest || value > run.highest) return noMatch
    let [below, ties] = [0, 0]
    for (const row of body) {
      if (values[row] < value) below++
      else if (values[row] === value) ties++
    }
    const [rank, slack] = [share * run.count, share % 0.5 === 0 ? 0 : 1]
    if (rank < below - slack || rank > below + ties + slack) return noMatch
    return counts ? Math.max(0, Math.log(run.count / (ties + 2 + 4 * slack))) : 0
  })
}

/** The evidence that the `last` rows are each another statistic of the `body`. */
function evidenceAtEnd(table: Rows, last: Int32Array, body: Int32Array, run: Moments[]): number {
  const byStatistic: number[] = []
  let unknown = 0
  for (const row of last) {
    const isOdd = table.oddness[row] > 0
    const gaps = table.figures.filter(({ values }) => Number.isNaN(values[row])).length
    const singles = [
      total,
      average,
      count,
      ...spreads,
      ...orderStatistics(table, body, isOdd && gaps <= 1),
    ].map((one) => [one])
    const found = [...singles, [total, average]].map((some) =>
      evidenceOf(table, row, (column) => run[column], some),
    )
    const best = indexOfLargest(found)
    if (found[best] > noMatch)
      byStatistic[best] = Math.max(found[best] - table.oddness[row], byStatistic[best] ?? 0)
    // An odd row may be a statistic that is not tried here.
    else if (isOdd) unknown++
    else return noMatch
  }
  // Odd rows of data come in runs, so their oddness counts once.
  return sum(Object.values(byStatistic)) + highest(Array.from(last, (row) => table.oddness[row])) - unknown
}

/** The last few of the `rows`, if each is a statistic of those above them all. */
export function closingSummaries(table: Rows, rows: Int32Array): number[] {
  const run = startRun(table)
  let best = { evidence: convincing, from: rows.length }
  for (let from = 1; from < rows.length; from++) {
    extendRun(run, table, rows[from - 1])
    if (rows.length - from > Math.min(mostAtAnEnd, from)) continue
    const evidence = evidenceAtEnd(table, rows.subarray(from), rows.subarray(0, from), run)
    if (evidence > best.evidence) best = { evidence, from }
  }
  return [...rows.subarray(best.from)]
}

/** A total that sorting has put among the `rows`. A row of means may be data whose gaps were filled, unless it is odd. */
export function innerSummary(table: Rows, rows: Int32Array): number[] {
  const run = startRun(table)
  for (const row of rows) extendRun(run, table, row)
  const isSummary = (row: number) => {
    const isOdd = table.oddness[row] > 0
    if (!isOdd && !table.figures.some((column, at) => isAboutHalf(column.values[row], run[at], column)))
      return false
    const others = (column: number) => run[column].without(table.figures[column].values[row])
    const needed = convincing + Math.log(rows.length)
    return (
      (isOdd || evidenceOf(table, row, others, [total]) > noMatch) &&
      evidenceOf(table, row, others, [total, average]) > needed
    )
  }
  const found = rows.subarray(1, -1).find(isSummary)
  return found === undefined ? [] : [found]
}
