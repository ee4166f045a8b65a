import { cellText } from '../table/columns.ts'
import type { Column } from '../table/table.ts'

export interface Word {
  text: string
  start: number
}

const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

/** By Unicode's word boundaries, which also part scripts that are written without spaces. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = []
  for (const { segment, index, isWordLike } of segmenter.segment(text))
    if (isWordLike) words.push({ text: segment, start: index })
  return words
}

export const textAt = (column: Column, row: number): string => cellText(column, row) ?? ''

/** What a word is known as in a vocabulary. Numbers of one length are alike: most are too rare to be learned singly. */
const termOf = (word: string): string => word.toLowerCase().replace(/\d/g, '#')

export const termsOf = (text: string): string[] => wordsOf(text).map((word) => termOf(word.text))

/** The terms that are in at least two of the texts, the commonest first. */
export function commonTerms(texts: readonly string[], most: number): string[] {
  const counts = new Map<string, number>()
  for (const text of texts)
    for (const term of new Set(termsOf(text))) counts.set(term, (counts.get(term) ?? 0) + 1)
  return [...counts]
    .filter(([, count]) => count >= 2)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([term]) => term)
}
