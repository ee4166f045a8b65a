import { ambiguousFile } from '../../../src-shared/errors.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { ColumnKind, Reading } from '../../../src-shared/reading.ts'
import { quoted } from '../wording.ts'
import { dateText } from '../columns.ts'
import { readDate, type DateOrder } from './dates.ts'
import type { Sighting } from './grid.ts'
import { clue, readNumber, type DecimalMark } from './numbers.ts'
import type { Survey } from './survey.ts'

/** Says where a row is, for a message. */
export type Locate = (row: number) => string

/** How many other cells a column can have and still be one of numbers or dates. */
function mostStrays(survey: Survey, values: number): number {
  const { numbers, dates, words, clues, storedFractions, lowest, highest } = survey
  const few = values >= 12 ? 3 : values >= 3 ? 1 : 0
  // Among a handful of whole numbers, a word that keeps coming back is one more category: 2, 3, 4, "5 or more".
  const isScale = numbers > dates && !(clues & ~clue.code) && !storedFractions && highest - lowest <= 10
  if (isScale || clues === clue.code) return Math.max(few, values / 100)
  const spellings = new Set(words.first.map(({ text }) => text)).size
  return Math.max(few, values >= 10 && spellings <= 2 && Math.min(numbers, dates) === 0 ? values : values / 4)
}

/** `category` stands for text too: the levels decide between them. */
export function kindOf(survey: Survey): ColumnKind {
  const { numbers, dates, words, clues } = survey
  if (words.count + Math.min(numbers, dates) > mostStrays(survey, Math.max(numbers, dates))) return 'category'
  if (dates > numbers) return survey.order.lacksYears ? 'category' : 'date'
  return clues === clue.code ? 'category' : 'number'
}

function unanimous<Choice>(votes: (Choice | false | null | undefined)[]): Choice | undefined {
  const cast = new Set(votes.filter((vote): vote is Choice => Boolean(vote)))
  return cast.size === 1 ? [...cast][0] : undefined
}

/** The decimal mark that the cells show beyond doubt, if they agree. */
export const shownDecimal = (surveys: Survey[]): DecimalMark | undefined =>
  unanimous<DecimalMark>(
    surveys.flatMap(({ clues }) => [
      (clues & clue.decimalPoint) > 0 && '.',
      (clues & clue.decimalComma) > 0 && ',',
    ]),
  )

export const shownDateOrder = (surveys: Survey[]): DateOrder | undefined =>
  unanimous<DateOrder>(
    surveys.flatMap(({ order: { yearFirst, dayFirst, monthFirst } }) => {
      if (yearFirst === 'certain' || yearFirst === 'likely') return 'ymd'
      return yearFirst === 'open' ? [] : [dayFirst && 'dmy', monthFirst && 'mdy']
    }),
  )

export const unsureNumber = ({ firstWith }: Survey): Sighting | undefined =>
  firstWith.get(clue.unsureComma) ?? firstWith.get(clue.unsurePoint)

/** A column's own cells come first; then `reading`, which has the analyst's choice or else what the file shows. */
export function decimalOf(name: string, survey: Survey, reading: Reading, locate: Locate): DecimalMark {
  const unsure = unsureNumber(survey)
  const settled = shownDecimal([survey]) ?? reading.decimal
  if (settled || !unsure) return settled ?? survey.decimal
  // Where decimal commas are the custom, spreadsheets separate by semicolons or tabs.
  const commasAreLikely = [';', '\t'].includes(reading.delimiter ?? '')
  if (!(survey.clues & (clue.unsureComma | clue.decimalComma)) && !commasAreLikely) return '.'
  const [point, comma] = (['.', ','] as const).map((mark) => readNumber(unsure.text, mark))
  throw ambiguousFile(
    message`${quoted(unsure.text)} in the column ${quoted(name)}, ${locate(unsure.row)}, could be ${point} or ${comma}. Name the decimal mark[: ${remedy('choose-decimal-mark', { value: '.' })} for the first, or ${remedy('choose-decimal-mark', { value: ',' })} for the second].`,
  )
}

/** Whether the year comes first. Where the cells only hint at it, the order that was `chosen` decides. */
function startsWithYear(
  name: string,
  { order }: Survey,
  chosen: DateOrder | undefined,
  locate: Locate,
): boolean {
  const { yearFirst, threePairs } = order
  if (!threePairs || yearFirst === 'no' || yearFirst === 'certain') return yearFirst === 'certain'
  if (chosen) return chosen === 'ymd'
  if (yearFirst !== 'open') return yearFirst === 'likely'
  const readings = Object.values(readDate(threePairs.text) ?? {}).filter((time) => !Number.isNaN(time))
  const [dmy, mdy, ymd] = ['dmy', 'mdy', 'ymd'].map((value) => remedy('choose-date-order', { value }))
  throw ambiguousFile(
    message`The date ${quoted(threePairs.text)} in the column ${quoted(name)}, ${locate(threePairs.row)}, could be ${[...new Set(readings)].map(dateText).join(' or ')}.[ Say which with ${dmy}, ${mdy} or ${ymd}.]`,
  )
}

export function dateOrderOf(name: string, survey: Survey, reading: Reading, locate: Locate): DateOrder {
  if (startsWithYear(name, survey, reading.dateOrder, locate)) return 'ymd'
  const { dayFirst, monthFirst, eitherOrder } = survey.order
  const chosen = reading.dateOrder === 'ymd' ? undefined : reading.dateOrder
  const [dmy, mdy] = ['dmy', 'mdy'].map((value) => remedy('choose-date-order', { value }))
  const at = ({ text, row }: Sighting) => `${quoted(text)} in ${locate(row)}`
  if (dayFirst && monthFirst && !chosen)
    throw ambiguousFile(
      message`The column ${quoted(name)} has dates with the day first (${at(dayFirst)}) and with the month first (${at(monthFirst)}). Correct the file[, or choose with ${dmy} or ${mdy}].`,
    )
  const settled = unanimous<DateOrder>([dayFirst && 'dmy', monthFirst && 'mdy']) ?? chosen
  if (settled || !eitherOrder) return settled ?? 'dmy'
  throw ambiguousFile(
    message`The date ${quoted(eitherOrder.text)} in the column ${quoted(name)}, ${locate(eitherOrder.row)}, could have the day or the month first.[ Say which with ${dmy} or ${mdy}.]`,
  )
}
