import { badFile } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { listed, quoted, quotedList } from '../wording.ts'
import { filledWidth, firstText, isBlank, textOf, type Cell, type Grid } from './grid.ts'
import { countTitles, hasHeader, isUnitsRow, median, type Line } from './header.ts'
import { checkSize, limits } from './limits.ts'

/** Where the table is in the grid. */
export interface Layout {
  /** The lines above the header, or above the first row if there is none. */
  skipRows: number
  /** As written; null without one. */
  header: string[] | null
  /** Of the first row of data. */
  firstLine: number
  names: string[]
  /** For each name that was tidied, the file's own, if no other column has it. */
  spellings: Map<string, string>
  /** The first rows of data. */
  sample: Cell[][]
  /** Whether a line with every cell is a row, however little they hold. Each row to score must come out. */
  keepsSparseRows?: boolean
  notes: Message[]
}

async function topOf(grid: Grid, skipRows: number): Promise<Line[]> {
  const top: Line[] = []
  for await (const { rows, lines } of grid.batches())
    for (const [at, cells] of rows.entries()) {
      if (lines[at] > skipRows && filledWidth(cells) > 0) top.push({ cells, line: lines[at] })
      if (top.length === 100) return top
    }
  return top
}

const standInName = (column: number): string => `column${column + 1}`

export const tidyName = (written: string): string =>
  written
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize()

function spellingsOf(names: string[], written: string[], notes: Message[]): Layout['spellings'] {
  const untidy = [...names.keys()].filter((at) => ![written[at], ''].includes(tidyName(written[at])))
  if (untidy.length > 0)
    notes.push(
      `Tidied the spaces, line breaks or invisible characters in ${countOf(untidy.length, 'name')}: ${quotedList(untidy.map((at) => names[at]))}. Exported rows, code and models keep the file's own spelling.`,
    )
  const uses = Map.groupBy(written, (name) => name)
  return new Map(
    untidy.filter((at) => uses.get(written[at])?.length === 1).map((at) => [names[at], written[at]]),
  )
}

function uniqueNames(written: string[], notes: Message[]): Pick<Layout, 'names' | 'spellings'> {
  const tidy = written.map(tidyName)
  const reserved = new Set(tidy)
  const taken = new Set<string>()
  const renamed: string[] = []
  const names = tidy.map((name, column) => {
    const stem = name || standInName(column)
    let unique = stem
    for (let copy = 2; taken.has(unique) || (unique !== name && reserved.has(unique)); copy++)
      unique = `${stem}_${copy}`
    taken.add(unique)
    if (name && unique !== name) renamed.push(`${quoted(name)} (now ${quoted(unique)})`)
    return unique
  })
  if (renamed.length > 0) notes.push(`Repeated column names were numbered: ${listed(renamed)}.`)
  return { names, spellings: spellingsOf(names, written, notes) }
}

/** The names, one for each cell of the rows below. */
function alignedHeader(cells: Cell[], sample: Cell[][], { delimiter }: Reading): string[] {
  const names = cells.map(String)
  // NumPy writes its header as a comment.
  if (
    textOf(names[0]) === '#' &&
    sample.every((row) => filledWidth(row) === filledWidth(cells) - 1) &&
    delimiter === ' '
  )
    return names.slice(1)
  // R names every column but that of its row names.
  const hasRowNames = sample.every(
    (row, at) => row.length === cells.length + 1 && !isBlank(row.at(-1)) && textOf(row[0]) === String(at + 1),
  )
  return hasRowNames && sample.length > 2 ? ['', ...names] : names
}

export async function findLayout(
  file: string,
  grid: Grid,
  reading: Reading,
  { keepsSparseRows = false } = {},
): Promise<Layout> {
  const top = await topOf(grid, grid.names ? 0 : (reading.skipRows ?? 0))
  const notes: Message[] = []
  if (top.length === 0)
    throw badFile(
      reading.skipRows
        ? message`${file} has nothing after line ${reading.skipRows}.[ Give ${remedy('skip-lines')} a smaller number.]`
        : `${file} is empty. Choose a file with rows of data.`,
    )
  checkSize(file, 0, Math.max(...top.map(({ cells }) => filledWidth(cells))))
  const cellsOf = (lines: Line[]) => lines.map(({ cells }) => cells)
  if (grid.names)
    return {
      skipRows: 0,
      header: grid.names,
      firstLine: 1,
      ...uniqueNames(grid.names, notes),
      sample: cellsOf(top),
      notes,
    }

  const titles = top.splice(0, reading.skipRows === undefined ? countTitles(top) : 0)
  if (titles.length > 0)
    notes.push(
      message`Dropped ${countOf(titles.length, 'title line')} above the table, starting ${quoted(firstText(titles[0].cells))}[ (${remedy('skip-lines')} sets how many lines go)].`,
    )
  if (reading.skipRows) notes.push(`Skipped the first ${countOf(reading.skipRows, 'line')}.`)
  const [first, ...rest] = top
  const headed = reading.header ?? hasHeader(file, first, cellsOf(rest))
  const body = headed ? rest : top
  if (body.length === 0)
    throw badFile(`${file} has column names but no rows of data. Choose a file with rows.`)
  if (headed && !keepsSparseRows && isUnitsRow(body[0].cells, cellsOf(body.slice(1)))) {
    const [{ cells, line }] = body.splice(0, 1)
    notes.push(
      `Dropped line ${line}, which has units or remarks (${quoted(firstText(cells))}) and no values.`,
    )
  }
  const sample = cellsOf(body)
  const width = Math.max(first.cells.length, median(sample.map(filledWidth)))
  const written = (
    headed ? alignedHeader(first.cells, sample, grid.reading) : Array<string>(width).fill('')
  ).slice(0, limits.columns)
  const { names, spellings } = uniqueNames(written, notes)
  if (!headed && reading.header === undefined)
    notes.push(
      message`The first row looks like data, so the columns are named ${names[0]}, ${standInName(1)} and so on[ (${remedy('first-row-is-names')} takes it as names)].`,
    )
  return {
    skipRows: first.line - 1,
    header: headed ? written.map(textOf) : null,
    firstLine: headed && keepsSparseRows ? first.line + 1 : body[0].line,
    keepsSparseRows,
    names,
    spellings,
    sample,
    notes,
  }
}
