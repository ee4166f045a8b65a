import Table from 'cli-table3'
import { Option } from 'commander'
import { shareDone, type Job } from '../../../src-shared/api/events.ts'
import { formatDuration } from '../../../src-shared/format.ts'
import { messageSchema, type Message } from '../../../src-shared/message.ts'
import type { TextTable } from '../../../src-shared/present/tables.ts'
import { withFlags } from './remedy-flags.ts'

export const verbatimOption = () =>
  new Option('--verbatim', "a CSV file for programs: no ' before text that a spreadsheet would run")

/** Text from a file must not reach the terminal as an escape sequence. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd')

const clearProgress = () => process.stderr.isTTY && process.stderr.write('\r\u001b[K')

function printAside(label: string, text: Message): void {
  clearProgress()
  process.stderr.write(`${label}: ${printable(withFlags(text))}\n`)
}

export const printNote = (text: Message): void => printAside('note', text)
export const printError = (text: Message): void => printAside('error', text)

/** For a doubt that must stay with the result when standard error does not. */
export const warningLine = (text: Message): string => `Warning: ${withFlags(text)}`

const wordingMessages = (_: string, value: unknown) =>
  (value as { clauses?: unknown } | null)?.clauses && messageSchema.safeParse(value).success
    ? withFlags(value as Message)
    : value

/** One JSON document with `--json`, and otherwise the readable form. */
export function printResult(options: { json?: boolean }, json: unknown, readable: () => string): void {
  clearProgress()
  process.stdout.write(`${options.json ? JSON.stringify(json, wordingMessages) : printable(readable())}\n`)
}

const borders =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'

/** Columns of figures are aligned to the right. */
export function formatTable(head: string[], rows: (string | number)[][]): string {
  const isFigure = (cell: string | number) => /^([-−+]?\.?\d|[–-]?$)/.test(String(cell))
  const table = new Table({
    head: head.map(printable),
    colAligns: head.map((_, column) => (rows.every((row) => isFigure(row[column] ?? '')) ? 'right' : 'left')),
    chars: { ...Object.fromEntries(borders.split(' ').map((border) => [border, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  })
  for (const row of rows) table.push(row.map((cell) => printable(String(cell))))
  return table.toString().replace(/ +$/gm, '')
}

/** The table, or nothing where it has no rows. */
export const drawn = ({ headings, rows }: TextTable): string[] =>
  rows.length > 0 ? [formatTable(headings, rows)] : []

const logEveryMs = 10_000
let loggedAt = performance.now()

/** One line that is rewritten on a terminal, and a line now and then in a log. */
export function printProgress({
  state,
  title,
  progress,
  secondsLeft,
}: Pick<Job, 'state' | 'title' | 'progress' | 'secondsLeft'>): void {
  if (state !== 'running' || !progress) return void clearProgress()
  const timeLeft = secondsLeft === null ? '' : `, ${formatDuration(secondsLeft)} left`
  const line = printable(`${title}: ${progress.stage}, ${Math.floor(100 * shareDone(progress))}%${timeLeft}`)
  if (process.stderr.isTTY) {
    clearProgress()
    process.stderr.write(line.slice(0, process.stderr.columns - 1))
  } else if (performance.now() - loggedAt > logEveryMs) {
    loggedAt = performance.now()
    process.stderr.write(`${line}\n`)
  }
}
