export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`
export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`

export const indented = (text: string): string => `  ${text}`

/** Lines are kept apart, since a name or a level may hold a line break that indenting must not touch. */
export type Lines = string[]

export const caseOf = (
  branches: [test: string, value: string | number][],
  otherwise: string | number,
): Lines =>
  branches.length === 0
    ? [String(otherwise)]
    : [
        'CASE',
        ...branches.map(([test, value]) => `  WHEN ${test} THEN ${value}`),
        `  ELSE ${otherwise}`,
        'END',
      ]

/** SQLite refuses an expression that is more than 1,000 deep. */
const longestSum = 200

export function sumOf(terms: Lines[]): Lines {
  const halves = [terms.slice(0, terms.length >> 1), terms.slice(terms.length >> 1)]
  const parts = terms.length > longestSum ? halves.map((half) => ['(', ...sumOf(half), ')']) : terms
  return parts.flatMap((lines, at) => (at === 0 ? lines : lines.with(0, `+ ${lines[0]}`)))
}

/** For a SELECT. */
export const listOf = (items: Lines[]): Lines =>
  items.flatMap((lines, at) => (at === items.length - 1 ? lines : lines.with(-1, `${lines.at(-1)},`)))
