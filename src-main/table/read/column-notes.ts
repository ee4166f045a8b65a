import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import { dateText } from '../columns.ts'
import type { LevelColumn, NumberColumn } from '../table.ts'
import { listed, quoted, quotedList } from '../wording.ts'
import { shownDecimal, unsureNumber, type Locate } from './conventions.ts'
import { dateOfNumber } from './dates.ts'
import type { Sighting } from './grid.ts'
import { clue, readNumber } from './numbers.ts'
import type { Survey } from './survey.ts'

const mostNotesOfASort = 20
const dateWord = /date|datum|day|time|_(?:at|on|dt)$/i

export interface ReadColumn {
  column: NumberColumn
  survey: Survey
  /** The cells that hold something, though no value of the column's kind. */
  strays: { count: number; first: Sighting[] }
}

/** Names the columns whose own cells do not tell thousands from decimals, unless a point is read as a decimal point. */
function unsureMarkNotes(columns: ReadColumn[]): Message[] {
  const unsure = columns.flatMap(({ column, survey }) => {
    const cell = column.kind === 'number' && !shownDecimal([survey]) && unsureNumber(survey)
    if (!cell) return []
    const isUsual =
      !(survey.clues & clue.unsureComma) && column.values[cell.row] === readNumber(cell.text, '.')
    return isUsual ? [] : { name: column.name, text: cell.text, value: column.values[cell.row] }
  })
  if (unsure.length === 0) return []
  const [{ name, text, value }, ...others] = unsure
  const likewise =
    others.length > 0
      ? `, and likewise in ${quotedList(
          others.map(({ name }) => name),
          mostNotesOfASort,
        )}`
      : ''
  return [
    message`${quoted(text)} in ${quoted(name)} is read as ${value}${likewise}[ (${remedy('choose-decimal-mark')} sets the decimal mark)].`,
  ]
}

function yearFirstNotes(columns: ReadColumn[]): Message[] {
  return columns.flatMap(({ column: { kind, name, values }, survey: { order } }) => {
    const cell = kind === 'date' && order.yearFirst !== 'no' && order.threePairs
    if (!cell || Number.isNaN(values[cell.row])) return []
    return message`${quoted(cell.text)} in ${quoted(name)} is read as ${dateText(values[cell.row])}[ (${remedy('choose-date-order')} sets the order of day, month and year)].`
  })
}

/** What the analyst should know of how the number and date columns were read. */
export function valueNotes(columns: ReadColumn[], locate: Locate): Message[] {
  const notes: Message[] = []
  const sighted = ({ count, first }: ReadColumn['strays']) =>
    listed(
      first.map(({ text, row }) => `${quoted(text)} in ${locate(row)}`),
      8,
      count,
    )
  const namesOf = (some: ReadColumn[]) => quotedList(some.map(({ column }) => column.name))
  const showing = (bits: number) => columns.filter(({ survey }) => (survey.clues & bits) === bits)

  const withStrays = columns.filter(({ strays }) => strays.count > 0)
  for (const { column, strays } of withStrays.slice(0, mostNotesOfASort))
    notes.push(
      message`${quoted(column.name)} holds ${column.kind}s, so ${countOf(strays.count, 'other cell is', 'other cells are')} read as missing: ${sighted(strays)}.[ If it is a category, use ${remedy('set-kind', { column: column.name, value: 'category' })}.]`,
    )
  if (withStrays.length > mostNotesOfASort)
    notes.push(`Stray words are read as missing in ${namesOf(withStrays.slice(mostNotesOfASort))} too.`)

  if (showing(clue.percent).length > 0)
    notes.push(`Percentages are read as fractions (5% is 0.05) in ${namesOf(showing(clue.percent))}.`)
  const dated = columns.filter(
    ({ column, survey: { lowest, highest } }) =>
      column.kind === 'number' &&
      dateWord.test(column.name) &&
      lowest > 20_000 &&
      dateOfNumber(lowest) < dateOfNumber(highest),
  )
  if (dated.length > 0)
    notes.push(
      message`The numbers in ${namesOf(dated)} may be dates[ (${remedy('set-kind', { column: dated[0].column.name, value: 'date' })} reads them so)].`,
    )
  notes.push(...unsureMarkNotes(columns), ...yearFirstNotes(columns))
  const mixed = showing(clue.decimalPoint | clue.decimalComma)
  if (mixed.length > 0)
    notes.push(`Both the point and the comma are read as decimal marks in ${namesOf(mixed)}.`)
  for (const { column, survey } of columns)
    if (survey.currencies.size > 1)
      notes.push(
        `${quoted(column.name)} mixes the currencies ${quotedList([...survey.currencies])}. The amounts are read as they stand, unconverted.`,
      )
  return notes
}

export interface ReadCategory {
  column: LevelColumn
  survey: Survey
}

/** Says why a column that is mostly numbers or dates has become a category. */
export function categoryNotes(columns: ReadCategory[], locate: Locate): Message[] {
  const notes = columns.flatMap(({ column: { name }, survey: { numbers, dates, words, firstWith } }) => {
    if (numbers + dates < Math.max(2, words.count / 2)) return []
    const kind = numbers >= dates ? 'number' : 'date'
    const mend = remedy('set-kind', { column: name, value: kind })
    const [code, word] = [firstWith.get(clue.code), words.first.at(0)]
    if (!word && code)
      return message`${quoted(name)} holds codes such as ${quoted(code.text)}, so it is a category[ (${mend} reads numbers)].`
    if (!word && Math.min(numbers, dates) === 0)
      return message`${quoted(name)} holds ${numbers > 0 ? 'numbers stored as text, which differ only in their spelling' : 'days without a year'}, so it is a category[ (${mend} reads ${kind}s)].`
    const example = word ? `words such as ${quoted(word.text)} in ${locate(word.row)}` : 'dates'
    return message`${quoted(name)} mixes ${word ? kind : 'number'}s with ${example}, so it is a category[ (${mend} makes the others gaps)].`
  })
  const unsaid = notes.splice(mostNotesOfASort).length
  return unsaid > 0 ? [...notes, `The same goes for ${countOf(unsaid, 'more column')}.`] : notes
}
