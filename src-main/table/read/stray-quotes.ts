// Two ditto or inch marks on different lines make one well-formed quoted cell of all the rows between them.
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import { isPresent, isValue } from './cells.ts'
import { filledWidth, textOf, type Batch, type Cell } from './grid.ts'

/** Whether the `lines` of one parsed row, cut without regard to quotation marks, are each like the `usual` rows. */
function areSwallowedRows(lines: string[][], usual: string[][]): boolean {
  const model = usual[usual.length >> 1]
  const rows = lines.filter((cells) => cells.some(isPresent))
  if (!model || model.length < 2 || rows.some(({ length }) => length !== model.length)) return false
  let [alike, unlike] = [0, 0]
  model.forEach((example, column) => {
    const cells = rows.map((row) => row[column]).filter((cell) => isPresent(cell) && !cell.includes('"'))
    if (isValue(example)) unlike += cells.filter((cell) => !isValue(cell)).length
    alike += cells.filter((cell) =>
      isValue(example) ? isValue(cell) : usual.some((row) => row[column] === cell),
    ).length
  })
  // The second line of an address can pass for a row by chance, so it takes three cells or a mark that stands alone.
  const hasDitto =
    rows.at(-1)?.some((cell) => textOf(cell) === '"') && rows[0].some((cell) => textOf(cell) === '"')
  return alike >= (hasDitto ? 0 : Math.max(3, rows.length / 2)) && unlike <= alike / 10
}

/**
 * Gives back the rows that a pair of stray quotation marks has swallowed. `text` is what the batch was cut from,
 * and `found` gathers the lines of each pair.
 */
export function withSwallowedRows(batch: Batch, text: string, delimiter: string, found: Set<string>): Batch {
  const isTall = (row: Cell[]) => row.some((cell) => String(cell).includes('\n'))
  if (!batch.rows.some(isTall)) return batch
  const usual = (batch.rows as string[][]).filter((row) => !isTall(row) && filledWidth(row) > 0).slice(-100)
  const written = text.split('\n')
  const freed: Batch = { rows: [], lines: [] }
  batch.rows.forEach((row, at) => {
    const line = batch.lines[at]
    const from = line - batch.lines[0]
    const lines = written
      .slice(from, from + row.join('').split('\n').length)
      .map((one) => one.split(delimiter).map((cell) => cell.replace(/^"([^"]*)"$/, '$1')))
    const isSwallowed = lines.length > 1 && areSwallowedRows(lines, usual)
    if (isSwallowed) found.add(`${line} and ${line + lines.length - 1}`)
    for (const [offset, cells] of (isSwallowed ? lines : [row]).entries()) {
      freed.rows.push(cells)
      freed.lines.push(line + offset)
    }
  })
  return freed
}

export const strayQuoteNotes = ([first, ...others]: string[]): Message[] =>
  first
    ? [
        message`The quotation marks on lines ${first}${others.length > 0 ? `, and ${countOf(others.length, 'more pair')},` : ''} would make one cell of the rows between them, so they are read as plain characters[ (${remedy('read-as-written')} takes that back)].`,
      ]
    : []
