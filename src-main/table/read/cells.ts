import { readDate } from './dates.ts'
import { textOf, type Cell } from './grid.ts'
import { isMissingMark } from './marks.ts'
import { readNumber } from './numbers.ts'

export const isNumber = (cell: Cell): boolean =>
  typeof cell === 'number' || !Number.isNaN(readNumber(cell, '.'))

export const isValue = (cell: Cell): boolean => isNumber(cell) || readDate(textOf(cell)) !== null

export const isPresent = (cell: Cell | undefined): cell is Cell => !isMissingMark(textOf(cell))

export const cellsIn = (rows: Cell[][], column: number): Cell[] =>
  rows.map((row) => row[column]).filter(isPresent)

export const areMostlyValues = (cells: Cell[]): boolean => cells.filter(isValue).length > cells.length / 2
