import { badFile } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import { createPause } from '../../compute/pause.ts'
import { listed, quoted } from '../wording.ts'
import { cellsIn, isPresent, isValue } from './cells.ts'
import {
  filledCount,
  filledWidth,
  firstText,
  isBlank,
  textOf,
  type Batch,
  type Cell,
  type Grid,
} from './grid.ts'
import type { Layout } from './layout.ts'
import { checkSize } from './limits.ts'

const mostFooterRows = 8
const remark = /^\w[\w ]*:\s|\s\S+\s/
const totalWord = /^(?:(?:grand |sub)?totals?|sum|summe|gesamt|average|mean)\s*:?$/i

/** Lines of one sort: how many, and the first few. */
class Lines {
  count = 0
  #first: number[] = []

  add(line: number): void {
    if (this.count++ < 5) this.#first.push(line)
  }

  toString(): string {
    return `${this.count === 1 ? 'line' : 'lines'} ${listed(this.#first.map(String), 5, this.count)}`
  }
}

/** The rows of data, each as wide as the header: without empty rows, repeated headers, comments and footers. */
export async function* bodyOf(
  file: string,
  grid: Grid,
  layout: Layout,
  notes: Message[],
  signal?: AbortSignal,
): AsyncGenerator<Batch> {
  const { header, names, firstLine, sample } = layout
  const width = names.length
  const named = header ? filledWidth(header) : width
  const recorded = grid.names !== undefined
  const isKept = (row: Cell[]) => layout.keepsSparseRows && row.length >= named
  const [empty, repeats, comments, short] = [new Lines(), new Lines(), new Lines(), new Lines()]

  function isFooter(row: Cell[]): boolean {
    const label = firstText(row)
    const above = cellsIn(
      sample,
      row.findIndex((cell) => !isBlank(cell)),
    ).map(textOf)
    if (above.filter((text) => text === label).length > 1) return false
    if (totalWord.test(label)) return !layout.keepsTotals
    if (isKept(row) || named < 2 || filledCount(row) > 1 || !isPresent(label) || isValue(label)) return false
    // A lone text may also be a row that lacks its other cells, if the column holds such texts.
    const alike = above.filter((text) => !isValue(text) && remark.test(text) === remark.test(label))
    return row.length < named || alike.length < above.length / 4
  }

  function admit(row: Cell[], line: number): boolean {
    if (layout.summaryLines?.has(line)) return false
    if (recorded) return true
    if (isBlank(row[0]) && filledWidth(row) === 0 && !isKept(row)) empty.add(line)
    else if (row.length < named && textOf(row[0]).startsWith('#')) comments.add(line)
    else if (header && textOf(row[0]) === header[0] && header.every((name, at) => textOf(row[at]) === name))
      repeats.add(line)
    else return true
    return false
  }

  function fit(batch: Batch): Batch {
    batch.rows.forEach((row, at) => {
      if (row.length === width) return
      if (filledWidth(row) > width)
        throw badFile(
          message`Line ${batch.lines[at]} of ${file} has ${filledWidth(row)} cells, but the table has ${countOf(width, 'column')}. Put quotation marks round a cell that holds the delimiter[, or set ${remedy('choose-delimiter')} or ${remedy('skip-lines')}].`,
        )
      if (row.length < named) short.add(batch.lines[at])
      while (row.length < width) row.push('')
    })
    return batch
  }

  let held: Batch = { rows: [], lines: [] }
  let count = 0
  const pause = createPause(signal)
  for await (const { rows, lines } of grid.batches()) {
    for (let at = 0; at < rows.length; at++)
      if (lines[at] >= firstLine && admit(rows[at], lines[at])) {
        held.rows.push(rows[at])
        held.lines.push(lines[at])
        count++
      }
    checkSize(file, count, width)
    const ready = held
    held = { rows: ready.rows.splice(-mostFooterRows), lines: ready.lines.splice(-mostFooterRows) }
    yield fit(ready)
    await pause()
  }
  const end = recorded ? held.rows.length : held.rows.findLastIndex((row) => !isFooter(row)) + 1
  const footers = held.rows.splice(end).map((row) => quoted(firstText(row)))
  yield fit(held)

  if (empty.count > 0) notes.push(`Dropped ${countOf(empty.count, 'empty row')} (${empty}).`)
  if (comments.count > 0) notes.push(`Dropped ${countOf(comments.count, 'comment')} (${comments}).`)
  if (repeats.count > 0) notes.push(`Dropped the column names where they are repeated (${repeats}).`)
  if (footers.length > 0)
    notes.push(
      message`Dropped ${countOf(footers.length, 'row')} of totals or remarks below the table: ${listed(footers)}[ (${remedy('keep-totals')} keeps totals)].`,
    )
  if (short.count > 0)
    notes.push(
      `Too few cells in ${countOf(short.count, 'row')} (${short}): the last columns are taken as missing there. ` +
        `Check that the file is complete.`,
    )
}
