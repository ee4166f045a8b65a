import { WinnowError } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { listed, quoted, quotedList } from '../wording.ts'
import { readDate } from './dates.ts'
import { filledCount, filledWidth, isBlank, textOf, type Cell, type Grid } from './grid.ts'
import { checkSize } from './limits.ts'
import { isMissingMark } from './marks.ts'
import { readNumber } from './numbers.ts'

/** Where the table is in the grid. */
export interface Layout {
  /** The lines above the header, or above the first row if there is none. */
  skipRows: number
  /** As written; null without one. */
  header: string[] | null
  /** Of the first row of data. */
  firstLine: number
  names: string[]
  /** The first rows of data. */
  sample: Cell[][]
  notes: string[]
}

interface Line {
  cells: Cell[]
  line: number
}

export const isNumberCell = (cell: Cell): boolean =>
  typeof cell === 'number' || !Number.isNaN(readNumber(cell, '.'))
export const isValue = (cell: Cell): boolean => isNumberCell(cell) || readDate(textOf(cell)) !== null
export const isPresent = (cell: Cell | undefined): cell is Cell => !isMissingMark(textOf(cell))

async function topOf(grid: Grid, skipRows: number): Promise<Line[]> {
  const top: Line[] = []
  for await (const { rows, lines } of grid.batches())
    for (const [at, cells] of rows.entries()) {
      if (lines[at] > skipRows && filledWidth(cells) > 0) top.push({ cells, line: lines[at] })
      if (top.length === 100) return top
    }
  return top
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Titles, comments and lines such as "Exported:, today" fill far fewer cells than the rows below them. */
function countTitles(top: Line[]): number {
  const usual = median(top.slice(top.length >> 1).map(({ cells }) => filledCount(cells)))
  const isAllWords = ({ cells }: Line) => !cells.some(isValue)
  const start = top.findIndex((row, at) => {
    const filled = filledCount(row.cells)
    const below = top[at + 1]
    if (!below) return true
    const first = textOf(row.cells.find((cell) => !isBlank(cell)))
    const outdone = filledCount(below.cells) > filled
    if (first.startsWith('#') && (filled !== usual || textOf(below.cells[0]).startsWith('#')))
      if (row.cells.length !== top.at(-1)?.cells.length || isAllWords(below)) return false
    if (filled === 1 && usual > 1)
      return !isAllWords(row) || (usual === 2 && isBlank(row.cells[0]) && !isAllWords(below))
    if (first.endsWith(':') && filled <= 2) return false
    if (row.cells.length < (top.at(-1)?.cells.length ?? 0) - 1 && filled < usual - 1) return false
    if (filled < usual && below.line > row.line + 1 && top[at + 2]?.line !== below.line + 2) return false
    const headerFollows = isAllWords(below) && top.slice(at + 2, at + 5).some((later) => !isAllWords(later))
    return !(outdone && (headerFollows || filled < usual / 2) && isAllWords(below))
  })
  return Math.max(0, start)
}

/** A header has words above columns of numbers or dates, or at least words that the rows do not repeat. */
function hasHeader(file: string, first: Line, below: Cell[][]): boolean {
  let wordsAboveValues = 0
  let namesAboveWords = 0
  let repeated = 0
  const valuesAboveValues: Cell[] = []
  first.cells.forEach((cell, column) => {
    const cells = below.map((row) => row[column]).filter(isPresent)
    if (!isPresent(cell) || cells.length === 0) return
    if (cells.filter(isValue).length > cells.length / 2) {
      if (isValue(cell)) valuesAboveValues.push(cell)
      else wordsAboveValues++
    } else if (cells.some((other) => textOf(other) === textOf(cell))) repeated++
    else namesAboveWords++
  })
  if (valuesAboveValues.length === 0) return wordsAboveValues > 0 || repeated <= namesAboveWords
  // Years, wavelengths and pandas' 0, 1, 2 name columns by numbers in even steps.
  const numbers = valuesAboveValues.map((cell) => Number(textOf(cell)))
  const step = numbers[1] - numbers[0]
  const inSteps =
    numbers.length > 2 &&
    step !== 0 &&
    numbers.every((value, at) => Math.abs(value - numbers[0] - at * step) < 1e-9)
  const years = numbers.every((value) => Number.isInteger(value) && value > 1800 && value < 2200)
  if (wordsAboveValues >= valuesAboveValues.length || (wordsAboveValues > 0 && (inSteps || years)))
    return true
  const likeData = (cell: Cell, column: number) => below.some((row) => textOf(row[column]) === textOf(cell))
  if (wordsAboveValues === 0 && (!inSteps || first.cells.every(likeData) || repeated > 0)) return false
  if (inSteps && (years || (numbers[0] === 0 && step === 1 && numbers.length > 3))) return true
  throw new WinnowError(
    'ambiguous-file',
    `Line ${first.line} of ${file} (${quotedList(first.cells.map(textOf), 4)}) could be column names or data. ` +
      `Say which with --header or --no-header.`,
  )
}

export const standInName = (column: number): string => `column${column + 1}`

function uniqueNames(written: string[], notes: string[]): string[] {
  const tidy = written.map((name) =>
    name
      .replace(/[\u200B\uFEFF]/g, '')
      .replace(/\s+/g, ' ')
      .trim()
      .normalize(),
  )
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
  return names
}

export async function findLayout(file: string, grid: Grid, reading: Reading): Promise<Layout> {
  const top = await topOf(grid, grid.names ? 0 : (reading.skipRows ?? 0))
  const notes: string[] = []
  if (top.length === 0)
    throw new WinnowError(
      'bad-file',
      reading.skipRows
        ? `${file} has nothing after line ${reading.skipRows}. Give --skip-rows a smaller number.`
        : `${file} is empty. Choose a file with rows of data.`,
    )
  checkSize(file, 0, Math.max(...top.map(({ cells }) => filledWidth(cells))))
  const cellsOf = (lines: Line[]) => lines.map(({ cells }) => cells)
  if (grid.names)
    return {
      skipRows: 0,
      header: grid.names,
      firstLine: 1,
      names: uniqueNames(grid.names, notes),
      sample: cellsOf(top),
      notes,
    }

  const titles = top.splice(0, reading.skipRows === undefined ? countTitles(top) : 0)
  if (titles.length > 0)
    notes.push(
      `Dropped ${countOf(titles.length, 'title line')} above the table, starting ` +
        `${quoted(textOf(titles[0].cells.find((cell) => !isBlank(cell))))} (--skip-rows sets how many lines go).`,
    )
  const [first, ...rest] = top
  const headed = reading.header ?? hasHeader(file, first, cellsOf(rest))
  const sample = cellsOf(headed ? rest : top)
  if (sample.length === 0)
    throw new WinnowError(
      'bad-file',
      `${file} has column names but no rows of data. Choose a file with rows.`,
    )
  // The parser may see empty cells beyond the header, from a delimiter that ends each row.
  const width = Math.min(Math.max(first.cells.length, headed ? 0 : median(sample.map(filledWidth))), 2 ** 15)
  const written = Array.from({ length: width }, (_, column) => (headed ? textOf(first.cells[column]) : ''))
  const names = uniqueNames(written, notes)
  if (!headed && reading.header === undefined)
    notes.push(
      `The first row looks like data, so the columns are named ${names[0]}, ${standInName(1)} and so on ` +
        `(--header takes it as names).`,
    )
  return {
    skipRows: first.line - 1,
    header: headed ? written : null,
    firstLine: first.line + (headed ? 1 : 0),
    names,
    sample,
    notes,
  }
}
