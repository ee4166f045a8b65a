import { ambiguousFile } from '../../../src-shared/errors.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { quotedList } from '../wording.ts'
import { areMostlyValues, cellsIn, isPresent, isValue } from './cells.ts'
import { filledCount, firstText, isBlank, textOf, type Cell } from './grid.ts'

export interface Line {
  cells: Cell[]
  line: number
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]

const isAllWords = ({ cells }: Line) => !cells.some(isValue)
const isComment = ({ cells }: Line) => firstText(cells).startsWith('#')

/** How many of the lines stand above the table: titles, comments and lines such as "Exported:, today". */
export function countTitles(top: Line[]): number {
  const lower = top.slice(top.length >> 1)
  const usual = median(lower.map(({ cells }) => filledCount(cells)))
  const length = median(lower.map(({ cells }) => cells.length))
  const isRemark = (row: Line) => isComment(row) || firstText(row.cells).endsWith(':')

  // The surest sign: a full line of words, with values below it and only lesser lines above.
  const header = top.slice(0, 50).findIndex((row, at) => {
    const filled = row.cells.filter(isPresent).length
    const below = top.slice(at + 1, at + 4)
    if (!isAllWords(row) || filled < Math.max(2, usual - 1) || below.every(isAllWords)) return false
    const isSetOff = below[0].line > row.line + 1 && below[1]?.line === below[0].line + 1
    if (
      (isRemark(row) || isSetOff || filledCount(below[0].cells) > filled) &&
      below[0].cells.every((cell) => isPresent(cell) && !isValue(cell))
    )
      return false
    const isLesser = (above: Line) =>
      isRemark(above) || filledCount(above.cells) < filled || (at < 3 && row.line > top[at - 1].line + 1)
    return top.slice(0, at).every(isLesser)
  })
  if (header >= 0) return header

  const start = top.findIndex((row) => {
    const filled = filledCount(row.cells)
    if (row.cells.length < length && (isComment(row) || filled === 1 || filled < usual - 1)) return false
    // Of two columns the first may be an index without a name.
    return !(filled === 1 && usual > 1 && isAllWords(row) && !(usual === 2 && isBlank(row.cells[0])))
  })
  return Math.max(0, start)
}

/** Years, wavelengths and pandas' 0, 1, 2 name columns by numbers in even steps. */
function seriesOf(cells: Cell[]) {
  const numbers = cells.map((cell) => Number(textOf(cell)))
  const step = numbers[1] - numbers[0]
  const isEven = numbers.every((value, at) => Math.abs(value - numbers[0] - at * step) < 1e-9)
  return {
    inSteps: numbers.length > 2 && step !== 0 && isEven,
    years: numbers.every((value) => Number.isInteger(value) && value > 1800 && value < 2200),
    fromZero: numbers.length > 3 && numbers[0] === 0 && step === 1,
  }
}

/** A header has words above columns of numbers or dates, or at least words that the rows do not repeat. */
export function hasHeader(file: string, first: Line, below: Cell[][]): boolean {
  let wordsAboveValues = 0
  let namesAboveWords = 0
  let repeatedWords = 0
  let repeatedValues = 0
  const values: Cell[] = []
  first.cells.forEach((cell, column) => {
    const cells = cellsIn(below, column)
    if (!isPresent(cell) || cells.length === 0) return
    const isRepeated = cells.some((other) => textOf(other) === textOf(cell))
    if (!areMostlyValues(cells)) {
      if (isRepeated) repeatedWords++
      else namesAboveWords++
    } else if (isValue(cell)) {
      values.push(cell)
      if (isRepeated) repeatedValues++
    } else wordsAboveValues++
  })
  if (values.length === 0) return wordsAboveValues > 0 || repeatedWords < Math.max(1, namesAboveWords)
  const { inSteps, years, fromZero } = seriesOf(values)
  if (wordsAboveValues > values.length || (wordsAboveValues > 0 && (inSteps || years))) return true
  if (wordsAboveValues === 0 && (!inSteps || repeatedValues === values.length || repeatedWords > 0))
    return false
  if (inSteps && (years || fromZero)) return true
  throw ambiguousFile(
    message`Line ${first.line} of ${file} (${quotedList(first.cells.map(textOf), 4)}) could be column names or data.[ Say which with ${remedy('first-row-is-names')} or ${remedy('first-row-is-data')}.]`,
  )
}
