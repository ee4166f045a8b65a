import type { Drift } from '../../src-shared/api/recheck.ts'
import { largestFirst, range, sum } from '../compute/statistics.ts'
import { meanOfTally, tally, valuesAt, valueText, type Tally } from './columns.ts'
import { featureSpecsOf, levelFinder, makeFeatures } from './features.ts'
import type { Column } from './table.ts'

const bins = 10
const mostCategories = 20

export interface ColumnRows {
  column: Column
  rows: Int32Array
}

/** The population stability index of two sets of counts. Half a row in each bin keeps an empty one finite. */
export function stabilityIndex(before: number[], after: number[]): Pick<Drift, 'psi' | 'shift'> {
  const used = range(before.length).filter((bin) => before[bin] + after[bin] > 0)
  const [rowsBefore, rowsAfter] = [sum(before), sum(after)]
  const share = (count: number, rows: number) => (count + 0.5) / (rows + used.length / 2)
  const psi = sum(
    used.map((bin) => {
      const [was, is] = [share(before[bin], rowsBefore), share(after[bin], rowsAfter)]
      return (is - was) * Math.log(is / was)
    }),
  )
  // Without drift it is a scaled chi-square. This is its 99.9% point by Wilson and Hilferty.
  const freedom = Math.max(1, used.length - 1)
  const spread = 2 / (9 * freedom)
  const byChance = freedom * (1 - spread + 3.09 * Math.sqrt(spread)) ** 3 * (1 / rowsBefore + 1 / rowsAfter)
  if (psi < byChance && byChance > 0.25) return { psi, shift: 'unclear' }
  return { psi, shift: psi < Math.max(0.1, byChance) ? 'none' : psi < 0.25 ? 'moderate' : 'large' }
}

/** The first file's deciles. A value that fills a tenth of the rows gets a bin to itself. */
function numberBins({ values, counts }: Tally): (value: number) => number {
  const size = sum(counts) / bins
  const tops: number[] = []
  let filled = 0
  values.forEach((value, at) => {
    filled += counts[at]
    if (filled < size && counts[at + 1] < size && values.length > bins) return
    tops.push(value)
    filled = 0
  })
  // Values outside the old range have bins of their own, or a shift of a column with few values would hide.
  return (value) =>
    value < values[0]
      ? tops.length + 1
      : value > tops[tops.length - 1]
        ? tops.length
        : tops.findIndex((top) => value <= top)
}

function categoryBins({ values, counts }: Tally): (value: number) => number {
  const commonest = largestFirst(counts).slice(0, mostCategories)
  const places = new Map(commonest.map((at, bin) => [values[at], bin]))
  return (value) => places.get(value) ?? (value < 0 ? mostCategories + 1 : mostCategories)
}

/** Gaps are the last bin. */
function countsIn({ values, counts, missing }: Tally, binOf: (value: number) => number): number[] {
  const totals = Array<number>(2 * mostCategories).fill(0)
  values.forEach((value, at) => (totals[Math.max(0, binOf(value))] += counts[at]))
  return [...totals, missing]
}

/** How a column has changed from one file to another. `levels` makes it a category, whatever its kind. */
export function driftOf(
  before: ColumnRows,
  after: ColumnRows,
  levels: string[] | null,
): Omit<Drift, 'column' | 'role'> {
  const read = ({ column, rows }: ColumnRows): Tally => {
    if (!levels) {
      const [spec] = featureSpecsOf(before.column, before.rows)
      return tally(makeFeatures({ rows: 0, columns: [column] }, [spec], rows)[0].values)
    }
    // A category that the first file lacks is -1.
    const find = levelFinder(levels)
    const seen = tally(valuesAt(column, rows))
    const values = seen.values.map((value, at) => {
      const code = find(valueText(column, value))
      if (Number.isNaN(code)) fresh.push({ name: valueText(column, value), rows: seen.counts[at] })
      return Number.isNaN(code) ? -1 : code
    })
    return { ...seen, values }
  }
  const fresh: { name: string; rows: number }[] = []
  const [was, is] = [read(before), read(after)]
  const binOf = levels ? categoryBins(was) : numberBins(was)
  const hasMean = !levels && before.column.kind === 'number' && is.values.length > 0
  return {
    ...stabilityIndex(countsIn(was, binOf), countsIn(is, binOf)),
    missingShare: { before: was.missing / before.rows.length, after: is.missing / after.rows.length },
    mean: hasMean ? { before: meanOfTally(was), after: meanOfTally(is) } : null,
    newCategories: fresh
      .sort((a, b) => b.rows - a.rows)
      .slice(0, mostCategories)
      .map(({ name }) => name),
    newCategoryRows: sum(fresh.map(({ rows }) => rows)),
  }
}
