import { DateSurvey } from './date-survey.ts'
import { readDate } from './dates.ts'
import { textOf, type Cell, type Sighting } from './grid.ts'
import { isMissingMark } from './marks.ts'
import { clue, lastNumber, readNumber, type DecimalMark } from './numbers.ts'

const mostSightings = 12

/** Cells of one sort: how many, and the first few. */
export class Sightings {
  count = 0
  first: Sighting[] = []

  add(text: string, row: number, count: number): void {
    this.count += count
    if (this.first.length < mostSightings) this.first.push({ text, row })
  }
}

/** What one column's cells look like. Its kind and conventions are decided from this. */
export class Survey {
  numbers = 0
  lowest = Infinity
  highest = -Infinity
  /** The bits of `clue`, and the first cell that showed each. */
  clues = 0
  firstWith = new Map<number, Sighting>()
  /** A workbook's and a Parquet file's numbers have no spelling to show this. */
  storedFractions = false
  currencies = new Set<string>()
  percentages = 0
  dates = 0
  readonly order = new DateSurvey()
  marks = new Set<string>()
  infinite = new Sightings()
  words = new Sightings()
  /** The mark under which `see` reads an unsure number. */
  readonly decimal: DecimalMark

  constructor(decimal: DecimalMark) {
    this.decimal = decimal
  }

  /** Takes in a cell that occurs `count` times, and gives its value as a number. */
  see(cell: Cell, row: number, count: number): number {
    const value = typeof cell === 'number' ? cell : readNumber(cell, this.decimal)
    if (Number.isNaN(value)) {
      this.#seeOther(textOf(cell), row, count)
      return NaN
    }
    this.numbers += count
    if (value < this.lowest) this.lowest = value
    if (value > this.highest) this.highest = value
    if (typeof cell === 'number') this.storedFractions ||= !Number.isInteger(cell)
    else if (lastNumber.clues & (~this.clues | clue.currency | clue.percent))
      this.#noteClues(cell, row, count)
    return value
  }

  #noteClues(text: string, row: number, count: number): void {
    if (lastNumber.clues & clue.percent) this.percentages += count
    if (lastNumber.clues & clue.currency) this.currencies.add(lastNumber.currency)
    const fresh = lastNumber.clues & ~this.clues
    if (fresh)
      for (const bit of Object.values(clue))
        if (fresh & bit) this.firstWith.set(bit, { text: text.trim(), row })
    this.clues |= fresh
  }

  #seeOther(text: string, row: number, count: number): void {
    if (text === '') return
    if (isMissingMark(text)) return void this.marks.add(text)
    if (/^[-+]?(?:inf|infinity|∞)$/i.test(text)) return this.infinite.add(text, row, count)
    const date = readDate(text)
    if (!date) return this.words.add(text, row, count)
    this.dates += count
    this.order.see(date, { text, row })
  }
}

/** Of each column's first rows. */
export const surveysOf = ({ names, sample }: { names: string[]; sample: Cell[][] }): Survey[] =>
  names.map((_, column) => {
    const survey = new Survey('.')
    sample.forEach((cells, row) => survey.see(cells[column] ?? '', row, 1))
    return survey
  })
