import { badFile } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { Notation, Reading } from '../../../src-shared/reading.ts'
import { listed, quoted, quotedList } from '../wording.ts'
import { filledWidth, firstText, isBlank, textOf, type Cell, type Grid } from './grid.ts'
import { isGroupRow, takeHeader, type HeaderRows } from './header-rows.ts'
import { countTitles, hasHeader, median, type Line } from './header.ts'
import { checkSize, limits } from './limits.ts'
import { standInName, uniqueNames } from './names.ts'

/** Where the table is in the grid. */
export interface Layout {
  /** The lines above the header, or above the first row if there is none. */
  skipRows: number
  /** As written; null without one. */
  header: string[] | null
  /** With the groups above the names, and the units or questions below. */
  headerRows: number
  /** Of the first row of data. */
  firstLine: number
  names: string[]
  /** For each name that was tidied, the file's own, if no other column has it. */
  spellings: Map<string, string>
  /** The first rows of data. */
  sample: Cell[][]
  /** Whether a line with every cell is a row, however little they hold. Each row to score must come out. */
  keepsSparseRows?: boolean
  keepsTotals?: boolean
  /** The lines that sum up other rows, and are left out. */
  summaryLines?: Set<number>
  /** A later file's columns are read in the notations of the first file's. */
  notations?: Map<string, Notation[]>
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
  const rowNames = sample.map((row) => textOf(row[0]))
  const hasRowNames =
    sample.length > 2 &&
    sample.every((row) => row.length === cells.length + 1) &&
    sample.some((row) => !isBlank(row.at(-1))) &&
    // Between commas, one cell too many is more often a decimal comma.
    (delimiter === ','
      ? rowNames.every((name, at) => name === String(at + 1))
      : new Set(rowNames).size === sample.length)
  return hasRowNames ? ['', ...names] : names
}

function headerNotes({ names, named, labels }: HeaderRows): Message[] {
  const linesOf = (rows: Line[]) =>
    `${rows.length === 1 ? 'line' : 'lines'} ${listed(rows.map(({ line }) => String(line)))}`
  const takeBack = message`[ (${remedy('set-header-rows')} sets how many rows the header has)]`
  const example = names.find((name, at) => named.every(({ cells }) => textOf(cells[at]) !== name)) ?? ''
  const notes =
    named.length > 1
      ? [message`Joined ${linesOf(named)} into names such as ${quoted(textOf(example))}${takeBack}.`]
      : []
  if (labels.length > 0)
    notes.push(
      message`Dropped ${linesOf(labels)}, which ${labels.length === 1 ? 'has' : 'have'} units or remarks (${quotedList(labels.map(({ cells }) => firstText(cells)))}) and no values${takeBack}.`,
    )
  return notes
}

export async function findLayout(
  file: string,
  grid: Grid,
  reading: Reading,
  { keepsSparseRows = false, findsLabels = true } = {},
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
      headerRows: 1,
      firstLine: 1,
      ...uniqueNames(grid.names, notes),
      sample: cellsOf(top),
      notes,
    }

  const merged = grid.merged ?? []
  const namesAt = reading.skipRows === undefined ? countTitles(top) : 0
  let start = namesAt
  if (reading.header !== false && reading.headerRows !== 1)
    while (start > 0 && isGroupRow(top[start - 1], top[start], merged)) start--
  const titles = top.splice(0, start)
  if (titles.length > 0)
    notes.push(
      message`Dropped ${countOf(titles.length, 'title line')} above the table, starting ${quoted(firstText(titles[0].cells))}[ (${remedy('skip-lines')} sets how many lines go)].`,
    )
  if (reading.skipRows) notes.push(`Skipped the first ${countOf(reading.skipRows, 'line')}.`)
  const [first] = top
  const isTall = start < namesAt || (reading.headerRows ?? 1) > 1
  const headed = reading.header ?? (isTall || hasHeader(file, first, cellsOf(top.slice(1))))
  const header = headed
    ? takeHeader(top, merged, { count: reading.headerRows, fewest: 1 + namesAt - start, findsLabels })
    : null
  if (top.length === 0)
    throw badFile(`${file} has column names but no rows of data. Choose a file with rows.`)
  if (header) notes.push(...headerNotes(header))
  const headerLines = header ? [...header.named, ...header.labels] : []
  const sample = cellsOf(top)
  const width = Math.max(first.cells.length, median(sample.map(filledWidth)))
  const written = (
    header ? alignedHeader(header.names, sample, grid.reading) : Array<string>(width).fill('')
  ).slice(0, limits.columns)
  const { names, spellings } = uniqueNames(written, notes)
  if (!headed && reading.header === undefined)
    notes.push(
      message`The first row looks like data, so the columns are named ${names[0]}, ${standInName(1)} and so on[ (${remedy('first-row-is-names')} takes it as names)].`,
    )
  return {
    skipRows: first.line - 1,
    header: headed ? written.map(textOf) : null,
    headerRows: headerLines.length,
    firstLine: headed && keepsSparseRows ? headerLines[headerLines.length - 1].line + 1 : top[0].line,
    keepsSparseRows,
    keepsTotals: reading.totals === 'keep',
    names,
    spellings,
    sample,
    notes,
  }
}
