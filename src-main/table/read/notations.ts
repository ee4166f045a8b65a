// Ways of writing a number that only its column can explain: a unit, a clock time, "CR", a dash for zero.
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { Notation } from '../../../src-shared/reading.ts'
import { highest } from '../../compute/statistics.ts'
import { quoted } from '../wording.ts'
import { isNumber, isPresent } from './cells.ts'
import { readHours } from './clock.ts'
import { textOf, type Cell } from './grid.ts'
import { median } from './header.ts'
import { clue, lastNumber, readNumber } from './numbers.ts'
import type { Survey } from './survey.ts'

/** Null unless the cell is a number with a unit, as "12 kg" is. */
function splitUnit(cell: Cell): { number: string; unit: string } | null {
  const [, number, unit] = /^(.*\d)\s?([\p{L}°][\p{L}°/²³]{0,7})$/u.exec(textOf(cell)) ?? []
  return unit && isNumber(number) ? { number, unit } : null
}

function splitSide(cell: Cell): { number: string; side: string } | null {
  const [, before, number, after] = /^(?:([CD]R) )?(.*?) ?(?:([CD]R)\.?)?$/i.exec(textOf(cell)) ?? []
  return (before ?? after) && isNumber(number) ? { number, side: (before ?? after).toUpperCase() } : null
}

const exponents = new Map(Object.entries({ k: 3, K: 3, M: 6, B: 9, bn: 9 }))

/** Excel's accounting format pads its dash to the place of the units. */
const paddedDash = /^ +- {2,}$/

const isCurrencyDash = (cell: Cell) =>
  /^\D*[-–—]\D*$/.test(textOf(cell)) &&
  readNumber(textOf(cell).replace(/\s*[-–—]\s*/, '0'), '.') === 0 &&
  (lastNumber.clues & clue.currency) > 0

const isPercentage = (cell: Cell) => String(cell).includes('%')

/** The cell as a plain number, still with its own decimal mark. A cell that is not in the notation stays as it is. */
export function inPlainNotation(cell: Cell, { kind, unit }: Notation): Cell {
  switch (kind) {
    case 'unit': {
      const parts = splitUnit(cell)
      return parts && parts.unit === unit ? parts.number : cell
    }
    case 'magnitude': {
      const parts = splitUnit(cell)
      return parts && exponents.has(parts.unit) ? `${parts.number}e${exponents.get(parts.unit)}` : cell
    }
    case 'side': {
      const parts = splitSide(cell)
      return parts ? `${parts.side === unit ? '-' : ''}${parts.number}` : cell
    }
    case 'time': {
      const hours = readHours(textOf(cell), unit === 'minutes' ? unit : 'hours')
      return Number.isNaN(hours) ? cell : hours
    }
    case 'dash':
      return paddedDash.test(String(cell)) || isCurrencyDash(cell) ? '0' : cell
    case 'percent':
      return isNumber(cell) && !isPercentage(cell) ? `${textOf(cell)}%` : cell
  }
}

/** Sees a column's distinct cells. A few values, such as "36 months" and "60 months", serve as well as categories. */
type Finder = (cells: Cell[], fewest: number) => Notation | null

const findDash: Finder = (cells) => {
  const isAccounting =
    cells.some((cell) => paddedDash.test(String(cell))) &&
    cells.filter(isNumber).every((cell) => /^ .*\d[ )]$/.test(String(cell)))
  return isAccounting || cells.some(isCurrencyDash) ? { kind: 'dash' } : null
}

/** Credits are negative, as in a ledger. A statement that marks its debits alone is overdrawn there. */
const findSide: Finder = (cells) => {
  const sides = new Set(cells.flatMap((cell) => splitSide(cell)?.side ?? (isNumber(cell) ? '' : [])))
  return sides.size > 1 ? { kind: 'side', unit: sides.has('CR') ? 'CR' : 'DR' } : null
}

const findMagnitude: Finder = (cells, fewest) => {
  const present = cells.filter(isPresent)
  const suffixes = new Set(present.map((cell) => (isNumber(cell) ? '' : (splitUnit(cell)?.unit ?? '?'))))
  const fits = [...suffixes].every((suffix) => suffix === '' || exponents.has(suffix))
  return fits && suffixes.size > 1 && present.length >= fewest && /[kKM]/.test([...suffixes].join())
    ? { kind: 'magnitude' }
    : null
}

const findUnit: Finder = (cells, fewest) => {
  const sample = cells.slice(0, 1000).filter(isPresent)
  const unit = sample.map(splitUnit).find((parts) => parts)?.unit
  const fits = (cell: Cell) => isNumber(cell) || splitUnit(cell)?.unit === unit
  return unit && sample.length >= fewest && sample.every(fits) ? { kind: 'unit', unit } : null
}

const findTime: Finder = (cells, fewest) => {
  const texts = cells.map(textOf).filter((text) => /\d/.test(text))
  if (texts.length === 0 || texts.some((text) => Number.isNaN(readHours(text, 'hours')))) return null
  // "1:20" may be a ratio, and "3m" metres or months. Nothing but a time is written like "08:00" or "1h 30m".
  const isPlain = texts.some((text) => /^0\d:|:.*:|[ap]\.?m|^P|\d\D*[a-z]\D*\d/i.test(text))
  if (!isPlain && (texts.length < fewest || !texts.some((text) => text.includes(':')))) return null
  const leads = (form: RegExp) => texts.filter((text) => form.test(text)).map((text) => parseInt(text))
  // Beside 1:02:10, the 59 of 59:30 counts minutes.
  const countsMinutes = 2 * highest(leads(/^\d+:\d\d:/)) < highest(leads(/^\d+:\d\d$/))
  return { kind: 'time', unit: countsMinutes ? 'minutes' : 'hours' }
}

/** Beside 39.3%, a bare 29.8 has lost its sign, and 0.298 is a fraction. */
const findPercent: Finder = (cells) => {
  const usualSize = (some: Cell[] = []) =>
    median(some.map((cell) => Math.abs(readNumber(String(cell), '.'))).filter((size) => size > 0))
  const groups = Map.groupBy(cells, isPercentage)
  return usualSize(groups.get(false)) > 10 * usualSize(groups.get(true)) ? { kind: 'percent' } : null
}

/** Whether a column that was taken for plain numbers needs another look at its cells. */
export const hintsAtNotation = ({ marks, words, percentages, numbers }: Survey): boolean =>
  marks.has('-') ||
  (percentages > 0 && percentages < numbers) ||
  words.first.some(({ text }) => isCurrencyDash(text) || splitSide(text) || /\d[kKM]$/.test(text))

const holdsNumber = (cell: Cell) =>
  isNumber(cell) || splitUnit(cell) || splitSide(cell) || !Number.isNaN(readHours(textOf(cell), 'hours'))

/**
 * The notations of a column's distinct cells, in the order in which they apply. `mostlyPlain` says that nearly all are
 * plain numbers, among which a "5x" is a stray word. Read `asWritten`, a column can only have a unit.
 */
export function notationsOf(
  cells: Cell[],
  { fewest, mostlyPlain, asWritten }: { fewest: number; mostlyPlain: boolean; asWritten: boolean },
): Notation[] {
  if (!cells.slice(0, 100).some(holdsNumber)) return []
  const mends = asWritten ? [] : [findDash, findSide, findMagnitude, findPercent, findTime]
  const notations: Notation[] = []
  let plain = cells
  for (const find of mostlyPlain ? mends : [...mends, findUnit]) {
    const notation = find(plain, fewest)
    if (!notation) continue
    notations.push(notation)
    plain = plain.map((cell) => inPlainNotation(cell, notation))
  }
  return notations
}

export function notationNotes(name: string, notation: Notation, cells: Cell[]): Message[] {
  const cell = cells.find((cell) => inPlainNotation(cell, notation) !== cell)
  if (cell === undefined) return []
  const [column, example, plain] = [quoted(name), quoted(textOf(cell)), inPlainNotation(cell, notation)]
  if (notation.kind === 'unit')
    return [`${column} is read as numbers, without the unit ${quoted(notation.unit ?? '')}.`]
  const what = {
    magnitude: `k, M and B are read as thousands, millions and billions, as in ${example}`,
    side: `amounts marked ${notation.unit} are read as negative`,
    time: `times are read as hours (${example} is ${Number(Number(plain).toPrecision(4))})`,
    dash: `the dash of ${example} is read as 0, as in accounts`,
    percent: `cells without a percent sign are read as percentages too (${example} is ${plain})`,
  }[notation.kind]
  return [message`In ${column}, ${what}[ (${remedy('read-as-written')} takes that back)].`]
}
