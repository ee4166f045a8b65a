import type { Cell } from '../../report/cells.ts'
import { hasLevels } from '../../table/columns.ts'
import { textOf, type Cell as FileCell } from '../../table/read/grid.ts'
import { readOriginalCells } from '../../table/read/index.ts'
import { isMissingMark } from '../../table/read/marks.ts'
import type { Column } from '../../table/table.ts'
import type { OpenProject } from '../context.ts'

/** A word among numbers or dates stays a word. */
export function withValue(cell: FileCell, column: Column, row: number): Cell {
  if (hasLevels(column)) return cell
  const value = column.values[row]
  if (Number.isNaN(value)) return isMissingMark(textOf(cell)) ? { text: String(cell), value: null } : cell
  if (column.kind === 'date') return { text: String(cell), value: new Date(value) }
  return typeof cell === 'number' ? cell : { text: cell, value }
}

/** Every row of the imported file, with the `wanted` columns' names and cells as it spells them. */
export async function* fileRows(
  project: OpenProject,
  wanted: Set<string | null>,
  signal: AbortSignal,
): AsyncGenerator<Cell[]> {
  const { columns: names, reading } = project.source
  const { table, spellings, rows } = await readOriginalCells(project.sourceFile(), reading, signal)
  const places = names.flatMap((name, saved) => {
    if (!wanted.has(name)) return []
    // An earlier Winnow may have named the column otherwise.
    const place = table.columns.findIndex((column) => column.name === name)
    return place < 0 ? saved : place
  })
  yield places.map((place) => spellings.get(table.columns[place].name) ?? table.columns[place].name)
  let row = 0
  for await (const cells of rows) {
    yield places.map((place) => withValue(cells[place], table.columns[place], row))
    row++
  }
}
