import { range } from '../compute/statistics.ts'
import { bandsOf } from '../table/bands.ts'
import { hasLevels, tally, valuesAt, valueText } from '../table/columns.ts'
import type { Column } from '../table/table.ts'

const mostValues = 12
const bandsOfNumbers = 4

/** The given rows by a column's categories, or by quarters of its numbers. Rows with a gap are a subgroup too. */
export function subgroupsOf(column: Column, rows: Int32Array): { names: string[]; codes: Float64Array } {
  const values = valuesAt(column, rows)
  const levels = hasLevels(column) ? column.levels : null
  const most = levels || tally(values).values.length <= mostValues ? mostValues : bandsOfNumbers
  const { count, ofRow } = bandsOf({ levels, values }, most)
  const names = range(count).map((band) => {
    const held = [...tally(values.filter((_, row) => ofRow[row] === band)).values]
    const [first, last] = [held[0], held[held.length - 1]].map((value) => valueText(column, value))
    if (held.length === 1) return first
    return levels ? `one of ${held.length} rarer values` : `${first} to ${last}`
  })
  return { names: [...names, 'missing'], codes: Float64Array.from(ofRow) }
}
