import type { Preview } from '../../../src-shared/api/data.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { range } from '../../compute/statistics.ts'
import { cellText } from '../../table/columns.ts'
import { openGrid, readGrid, type SourceFile } from '../../table/read/index.ts'
import type { Table } from '../../table/table.ts'

const shown = { rows: 12, columns: 40, characters: 200 }

export function pageOf(table: Table, firstRow: number, rows: number, firstColumn: number, columns: number) {
  const some = table.columns.slice(firstColumn, firstColumn + columns)
  return range(Math.max(0, Math.min(rows, table.rows - firstRow))).map((row) =>
    some.map((column) => cellText(column, firstRow + row)?.slice(0, shown.characters) ?? null),
  )
}

/** Reads the whole file, since the cell that makes it ambiguous or settles it may be its last. */
export async function preview(file: SourceFile, given: Reading, signal: AbortSignal): Promise<Preview> {
  const result: Preview = { table: null, problem: null, format: null, sheets: [], firstLines: [] }
  try {
    const grid = await openGrid(file, given, signal)
    result.format = grid.format
    result.sheets = grid.sheets ?? []
    for await (const { rows } of grid.batches()) {
      for (const row of rows.slice(0, shown.rows - result.firstLines.length))
        result.firstLines.push(
          row.slice(0, shown.columns).map((cell) => String(cell).slice(0, shown.characters)),
        )
      if (result.firstLines.length === shown.rows) break
    }
    const { table, reading, notes } = await readGrid(file.name, grid, given, signal)
    const columns = table.columns.map(({ name, kind }) => ({ name, kind }))
    result.table = {
      rows: table.rows,
      columns,
      firstRows: pageOf(table, 0, shown.rows, 0, shown.columns),
      reading,
      notes,
    }
  } catch (error) {
    if (!(error instanceof WinnowError)) throw error
    result.problem = error.full
  }
  return result
}
