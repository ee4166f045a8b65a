import Papa from 'papaparse'
import { badFile, tooLarge } from '../../../src-shared/errors.ts'
import { formatCount } from '../../../src-shared/format.ts'
import type { Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { unguarded } from '../formula-guard.ts'
import { quoted } from '../wording.ts'
import { chosenDelimiter, detectDelimiter, requoted, unpadded } from './delimiter.ts'
import type { Batch, Grid, SourceFile } from './grid.ts'
import { checkSize, limits } from './limits.ts'
import { textChunks } from './text.ts'

const separatorLine = /^"?sep=(.)"?[^\w\n]*\n/i

function countNewlines(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

const overlongRow = (file: SourceFile, line: number) =>
  badFile(
    `The row at line ${line} of ${file.name} runs on for over ${formatCount(limits.charactersPerRow)} ` +
      `characters. Look there for a quotation mark that is never closed.`,
  )

/** Whole lines at a time, each ending in \n whatever the file has. */
async function* lineChunks(file: SourceFile, encoding: string): AsyncGenerator<string> {
  let rest = ''
  let afterReturn = false
  for await (const chunk of textChunks(file, encoding)) {
    const text = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).replace(/\r\n?/g, '\n')
    afterReturn = chunk.endsWith('\r')
    const end = text.lastIndexOf('\n') + 1
    if (end > 0) yield rest + text.slice(0, end)
    rest = end > 0 ? text.slice(end) : rest + text
    if (rest.length > limits.charactersPerRow)
      throw tooLarge(
        `${file.name} has a line of over ${formatCount(limits.charactersPerRow)} characters, which is more than Winnow reads. Check that it is a table.`,
      )
  }
  if (rest) yield `${rest}\n`
}

async function* parse(file: SourceFile, encoding: string, delimiter: string): AsyncGenerator<Batch> {
  const cut = (text: string): Papa.ParseResult<string[]> =>
    new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, true)
  let line = 1
  let rest = ''
  for await (const chunk of lineChunks(file, encoding)) {
    let text = unpadded(rest + (line === 1 ? chunk.replace(separatorLine, '\n') : chunk), delimiter)
    let parsed = cut(text)
    if (parsed.errors.length > 0) parsed = cut((text = requoted(text, delimiter)))
    const { data: rows, errors, meta } = parsed
    const quotes = text.includes('"')
    const lines = rows.map((row) => {
      const start = line++
      if (quotes) for (const cell of row) line += countNewlines(cell)
      return start
    })
    if (errors.length > 0)
      throw badFile(
        `Line ${lines[errors[0].row ?? -1] ?? line} of ${file.name} has a quoted cell that is not closed where it ends. ` +
          `Close it, and write a quotation mark inside it twice ("").`,
      )
    rest = text.slice(meta.cursor)
    if (rest.length > limits.charactersPerRow) throw overlongRow(file, line)
    // Empty lines count too, though at a discount, or a file of nothing else would be read to its end.
    checkSize(file.name, line / 3, 1)
    yield { rows, lines }
  }
  if (rest)
    throw badFile(
      `Line ${line} of ${file.name} opens a quotation mark that is never closed. Close or remove it.`,
    )
}

/** Winnow writes one exactly where it guards against formulas. */
const hasByteOrderMark = ({ bytes }: SourceFile) =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf

async function* withoutGuards(batches: AsyncIterable<Batch>, notes: Message[]): AsyncGenerator<Batch> {
  for await (const batch of batches) {
    for (const row of batch.rows as string[][])
      row.forEach((cell, at) => {
        row[at] = unguarded(cell)
        if (row[at] !== cell)
          notes[0] ??= `Cells such as ${quoted(cell)} are read without the leading ' that keeps a spreadsheet from running them.`
      })
    yield batch
  }
}

async function firstLines(file: SourceFile, encoding: string, count: number): Promise<string> {
  let sample = ''
  for await (const chunk of lineChunks(file, encoding)) {
    sample += chunk
    if (countNewlines(sample) > count || sample.length > 1_000_000) break
  }
  return sample
}

export async function openDelimited(file: SourceFile, reading: Reading): Promise<Grid> {
  const { encoding = 'utf-8', skipRows = 0 } = reading
  const sample = await firstLines(file, encoding, skipRows + 50)
  if (/^\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*[[{]|<[?!]?(?:xml|doctype|html|table)|%PDF)/i.test(sample))
    throw badFile(
      `${file.name} holds JSON, HTML, XML or PDF, which Winnow does not read. Save it as CSV, Excel or Parquet.`,
    )
  const delimiter = chosenDelimiter(
    reading.delimiter ??
      separatorLine.exec(sample)?.[1] ??
      detectDelimiter(sample.split('\n').slice(skipRows).join('\n')),
  )
  const notes: Message[] = []
  const batches = () => parse(file, encoding, delimiter)
  return {
    format: 'text',
    batches: hasByteOrderMark(file) ? () => withoutGuards(batches(), notes) : batches,
    reading: { encoding, delimiter },
    notes,
  }
}
