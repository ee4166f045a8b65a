import { badFile } from '../../src-shared/errors.ts'
import { formatList } from '../../src-shared/format.ts'
import type { Column, Table } from '../table/table.ts'

/** A number, a level's name, or null for a gap: the same in any file. */
export type Cell = number | string | null

export const isGap = (column: Column, row: number): boolean =>
  'values' in column ? Number.isNaN(column.values[row]) : column.codes[row] < 0

export function cellAt(column: Column, row: number): Cell {
  if (isGap(column, row)) return null
  return 'values' in column ? column.values[row] : column.levels[column.codes[row]]
}

export function columnsNamed(table: Table, names: readonly string[]): Column[] {
  const byName = new Map(table.columns.map((column) => [column.name, column]))
  const missing = names.filter((name) => !byName.has(name)).map((name) => `"${name}"`)
  if (missing.length === 0) return names.map((name) => byName.get(name) as Column)
  throw badFile(
    `The rows to explain lack ${formatList(missing, 5)}: give a file with the columns that the model reads.`,
  )
}
