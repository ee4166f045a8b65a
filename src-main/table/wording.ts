import { closest, distance } from 'fastest-levenshtein'
import { countOf, formatCount } from '../../src-shared/format.ts'

const longestQuote = 60

export const quoted = (text: string): string =>
  `"${(text.length > longestQuote ? `${text.slice(0, longestQuote)}…` : text).replace(/\p{Cc}/gu, ' ')}"`

/** "a, b and c", or the first few and how many more there are. */
export function listed(items: readonly string[], most = 6, total = items.length): string {
  const shown = items.slice(0, most)
  if (total > shown.length) shown.push(`${formatCount(total - shown.length)} more`)
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`
}

export const quotedList = (names: readonly string[], most = 6): string =>
  listed(names.slice(0, most).map(quoted), most, names.length)

/** As `quotedList`, with their number where some go unnamed. */
export const quotedColumns = (names: readonly string[]): string =>
  names.length > 6 ? `${countOf(names.length, 'column')} (${quotedList(names)})` : quotedList(names)

/** The sentence that follows "there is no such thing": the nearest choice, or else the choices. */
export function suggestion(wanted: string, choices: readonly string[]): string {
  const lowered = choices.map((choice) => choice.toLowerCase())
  const nearest = closest(wanted.toLowerCase(), lowered) ?? ''
  return nearest && distance(wanted.toLowerCase(), nearest) <= Math.min(3, wanted.length / 2)
    ? `Did you mean ${quoted(choices[lowered.indexOf(nearest)])}?`
    : `Choose from ${quotedList(choices, 12)}.`
}

/** "rows 3 and 8", counted from 0, as the table is shown. */
export const namedRows = (rows: ArrayLike<number>): string =>
  `${rows.length === 1 ? 'row' : 'rows'} ${listed(
    Array.from({ length: Math.min(rows.length, 6) }, (_, at) => String(rows[at])),
    6,
    rows.length,
  )}`
