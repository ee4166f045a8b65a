import Papa from 'papaparse'
import { badFile, tooLarge } from '../../../src-shared/errors.ts'
import { formatCount } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { unguarded } from '../formula-guard.ts'
import { quoted } from '../wording.ts'
import { chosenDelimiter, detectDelimiter, isRunningText, requoted, unpadded } from './delimiter.ts'
import type { Batch, Grid } from './grid.ts'
import { checkSize, limits } from './limits.ts'
import { strayQuoteNotes, withSwallowedRows } from './stray-quotes.ts'
import { markedEncoding, textChunks, type TextFile } from './text.ts'

const separatorLine = /^"?sep=(.)"?[^\w\n]*\n/i

function countNewlines(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

const overlongRow = (file: TextFile, line: number) =>
  badFile(
    `The row at line ${line} of ${file.name} runs on for over ${formatCount(limits.charactersPerRow)} ` +
      `characters. Look there for a quotation mark that is never closed.`,
  )

/** Whole lines at a time, each ending in \n whatever the file has. */
async function* lineChunks(file: TextFile, encoding: string): AsyncGenerator<string> {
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

/** `strayQuotes` gathers the lines of such marks. Without it, every quoted cell stands. */
async function* parse(
  file: TextFile,
  encoding: string,
  delimiter: string,
  strayQuotes: Set<string> | null,
): AsyncGenerator<Batch> {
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
    yield quotes && strayQuotes
      ? withSwallowedRows({ rows, lines }, text, delimiter, strayQuotes)
      : { rows, lines }
  }
  if (rest)
    throw badFile(
      `Line ${line} of ${file.name} opens a quotation mark that is never closed. Close or remove it.`,
    )
}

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

async function firstLines(file: TextFile, encoding: string, count: number): Promise<string> {
  let sample = ''
  for await (const chunk of lineChunks(file, encoding)) {
    sample += chunk
    if (countNewlines(sample) > count || sample.length > 1_000_000) break
  }
  return sample
}

export async function openDelimited(file: TextFile, reading: Reading): Promise<Grid> {
  const marked = await markedEncoding(file)
  const encoding = marked ?? reading.encoding ?? 'utf-8'
  const sample = await firstLines(file, encoding, (reading.skipRows ?? 0) + 50)
  if (/^\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*[[{]|<[?!]?(?:xml|doctype|html|table))/i.test(sample))
    throw badFile(
      `${file.name} holds ${sample.trimStart().startsWith('<') ? 'HTML or XML' : 'JSON'}, which Winnow does not read. Save it as CSV, Excel or Parquet.`,
    )
  const lines = sample.split('\n').slice(reading.skipRows).join('\n')
  const named = reading.delimiter ?? separatorLine.exec(sample)?.[1]
  const delimiter = chosenDelimiter(named ?? detectDelimiter(lines))
  // One column of texts, under a name, is what a model of texts is given.
  const isNamedColumn = /\.csv$/i.test(file.name) && /^\w+\n(?!\n)/.test(lines)
  if (named === undefined && !file.anyLines && !isNamedColumn && isRunningText(lines, delimiter))
    throw badFile(
      message`${file.name} is no table: it holds running text, such as notes or a script, whose lines do not fall into columns. Choose a CSV, Excel or Parquet file[, or set ${remedy('choose-delimiter')} if it is a table after all].`,
    )
  const guardNotes: Message[] = []
  const strayQuotes = new Set<string>()
  const batches = () => parse(file, encoding, delimiter, reading.asWritten ? null : strayQuotes)
  return {
    format: 'text',
    // Winnow writes this byte-order mark exactly where it guards against formulas.
    batches: marked === 'utf-8' && !reading.asWritten ? () => withoutGuards(batches(), guardNotes) : batches,
    reading: { encoding, delimiter },
    get notes() {
      return [...guardNotes, ...strayQuoteNotes([...strayQuotes])]
    },
  }
}
