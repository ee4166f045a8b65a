import { badSetup } from '../../src-shared/errors.ts'
import { sharedFloat64, sharedInt32 } from '../compute/shared-arrays.ts'
import { sum } from '../compute/statistics.ts'
import type { Column, LevelColumn, Table } from './table.ts'
import { quoted, suggestion } from './wording.ts'

export const hasLevels = (column: Column): column is LevelColumn => 'codes' in column

export const cellsOf = (column: Column): Float64Array | Int32Array =>
  hasLevels(column) ? column.codes : column.values

/** `purpose` completes "There is no column … ", as in "to use as the target". */
export function columnNamed(table: Table, name: string, purpose = 'in the table'): Column {
  const found = table.columns.find((column) => column.name === name)
  if (found) return found
  const names = table.columns.map((column) => column.name)
  throw badSetup(`There is no column ${quoted(name)} ${purpose}. ${suggestion(name, names)}`)
}

/** A number, a date's milliseconds or a category's code; NaN where the cell is missing. */
export function cellValue(column: Column, row: number): number {
  if (!hasLevels(column)) return column.values[row]
  return column.codes[row] < 0 ? NaN : column.codes[row]
}

/** ISO 8601, without the time where that is midnight. */
export const dateText = (milliseconds: number): string =>
  new Date(milliseconds).toISOString().replace(/T00:00:00\.000Z$|\.000Z$|Z$/, '')

/** The text of a value that `cellValue` gave. */
export function valueText(column: Column, value: number): string {
  if (hasLevels(column)) return column.levels[value]
  return column.kind === 'date' ? dateText(value) : String(value)
}

/** Null where the cell is missing. */
export function cellText(column: Column, row: number): string | null {
  const value = cellValue(column, row)
  return Number.isNaN(value) ? null : valueText(column, value)
}

/** As `cellText`, but a number stays one. */
export function plainCell(column: Column, row: number): string | number | null {
  const text = cellText(column, row)
  return text !== null && column.kind === 'number' ? column.values[row] : text
}

/** `cellValue` of the given rows, in shared memory. */
export function valuesAt(column: Column, rows: ArrayLike<number>): Float64Array {
  const values = sharedFloat64(rows.length)
  for (let i = 0; i < rows.length; i++) values[i] = cellValue(column, rows[i])
  return values
}

export function everyRow(count: number): Int32Array {
  const rows = sharedInt32(count)
  for (let row = 0; row < count; row++) rows[row] = row
  return rows
}

export function takeTableRows(table: Table, rows: ArrayLike<number>): Table {
  const columns = table.columns.map((column): Column => {
    if (!hasLevels(column)) return { ...column, values: valuesAt(column, rows) }
    const codes = sharedInt32(rows.length)
    for (let i = 0; i < rows.length; i++) codes[i] = column.codes[rows[i]]
    return { ...column, codes }
  })
  return { rows: rows.length, columns }
}

export interface Tally {
  /** Ascending. */
  values: Float64Array
  counts: Int32Array
  missing: number
}

/** Each term is scaled before it is added, so that no sum overflows. */
export const meanOfTally = ({ values, counts }: Tally, rows = sum(counts)): number =>
  values.reduce((total, value, at) => total + value * (counts[at] / rows), 0)

/** The value below which `share` of the rows lie, leaving out the distinct value at `skipped`. */
export function quantileOfTally({ values, counts }: Tally, share: number, skipped = -1): number {
  let remaining = share * counts.reduce((total, count, at) => total + (at === skipped ? 0 : count), 0)
  return values.find((_, at) => at !== skipped && (remaining -= counts[at]) <= 0) ?? NaN
}

/** How often each distinct value occurs. */
export function tally(values: Float64Array): Tally {
  const sorted = new Float64Array(values).sort()
  const counts = new Int32Array(sorted.length)
  let distinct = 0
  let present = 0
  for (; present < sorted.length && !Number.isNaN(sorted[present]); present++) {
    if (distinct === 0 || sorted[present] !== sorted[distinct - 1]) sorted[distinct++] = sorted[present]
    counts[distinct - 1]++
  }
  return {
    values: sorted.slice(0, distinct),
    counts: counts.slice(0, distinct),
    missing: values.length - present,
  }
}
