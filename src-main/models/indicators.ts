// Inputs that `pd.get_dummies` made: "plan_basic" is 1 where "plan" is "basic", and 0 elsewhere.
import type { InputMatch } from '../../src-shared/api/model.ts'
import type { InputSpec } from './runtime.ts'

const isWordCharacter = (character: string) => /[\p{L}\p{N}]/u.test(character)

/** LightGBM and exporters write "_" for a space or a sign. */
const isRenaming = (name: string, text: string) =>
  name.length === text.length &&
  name.split('').every((own, at) => own === text[at] || (own === '_' && !isWordCharacter(text[at])))

/** Finds a cell's text among the values that indicators are named after. pandas names 2 as "2.0" and TRUE as "True". */
export function indicatorFinder(values: string[]): (text: string) => number {
  const exact = new Map(values.map((value, place) => [value, place]))
  const meaningOf = (text: string) =>
    /^(true|false)$/i.test(text) ? text.toLowerCase() : Number(text || NaN)
  function find(text: string): number | undefined {
    const place =
      exact.get(text) ??
      values.findIndex((value) => isRenaming(value, text) || meaningOf(value) === meaningOf(text))
    return place < 0 ? undefined : place
  }
  return (written) => find(written) ?? find(written.trim()) ?? NaN
}

/** The value of `dummy_na`'s indicator. */
export const gapValue = 'nan'

/** Gaps to pandas, which our reader may keep as categories. */
export const pandasGaps = ['None', 'NA']

/** A model that does not know one of them met it as a gap. */
export const pandasGapsUnknownTo = (find: (text: string) => number): string[] =>
  pandasGaps.filter((text) => Number.isNaN(find(text)))

/** What follows the column's name in the input's. */
function valueIn(input: string, column: string): string | undefined {
  const hasPrefix =
    isRenaming(input.slice(0, column.length), column) && !isWordCharacter(input[column.length] ?? 'a')
  return hasPrefix ? input.slice(column.length + 1) : undefined
}

export interface Indicator {
  /** Among the model's inputs. */
  place: number
  column: string
  value: string
}

/** The rest of a longer separator, such as "__" or " = ", begins every value. */
function withoutSeparator(indicators: Indicator[]): Indicator[] {
  const leadOf = ({ value }: Indicator) => /^[_=: ]*(?=.)/.exec(value)?.[0].length ?? 0
  const readings = [...Map.groupBy(indicators, ({ place }) => place).values()]
  const lead = readings.reduce((least, own) => Math.min(least, Math.max(...own.map(leadOf))), Infinity)
  return indicators.flatMap((own) => (leadOf(own) < lead ? [] : { ...own, value: own.value.slice(lead) }))
}

/** Every way to read an input as a value of a column: of the one that was chosen for it, or else of an unread one. */
export function possibleIndicators(
  specs: InputSpec[],
  matches: InputMatch[],
  columns: string[],
): Indicator[] {
  // "plan_?" differs from "plan" only in punctuation.
  const isOpen = ({ input, column, by }: InputMatch) =>
    column === null || (by === 'similar-name' && Boolean(valueIn(input, column)))
  const read = new Set(
    matches.filter((match) => match.by !== 'choice' && !isOpen(match)).map(({ column }) => column),
  )
  const unread = columns.filter((column) => !read.has(column))
  const possible = matches.flatMap(({ input, column: chosen, by }, place): Indicator[] => {
    const { name, kind, isMeasure } = specs[place]
    if (name === null || kind === 'text' || kind === 'category') return []
    if (chosen === null || isOpen(matches[place]))
      return (isMeasure ? [] : unread).flatMap((column) => {
        const value = valueIn(input, column)
        return value === undefined ? [] : { place, column, value }
      })
    // The analyst may have given `get_dummies` a prefix of their own.
    const value = valueIn(input, chosen) ?? /[_=.](.*)/.exec(input)?.[1]
    return by === 'choice' && value !== undefined ? [{ place, column: chosen, value }] : []
  })
  return withoutSeparator(possible)
}

/** A lone number says nothing for "age_years" as a value of "age". */
const mayAllBeZero = (family: Indicator[], [only, ...others]: string[]) =>
  others.length === 0 &&
  (Number.isNaN(Number(only)) || family.some(({ value }) => Number.isFinite(Number(value))))

/**
 * Those that the table bears out, one for each input. A short file lacks most values, so it is enough that the column
 * holds one of those named after it, or only the one that `drop_first` left without an input.
 */
export function borneOut(possible: Indicator[], textsOf: (column: string) => string[]): Indicator[] {
  const ranked = [...Map.groupBy(possible, ({ column }) => column)].flatMap(([column, family]) => {
    const texts = textsOf(column)
    const held = new Set(texts.map(indicatorFinder(family.map(({ value }) => value))))
    held.delete(NaN)
    if (held.size === 0 && !mayAllBeZero(family, texts)) return []
    return family.map((indicator, at) => ({ indicator, isHeld: Number(held.has(at)) }))
  })
  // Of "plan" and "plan_type", the input "plan_type_a" goes to the one that holds its value, or else to the longer name.
  ranked.sort((a, b) => a.isHeld - b.isHeld || a.indicator.column.length - b.indicator.column.length)
  return [...new Map(ranked.map(({ indicator }) => [indicator.place, indicator])).values()]
}
