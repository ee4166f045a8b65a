// Totals, subtotals and averages are told by arithmetic, since their labels may be in any language or absent.
import { countOf } from '../../../../src-shared/format.ts'
import { message, remedy } from '../../../../src-shared/message.ts'
import type { Reading } from '../../../../src-shared/reading.ts'
import { cellText, hasLevels } from '../../columns.ts'
import type { LevelColumn, Table } from '../../table.ts'
import { listed, quoted } from '../../wording.ts'
import { assemble, type Assembled } from '../assemble.ts'
import type { Grid } from '../grid.ts'
import type { Layout } from '../layout.ts'
import { rowsOf, type Rows } from './rows.ts'
import { subtotals } from './subtotals.ts'
import { closingSummaries, innerSummary } from './whole-table.ts'

function firstFound(table: Rows, rows: Int32Array): number[] {
  for (const search of [closingSummaries, subtotals])
    for (const order of [rows, rows.toReversed()]) {
      const found = search(table, order)
      if (found.length > 0) return found
    }
  return innerSummary(table, rows)
}

/** "west Total" goes with "east Total" and "north Total", even if it does not add up. */
function labelledAlike({ codes, levels }: LevelColumn, summaries: number[]): number[] {
  const wordsOf = (code: number) => new Set(levels[code]?.match(/\p{L}+/gu))
  const shared = summaries
    .map((row) => wordsOf(codes[row]))
    .reduce((some, others) => some.intersection(others))
  const isAlike = levels.map((_, code) => shared.size > 0 && shared.isSubsetOf(wordsOf(code)))
  const alike = [...codes.keys()].filter((row) => isAlike[codes[row]])
  return alike.length < 1.5 * summaries.length ? alike : []
}

/** Ascending. A grand total shows only once the subtotals are out, so the search is repeated. */
function summaryRowsOf(table: Table): number[] {
  const seen = rowsOf(table)
  const summaries = new Set<number>()
  const all = new Int32Array(table.rows).map((_, row) => row)
  for (let rows = all; seen.figures.length > 0; rows = rows.filter((row) => !summaries.has(row))) {
    const found = firstFound(seen, rows)
    if (found.length === 0) break
    const alike =
      found.length > 2
        ? table.columns.filter(hasLevels).flatMap((labels) => labelledAlike(labels, found))
        : []
    for (const row of [...found, ...alike]) summaries.add(row)
  }
  return [...summaries].sort((a, b) => a - b)
}

/** As `assemble`, without the rows that sum up others. Their cells have a say in a column's kind, so it starts again. */
export async function assembleData(
  file: string,
  grid: Grid,
  layout: Layout,
  given: Reading,
  signal?: AbortSignal,
): Promise<Assembled & { layout: Layout }> {
  const whole = await assemble(file, grid, layout, given, signal)
  const { table } = whole.result
  const rows = (given.totals ?? 'drop') === 'drop' ? summaryRowsOf(table) : []
  if (rows.length === 0) return { ...whole, layout }
  const labels = table.columns.find(hasLevels)
  const places = rows.slice(0, 6).map((row) => {
    const label = labels && cellText(labels, row)
    return `${grid.names ? row : whole.lines[row]}${label ? ` (${quoted(label)})` : ''}`
  })
  const note = message`Dropped ${countOf(rows.length, 'row')} of totals, averages or other statistics of the other rows: ${grid.names ? 'row' : 'line'}${rows.length > 1 ? 's' : ''} ${listed(places, 6, rows.length)}[ (${remedy('keep-totals')} keeps ${rows.length > 1 ? 'them' : 'it'})].`
  const without = {
    ...layout,
    summaryLines: new Set(rows.map((row) => whole.lines[row])),
    notes: [...layout.notes, note],
  }
  return { ...(await assemble(file, grid, without, given, signal)), layout: without }
}
