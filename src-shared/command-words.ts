import { badRequest } from './errors.ts'

/** Splits at spaces outside quotes. Nothing is expanded, and a backslash is itself, as in a Windows path. */
export function splitWords(line: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g
  if (line.replace(word, '').trim() !== '')
    throw badRequest('The command has a quotation mark that is never closed: add its partner.')
  return (line.match(word) ?? []).map((found) => found.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

/** The line that `splitWords` turns back into these words. */
export const joinWords = (words: readonly string[]): string =>
  words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)).join(' ')
