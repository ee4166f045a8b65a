import { distance } from 'fastest-levenshtein'
import type { InputMatch } from '../../src-shared/api/model.ts'
import { badModel } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import type { Message } from '../../src-shared/message.ts'
import type { Wrapping } from '../../src-shared/wrapping.ts'
import { columnNamed, hasLevels } from '../table/columns.ts'
import type { Column, Table } from '../table/table.ts'
import { quoted, quotedList, suggestion } from '../table/wording.ts'
import { type InputSpec } from './runtime.ts'
import type { WrittenCells } from './written-cells.ts'

/** The table that a model is to read, and what is known of its columns. */
export interface Offer {
  table: Table
  target: string | null
  /** Ignored by the analyst: never matched by position. */
  ignored: string[]
  /** Identifiers and columns with a role, such as the weight: passed over where that makes the count fit. */
  unlikely: string[]
  /** These columns as the file spells them. */
  written(names: string[]): Promise<Map<string, WrittenCells>>
}

export interface Matching {
  matches: InputMatch[]
  notes: Message[]
}

/** What exporters make of a name. */
const exported = (name: string) => name.replace(/[^\p{L}\p{N}_]/gu, '_')
const loose = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
const placeholder = /^(x|f|v|column|feature|input)_?\d+$/i

const labelOf = ({ name }: InputSpec, index: number): string => name ?? `#${index}`

export const answered = (input: string, column: string, by: InputMatch['by']): InputMatch => ({
  input,
  column,
  by,
  question: null,
  suggestions: [],
})

const asked = (input: string, question: string, suggestions: string[] = []): InputMatch => ({
  input,
  column: null,
  by: null,
  question,
  suggestions,
})

function nameMatcher({ table, target, ignored }: Offer, names: string[], keepsNames: boolean) {
  const columns = table.columns.map(({ name }) => name).filter((name) => name !== target)
  const [byExport, byLoose] = [exported, loose].map((key) => Map.groupBy(columns, key))
  const [inputNames, present] = [new Set(names), new Set(columns)]
  return (input: string): InputMatch => {
    if (present.has(input) && (keepsNames || exported(input) !== input)) return answered(input, input, 'name')
    const free = (alike: string[] = []) => alike.filter((name) => name === input || !inputNames.has(name))
    const renamed = free(byExport.get(exported(input)))
    const alike = renamed.length > 0 || loose(input) === '' ? renamed : free(byLoose.get(loose(input)))
    const used = alike.filter((name) => !ignored.includes(name))
    const found = used.length > 0 ? used : alike
    if (found.length === 1) return answered(input, found[0], found[0] === input ? 'name' : 'similar-name')
    if (found.length > 1) {
      const question = `The model's input ${quoted(input)} could be ${found.map(quoted).join(' or ')}, which its export would name alike.`
      return asked(input, question, found)
    }
    const why = input === target ? 'is the target, which a model cannot be given' : 'matches no column'
    return asked(input, `The model's input ${quoted(input)} ${why}.`)
  }
}

function nearest(input: string, columns: string[]): string[] {
  const gap = (name: string) => distance(loose(input), loose(name)) / Math.max(input.length, name.length)
  const near = columns.filter(
    (name) => gap(name) <= 0.5 || loose(name).includes(loose(input)) || loose(input).includes(loose(name)),
  )
  return near.sort((a, b) => gap(a) - gap(b)).slice(0, 3)
}

/** The columns, in the file's order, for `count` inputs without names; null if no rule gives that many. */
export function columnsInOrder(
  offer: Offer,
  count: number | null,
  specs: InputSpec[] = [],
): { columns: Column[]; passed: Column[] } {
  const left = new Set([offer.target, ...offer.ignored])
  const all = offer.table.columns.filter(({ name }) => !left.has(name))
  const takesText = specs.some(({ kind }) => kind === 'text' || kind === 'any')
  const isText = ({ kind }: Column) => kind === 'text'
  const isUnlikely = ({ name }: Column) => offer.unlikely.includes(name)
  const rules: ((column: Column) => boolean)[] = [
    (column) => isText(column) && !takesText,
    (column) => isText(column) || isUnlikely(column),
    isUnlikely,
    // In a short file, free text cannot be told from a category.
    (column) => !takesText && specs.every(({ kind }) => kind === 'number') && hasLevels(column),
    (column) =>
      specs.length > 0 && specs.every(({ kind }) => kind === 'text' || kind === 'any') && !isText(column),
  ]
  const choices = [() => false, ...rules].map((passes) => ({
    columns: all.filter((column) => !passes(column)),
    passed: all.filter(passes),
  }))
  if (count === null) return choices[takesText ? 0 : 2]
  return choices.find(({ columns }) => columns.length === count) ?? choices[0]
}

function wrongCount({ target }: Offer, count: number, columns: Column[]): string {
  const mend =
    columns.length < count
      ? 'use the table that the model was trained on'
      : `${target === null ? 'name the target, or ' : ''}ignore the columns that it does not read`
  const names = columns.map(({ name }) => name)
  const offered = names.length > 0 ? `${names.length} (${quotedList(names, 10)})` : 0
  return `The model takes ${countOf(count, 'column')}, but the table offers ${offered}: ${mend}, or choose a column for each input.`
}

/** Text inputs take the columns of text in their order and number inputs the rest, where the counts allow it. */
function inModelOrder(specs: InputSpec[], columns: Column[]): Column[] {
  const [texts, numbers] = [columns.filter(hasLevels), columns.filter((column) => !hasLevels(column))]
  if (texts.length !== specs.filter(({ kind }) => kind === 'text').length) return columns
  return specs.map(({ kind }) => (kind === 'text' ? texts : numbers).shift() as Column)
}

/** A column for each input: the analyst's choice, else by name, else by position. `arrange` reorders the last. */
export function matchInputs(
  specs: InputSpec[],
  offer: Offer,
  choices: NonNullable<Wrapping['inputs']>,
  keepsNames: boolean,
  arrange: (columns: Column[]) => Column[],
): Matching {
  const labels = specs.map(labelOf)
  const known = new Set(labels)
  for (const { input, column } of choices) {
    if (!known.has(input))
      throw badModel(`The model has no input ${quoted(input)}. ${suggestion(input, labels)}`)
    columnNamed(offer.table, column, `for the model's input ${quoted(input)}`)
  }
  const chosen = new Map(choices.map(({ input, column }) => [input, answered(input, column, 'choice')]))
  const byName = nameMatcher(offer, labels, keepsNames)
  let named = specs.map(({ name }) => (name === null ? null : byName(name)))
  const noneFound = named.every((match) => !match?.column && !match?.suggestions.length)
  if (noneFound && ((specs.length === 1 && !keepsNames) || labels.every((label) => placeholder.test(label))))
    named = named.map(() => null)

  const notes: string[] = []
  const taken = named.flatMap((match) => (match ? ((chosen.get(match.input) ?? match).column ?? []) : []))
  const unnamed = specs.filter((_, index) => !named[index])
  const { columns, passed } = columnsInOrder(
    { ...offer, ignored: [...offer.ignored, ...taken] },
    unnamed.length,
    unnamed,
  )
  const queue = columns.length === unnamed.length ? arrange(inModelOrder(unnamed, columns)) : []
  const miscount = wrongCount(offer, unnamed.length, columns)
  let next = 0
  const matches = named.map((match, index): InputMatch => {
    const input = labels[index]
    const column = match ? undefined : queue[next++]
    return (
      chosen.get(input) ??
      match ??
      (column ? answered(input, column.name, 'position') : asked(input, miscount))
    )
  })

  const used = new Set(matches.map(({ column }) => column))
  const spare = offer.table.columns
    .map(({ name }) => name)
    .filter((name) => !used.has(name) && name !== offer.target)
  for (const match of matches
    .filter((other, index) => named[index] === other && other.column === null)
    .slice(0, 100))
    if (match.suggestions.length === 0) match.suggestions = nearest(match.input, spare)
  if (matches.some(({ by }) => by === 'position')) {
    if (specs.length > 1)
      notes.push("The model does not name its inputs, so it is given the columns in the file's order.")
    if (passed.length > 0)
      notes.push(
        `${quotedList(passed.map(({ name }) => name))} ${passed.length === 1 ? 'was' : 'were'} passed over, which makes the count of columns fit.`,
      )
  }
  return { matches, notes }
}
