import { countOf } from '../../../src-shared/format.ts'
import type { NumberColumn } from '../table.ts'
import { listed, quoted, quotedList } from '../wording.ts'
import type { Locate } from './conventions.ts'
import { clue } from './numbers.ts'
import type { Sighting, Survey } from './survey.ts'

const mostNotesOfASort = 20

export interface ReadColumn {
  column: NumberColumn
  survey: Survey
  /** The cells that hold something, though no value of the column's kind. */
  strays: { count: number; first: Sighting[] }
}

/** What the analyst should know of how the number and date columns were read. */
export function valueNotes(columns: ReadColumn[], locate: Locate): string[] {
  const notes: string[] = []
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
      `${quoted(column.name)} holds ${column.kind}s, so ${countOf(strays.count, 'other cell is', 'other cells are')} ` +
        `read as missing: ${sighted(strays)}. If it is a category, use --kind "${column.name}=category".`,
    )
  if (withStrays.length > mostNotesOfASort)
    notes.push(`Stray words are read as missing in ${namesOf(withStrays.slice(mostNotesOfASort))} too.`)

  if (showing(clue.percent).length > 0)
    notes.push(`Percentages are read as fractions (5% is 0.05) in ${namesOf(showing(clue.percent))}.`)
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
