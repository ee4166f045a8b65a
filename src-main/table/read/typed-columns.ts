import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { ColumnKind } from '../../../src-shared/reading.ts'
import { sharedFloat64, sharedInt32 } from '../../compute/shared-arrays.ts'
import type { LevelColumn } from '../table.ts'
import { quoted, quotedList } from '../wording.ts'
import type { CellCollector } from './collectors.ts'
import { textOf, type Cell } from './grid.ts'
import { isGapAmong, isMissingMark, isSureMark, truthOf } from './marks.ts'

export function valuesFromCells(
  collector: CellCollector,
  rows: number,
  read: (cell: Cell) => number,
): Float64Array {
  const byCode = collector.cells.map(read)
  const values = sharedFloat64(rows)
  for (let row = 0; row < rows; row++) values[row] = byCode[collector.codes[row]]
  return values
}

/** Sentences that hardly ever repeat. */
function isFreeText(levels: string[], present: number): boolean {
  if (levels.length < Math.max(10, present / 2)) return false
  const sample = levels.slice(0, 500)
  return sample.join(' ').split(' ').length >= 4 * sample.length
}

/** By value if all are numbers, no before yes, and else by character code, which is the same on every machine. */
function inOrder(levels: string[]): string[] {
  const sorted = levels.toSorted()
  const byNumber = (rank: (level: string) => number) =>
    sorted.every((level) => Number.isFinite(rank(level))) ? sorted.sort((a, b) => rank(a) - rank(b)) : null
  return byNumber(Number) ?? byNumber((level) => Number(truthOf(level))) ?? sorted
}

/** A kind that the analyst `chose` keeps every doubtful mark as a category. */
export function levelColumn(
  name: string,
  collector: CellCollector,
  rows: number,
  chose: ColumnKind | undefined,
  notes: Message[],
): { column: LevelColumn; gaps: string[] } {
  const texts = collector.cells.map((cell) => textOf(cell).normalize())
  const counts = new Map<string, number>()
  texts.forEach((text, code) => counts.set(text, (counts.get(text) ?? 0) + collector.counts[code]))
  const written = [...counts.keys()]
  const words = written.filter((text) => !isMissingMark(text))
  const doubtful = chose ? [] : written.filter((text) => isMissingMark(text) && !isSureMark(text))
  const gaps = doubtful.filter((mark) => isGapAmong(mark, words))
  const kept = doubtful.filter((mark) => !gaps.includes(mark))
  if (gaps.length > 0)
    notes.push(
      message`In ${quoted(name)}, ${quotedList(gaps)} is read as missing[ (${remedy('set-kind', { column: name, value: 'category' })} keeps it)].`,
    )
  if (kept.length > 0)
    notes.push(
      message`In ${quoted(name)}, ${quotedList(kept)} is kept as a category[ (${remedy('mark-missing', { column: name, value: kept[0] })} makes it a gap)].`,
    )

  let levels = written.filter((text) => !isSureMark(text) && !gaps.includes(text))
  const spelledAs = new Map<string, string>()
  const answers = Map.groupBy(levels, truthOf)
  if (!chose && levels.length > 2 && answers.size === 2 && !answers.has(undefined) && !isLetterCode(levels)) {
    const merged = levels
    levels = [...answers.values()].map((spellings) => {
      const [commonest] = spellings.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0))
      for (const spelling of spellings) spelledAs.set(spelling, commonest)
      return commonest
    })
    notes.push(`In ${quoted(name)}, the spellings ${quotedList(merged)} are read as ${quotedList(levels)}.`)
  }

  const present = levels.reduce((total, level) => total + (counts.get(level) ?? 0), 0)
  const kind = chose === 'text' || (!chose && isFreeText(levels, present)) ? 'text' : 'category'
  if (kind === 'category') levels = inOrder(levels)
  const places = new Map(levels.map((level, code) => [level, code]))
  const recoded = texts.map((text) => places.get(spelledAs.get(text) ?? text) ?? -1)
  const codes = sharedInt32(rows)
  for (let row = 0; row < rows; row++) codes[row] = recoded[collector.codes[row]]
  return { column: { kind, name, codes, levels }, gaps: written.filter((text) => text && isSureMark(text)) }
}

/** F, N, T and Y together are more likely four codes than two answers. */
const isLetterCode = (levels: string[]) =>
  levels.every(({ length }) => length === 1) && new Set(levels.map((level) => level.toLowerCase())).size > 2
