import type { Reading } from '../../../src-shared/reading.ts'
import type { Cell } from '../../report/cells.ts'
import { columnNamed, hasLevels } from '../../table/columns.ts'
import { textOf, type Cell as FileCell } from '../../table/read/grid.ts'
import { readOriginalCells, type SourceFile } from '../../table/read/index.ts'
import { isMissingMark } from '../../table/read/marks.ts'
import type { Column } from '../../table/table.ts'

/** A word among numbers or dates stays a word. */
export function withValue(cell: FileCell, column: Column, row: number): Cell {
  if (hasLevels(column)) return cell
  const value = column.values[row]
  if (Number.isNaN(value)) return isMissingMark(textOf(cell)) ? { text: String(cell), value: null } : cell
  if (column.kind === 'date') return { text: String(cell), value: new Date(value) }
  return typeof cell === 'number' ? cell : { text: cell, value }
}

/** The `wanted` columns of a file, or all, for `writeTable`: names and cells as the file spells them. */
export async function fileRows(
  file: SourceFile,
  reading: Reading,
  signal: AbortSignal,
  wanted?: string[],
): Promise<{ header: string[]; rows: AsyncIterable<Cell[]> }> {
  const { table, spellings, rows } = await readOriginalCells(file, reading, signal)
  const columns = wanted?.map((name) => columnNamed(table, name, `in ${file.name}`)) ?? table.columns
  const places = columns.map((column) => table.columns.indexOf(column))
  async function* cells() {
    let row = 0
    for await (const original of rows) {
      yield columns.map((column, at) => withValue(original[places[at]], column, row))
      row++
    }
  }
  return { header: columns.map(({ name }) => spellings.get(name) ?? name), rows: cells() }
}
