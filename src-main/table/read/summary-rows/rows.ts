import { cellValue, hasLevels, tally } from '../../columns.ts'
import type { Column, LevelColumn, Table } from '../../table.ts'

/** The cells that are looked at. A long or wide table is judged by its last columns, where totals are wanted most. */
const budget = { cells: 2_000_000, fewestColumns: 4, mostColumns: 50 }

/** The place of a number's last digit that is not 0. */
export function stepOf(value: number): number {
  if (value === 0) return 1
  if (Number.isInteger(value) && value % 10 !== 0) return 1
  const [digits, exponent] = value.toExponential(8).split('e')
  return 10 ** (Number(exponent) - digits.replace(/^.*\.|0+$/g, '').length)
}

export interface Figures {
  values: Float64Array
  /** The place of the last digit that the cells show. */
  step: number
  /** The least distance between two values. Orders of whole pieces at one price are multiples of that price. */
  spacing: number
}

/** A table, as the search for summaries sees it. */
export interface Rows {
  figures: Figures[]
  /** Of each row, how rare it is to stand out as it does by a label of its own or by none: -ln(share), or 0. */
  oddness: Float32Array
  /** The codes of the first column by whose categories the rows are grouped. */
  groups: Int32Array | null
}

/** The rows with a gap where most have none, or with a category of their own where most share theirs. */
function oddRowsOf(column: Column, rows: number): number[] {
  const uses = new Int32Array(hasLevels(column) ? column.levels.length : 0)
  if (hasLevels(column)) for (const code of column.codes) if (code >= 0) uses[code]++
  const [gaps, loners]: number[][] = [[], []]
  for (let row = 0; row < rows; row++) {
    const value = cellValue(column, row)
    if (Number.isNaN(value)) gaps.push(row)
    else if (hasLevels(column) && uses[value] === 1) loners.push(row)
  }
  return [gaps, loners].flatMap((odd) => (odd.length < 0.4 * rows ? odd : []))
}

/** Such columns agree or disagree with their sums together, so only one is evidence. */
function areProportional(one: Float64Array, other: Float64Array): boolean {
  const ratios = one
    .subarray(0, 20)
    .map((value, row) => value / other[row])
    .filter((ratio) => !Number.isNaN(ratio))
  return ratios.length > 2 && ratios.every((ratio) => Math.abs(ratio / ratios[0] - 1) < 0.01)
}

function figuresOf(values: Float64Array): Figures {
  const seen = tally(values.subarray(0, 100)).values
  const spacing = Math.min(...seen.subarray(1).map((value, at) => value - seen[at]))
  return { values, step: Math.min(1, ...seen.map(stepOf)), spacing }
}

function comesInRuns({ codes, levels }: LevelColumn): boolean {
  const runs = codes.reduce((count, code, row) => count + Number(code !== codes[row - 1]), 0)
  return runs <= Math.min(3 * levels.length, 0.75 * codes.length)
}

export function rowsOf({ rows, columns }: Table): Rows {
  const most = Math.min(budget.mostColumns, Math.max(budget.fewestColumns, Math.floor(budget.cells / rows)))
  const numbers = columns.flatMap((column) => (column.kind === 'number' ? column : [])).slice(-most)
  const labels = columns.filter(({ kind }) => kind !== 'number').slice(0, most)
  const oddness = new Float32Array(rows)
  // A word such as "Total" leaves a gap in a first column of years.
  for (const column of new Set([...columns.slice(0, 1), ...labels]))
    for (const row of oddRowsOf(column, rows)) oddness[row] = 1
  const share = oddness.reduce((count, odd) => count + odd, 0) / rows
  const figures = numbers
    .map(({ values }) => values)
    .filter((values, at, all) => !all.slice(at + 1).some((later) => areProportional(values, later)))
    .map(figuresOf)
  return {
    figures,
    oddness: oddness.map((odd) => (odd && share < 0.5 ? -Math.log(share) : 0)),
    groups: labels.filter(hasLevels).find(comesInRuns)?.codes ?? null,
  }
}
