import { badModel } from '../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import { cellValue, everyRow, hasLevels, tally, valuesAt, valueText } from '../table/columns.ts'
import { isGapAmong, isMissingMark, numberOfLevel } from '../table/read/marks.ts'
import type { Column, LevelColumn } from '../table/table.ts'
import { quoted, quotedList } from '../table/wording.ts'
import { knownLevelFinder, type BoundInput } from './binding.ts'
import { indicatorFinder, pandasGaps, pandasGapsUnknownTo } from './indicators.ts'
import { type InputSpec, type Signature } from './runtime.ts'

const byCodePoint = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0)

const areNumbers = (texts: readonly string[]) =>
  texts.length > 0 && texts.every((text) => text.trim() !== '' && Number.isFinite(Number(text)))

/** As NumPy and pandas sort categories. */
export const sortedLikePython = (texts: readonly string[]): string[] =>
  texts.toSorted(areNumbers(texts) ? (a, b) => Number(a) - Number(b) : byCodePoint)

export const distinctTexts = (column: Column, rows: number): string[] =>
  Array.from(tally(valuesAt(column, everyRow(rows))).values, (value) => valueText(column, value))

const readsAsNumbers = ({ levels }: LevelColumn) =>
  levels.every((level) => Number.isFinite(numberOfLevel(level)))

function guessLevels({ spec, column, textsFor }: Meeting): string[] {
  const { missingText, highestCode = -1 } = spec
  function levelsOf(written: string[]): string[] {
    // pandas reads "1" and "1.0" as one number.
    const texts = areNumbers(written) ? written.map((text) => String(Number(text))) : written
    return sortedLikePython([...new Set([...texts, ...(missingText === undefined ? [] : [missingText])])])
  }
  const written = textsFor([])
  const read = levelsOf(written.filter((text) => !pandasGaps.includes(text)))
  // Only a code beyond these shows that pandas was told to keep its marks for a gap.
  const levels = read.length > highestCode ? read : levelsOf(written)
  if (levels.length > highestCode) return levels
  throw badModel(
    `The model did not record the categories of ${quoted(column.name)}, and it was trained on more than the ${levels.length} here, so they cannot be numbered: use a table with all of them, name the text that stood for a gap, or train it with a newer version of its library.`,
  )
}

/** A model that was trained on a file's own text has its mark for a gap, which our reader removes, as a category. */
const usualMarks = ['?', '', 'nan', 'NaN', 'NA', 'N/A', 'None', 'null']

const holds = (column: Column, text: string) => hasLevels(column) && column.levels.includes(text)

const hasGap = (column: Column, rows: number) =>
  everyRow(rows).some((row) => Number.isNaN(cellValue(column, row)))

/** A mark that our reader keeps, such as "None" for no insurance, is a category apart from the gaps. */
function markAmong(levels: string[], column: Column): string | undefined {
  const words = levels.map((level) => level.trim()).filter((level) => !isMissingMark(level))
  return usualMarks
    .filter((mark) => !holds(column, mark) && (mark !== 'None' || isGapAmong(mark, words)))
    .map((mark) => levels.find((level) => level.trim() === mark))
    .find((level) => level !== undefined)
}

export interface Meeting {
  spec: InputSpec
  input: string
  column: Column
  rows: number
  /** The column's distinct cells, as an input that knows these categories is given them. */
  textsFor(levels: string[]): string[]
}

/** How one column reaches one input. What the analyst should know of that is added to `notes`. */
export function bindInput(meeting: Meeting, signature: Signature, notes: Message[]): BoundInput {
  const { spec, input, column, rows, textsFor } = meeting
  const bound = { input, column: column.name }
  const name = quoted(column.name)
  const find = knownLevelFinder(spec.levels ?? [])
  const gapTexts = spec.levels && !signature.isWinnows ? pandasGapsUnknownTo(find) : undefined
  if (spec.levels) {
    const unknown = textsFor(spec.levels).filter((text) => Number.isNaN(find(text)))
    const gaps = unknown.filter((text) => gapTexts?.includes(text))
    const unmet = unknown.filter((text) => !gaps.includes(text))
    if (unmet.length > 0) notes.push(`The model has never met ${quotedList(unmet)} in ${name}.`)
    if (gaps.length > 0)
      notes.push(
        `The model does not know ${quotedList(gaps)} in ${name}, and gets a gap there, as from pandas.`,
      )
  }
  if (spec.kind === 'any' && !spec.levels && column.kind === 'category' && areNumbers(column.levels))
    notes.push(
      message`The codes of ${name} reach the model as text.[ If it was trained on them as numbers, as pandas reads them, use ${remedy('set-kind', { column: column.name, value: 'number' })}.]`,
    )
  if (spec.levels || spec.kind === 'text' || spec.kind === 'any') {
    const takes = spec.kind === 'text' || spec.kind === 'any' ? spec.kind : 'number'
    const { levels, missingText = markAmong(levels ?? [], column) } = spec
    if (
      missingText === undefined &&
      levels?.includes('None') &&
      !holds(column, 'None') &&
      hasGap(column, rows)
    )
      notes.push(
        message`The model knows "None" in ${name}, and this table has gaps but no "None".[ If gaps were filled with it in training, use ${remedy('fill-missing-text', { value: 'None' })}.]`,
      )
    return { ...bound, takes, levels, missingText, gapTexts }
  }
  const holdsWords = hasLevels(column) && !readsAsNumbers(column)
  if (spec.kind === 'category' && (holdsWords || !signature.codesAreNumbers)) {
    const levels = guessLevels(meeting)
    notes.push(
      `The model did not record the categories of ${name}, so they are numbered in sorted order, as pandas does. That is right only if it was trained on exactly these ${levels.length}: ${quotedList(levels)}.`,
    )
    return { ...bound, takes: 'number', levels, missingText: spec.missingText }
  }
  if (holdsWords) {
    throw badModel(
      `The model's input ${quoted(input)} takes numbers, but the column ${name} holds text such as ${quotedList(column.levels.slice(0, 2))}: choose another column, or export the model together with its encoder.`,
    )
  }
  if (column.kind === 'date' && !signature.keepsNames)
    notes.push(`The dates of ${name} reach the model as milliseconds since 1970.`)
  return { ...bound, takes: 'number' }
}

/** Which inputs stand for one column's values, and which of its `texts` have none. */
export function indicatorNote(column: string, own: BoundInput[], texts: string[]): string {
  const find = indicatorFinder(own.map(({ indicates }) => indicates ?? ''))
  const held = new Set(texts.map(find))
  const unknown = texts.filter((text) => Number.isNaN(find(text)))
  const idle = own.filter((_, place) => !held.has(place)).map(({ input }) => input)
  return [
    `${quoted(column)} reaches the model as 0 or 1 in ${quotedList(own.map(({ input }) => input))}.`,
    unknown.length > 0 && `All are 0 for ${quotedList(unknown)}.`,
    idle.length > 0 && `No value here is named by ${quotedList(idle)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** What the model is given for gaps in columns of text, since only the analyst knows whether that is right. */
export function gapNotes(inputs: BoundInput[], columns: Column[], rows: number): string[] {
  const gappy = inputs.filter(
    ({ takes, missingText }, index) =>
      (takes !== 'number' || missingText !== undefined) &&
      hasLevels(columns[index]) &&
      hasGap(columns[index], rows),
  )
  const sent = ({ takes, missingText }: BoundInput) =>
    missingText === undefined && takes === 'any' ? 'null' : quoted(missingText ?? '')
  return Array.from(
    Map.groupBy(gappy, sent),
    ([text, own]) => `A gap in ${quotedList(own.map(({ column }) => column))} reaches the model as ${text}.`,
  )
}
