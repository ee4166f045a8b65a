// A model was fitted to cells that were read and repaired. Its export is given them as they were saved.
import type { Repair } from '../../src-shared/repairs.ts'
import { levelFinder } from '../table/features.ts'
import { readDate } from '../table/read/dates.ts'
import { truthWords } from '../table/read/marks.ts'
import { readNumber } from '../table/read/numbers.ts'
import type { StoredModel } from './stored-model.ts'

/** A number, or a date's milliseconds, that passes one of these is a gap. */
export interface GapTest {
  comparison: '=' | '<' | '>'
  value: number
}

function gapTestsOf(repair: Repair, isDate: boolean): GapTest[] {
  if (repair.kind === 'missing-codes')
    return repair.codes.map((code) => ({
      comparison: '=',
      value: isDate ? (readDate(code.trim())?.dmy ?? NaN) : readNumber(code, '.'),
    }))
  if (repair.kind !== 'valid-range') return []
  return [
    ...(repair.min === null ? [] : [{ comparison: '<' as const, value: repair.min }]),
    ...(repair.max === null ? [] : [{ comparison: '>' as const, value: repair.max }]),
  ]
}

const textsNamedBy = (repair: Repair): string[] =>
  (repair.kind === 'merge-classes'
    ? repair.classes
    : repair.kind === 'missing-codes'
      ? repair.codes
      : []
  ).map((text) => text.trim())

/** What a category's repairs turn a text into; null is a gap. A text that is not `known` may be a number's other spelling. */
function repairedText(text: string, repairs: Repair[], known: Set<string>): string | null {
  return repairs.reduce<string | null>((now, repair) => {
    if (now === null) return null
    const named = textsNamedBy(repair)
    const isNamed = named.some((own) => own === now || (!known.has(now) && Number(own) === Number(now)))
    return !isNamed ? now : repair.kind === 'merge-classes' ? repair.into : null
  }, text)
}

/** How programs write a level that is a number: a database drops its leading zeros, and pandas gives it decimals. */
function numberSpellings(level: string): string[] {
  const value = Number(level)
  const spellings = [String(value), value.toFixed(1), value.toFixed(2)]
  return spellings.filter((text) => Number(text) === value)
}

const flagSpellings = truthWords.flatMap((word) => [
  word,
  word[0].toUpperCase() + word.slice(1),
  word.toUpperCase(),
])

/** An export cannot parse a text, so it lists those that stand for a level, each with that level's index. */
function codesOf(levels: string[], repairs: Repair[]): Map<string, number> {
  const levelOf = levelFinder(levels)
  const known = new Set([...levels, ...repairs.flatMap(textsNamedBy)])
  const codes = new Map<string, number>()
  for (const text of [...known, ...[...known].flatMap(numberSpellings), ...flagSpellings]) {
    const repaired = repairedText(text, repairs, known)
    if (text === '' || repaired === null || Number.isNaN(levelOf(repaired))) continue
    codes.set(text, levelOf(repaired)).set(text.normalize('NFD'), levelOf(repaired))
  }
  return codes
}

/** How an export makes one feature from the cells of its `input`. Any text that `codes` lacks is a gap. */
export type RawFeature = { input: string } & (
  | { codes: Map<string, number>; levelCount: number }
  | { gapTests: GapTest[]; datePart: StoredModel['features'][number]['datePart'] }
)

/** `spellings` has the file's own name for a column whose name was tidied. */
export const rawFeaturesOf = (
  { features, repairs = [] }: StoredModel,
  spellings: ReadonlyMap<string, string>,
): RawFeature[] =>
  features.map(({ column, levels, datePart }) => {
    const input = spellings.get(column) ?? column
    const own = repairs.filter((repair) => repair.column === column)
    return levels
      ? { input, codes: codesOf(levels, own), levelCount: levels.length }
      : { input, datePart, gapTests: own.flatMap((repair) => gapTestsOf(repair, datePart !== null)) }
  })
