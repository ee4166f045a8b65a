import { fingerprint } from '../../compute/fingerprint.ts'
import type { Column } from '../../table/table.ts'
import { textAt, wordsOf, type Word } from '../words.ts'
import type { Masker } from './masker.ts'

/** Each dropped word takes the space before it along, so that no model sees a hole where it stood. */
function without(text: string, dropped: Word[]): string {
  let kept = ''
  let from = 0
  for (const { start, text: word } of dropped) {
    kept += text.slice(from, start).replace(/ $/, '')
    from = start + word.length
  }
  kept += text.slice(from)
  return text.startsWith(' ') ? kept : kept.replace(/^ /, '')
}

export function wordMasker(column: Column): Masker {
  let last = { row: -1, words: [] as Word[] }
  const wordsAt = (row: number) =>
    (last = row === last.row ? last : { row, words: wordsOf(textAt(column, row)) }).words
  return {
    fingerprint: fingerprint('words', column.name),
    draws: 1,
    valuesPerRow: 1000,
    featureCount: (row) => wordsAt(row).length,
    changes: () => true,
    build(variants) {
      const texts = variants.map(({ row, masked }) =>
        without(
          textAt(column, row),
          masked.toSorted((a, b) => a - b).map((word) => wordsAt(row)[word]),
        ),
      )
      const levels = [...new Set(texts)]
      const codeOf = new Map(levels.map((text, code) => [text, code]))
      const codes = Int32Array.from(texts, (text) => codeOf.get(text) as number)
      return [{ kind: 'text', name: column.name, levels, codes }]
    },
  }
}
