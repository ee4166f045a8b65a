import { highest } from '../../../compute/statistics.ts'
import { isValue } from '../cells.ts'
import { filledCount, isBlank, type Cell } from '../grid.ts'

/** The first rows of a sheet that hold anything. */
export interface SheetTop {
  name: string
  rows: Cell[][]
}

/** Data is numbers, dates and categories that recur. A cover, a list of contents or a code book is mostly other words. */
function measure({ name, rows: all }: SheetTop) {
  const rows = all.filter((row) => filledCount(row) > 1)
  const seen = new Set<string>()
  let [filled, data] = [0, 0]
  for (const row of rows)
    row.forEach((cell, column) => {
      if (isBlank(cell)) return
      filled++
      if (isValue(cell) || seen.has(`${column} ${cell}`)) data++
      else seen.add(`${column} ${cell}`)
    })
  return { name, data, rows: rows.length, mayBeCover: rows.length < 20 || data <= filled / 2 }
}

/** The sheets that hold a table, with the one to read first: the first that is no cover beside far more data. */
export function sheetsWithData(tops: SheetTop[]): string[] {
  const tables = tops.map(measure).filter(({ rows }) => rows > 1)
  const most = highest(tables.map(({ data }) => data))
  const chosen = tables.find(({ data, mayBeCover }) => !mayBeCover || 3 * data >= most)
  return chosen ? [chosen, ...tables.filter((table) => table !== chosen)].map(({ name }) => name) : []
}
