import { countOf } from '../../../src-shared/format.ts'
import type { Message } from '../../../src-shared/message.ts'
import { listed, quoted, quotedList } from '../wording.ts'

export const standInName = (column: number): string => `column${column + 1}`

export const tidyName = (written: string): string =>
  written
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize()

function spellingsOf(names: string[], written: string[], notes: Message[]): Map<string, string> {
  const untidy = [...names.keys()].filter((at) => ![written[at], ''].includes(tidyName(written[at])))
  if (untidy.length > 0)
    notes.push(
      `Tidied the spaces, line breaks or invisible characters in ${countOf(untidy.length, 'name')}: ${quotedList(untidy.map((at) => names[at]))}. Exported rows, code and models keep the file's own spelling.`,
    )
  const uses = Map.groupBy(written, (name) => name)
  return new Map(
    untidy.filter((at) => uses.get(written[at])?.length === 1).map((at) => [names[at], written[at]]),
  )
}

export function uniqueNames(written: string[], notes: Message[]) {
  const tidy = written.map(tidyName)
  const reserved = new Set(tidy)
  const taken = new Set<string>()
  const renamed: string[] = []
  const names = tidy.map((name, column) => {
    const stem = name || standInName(column)
    let unique = stem
    for (let copy = 2; taken.has(unique) || (unique !== name && reserved.has(unique)); copy++)
      unique = `${stem}_${copy}`
    taken.add(unique)
    if (name && unique !== name) renamed.push(`${quoted(name)} (now ${quoted(unique)})`)
    return unique
  })
  if (renamed.length > 0) notes.push(`Repeated column names were numbered: ${listed(renamed)}.`)
  return { names, spellings: spellingsOf(names, written, notes) }
}
