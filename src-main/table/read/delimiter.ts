import Papa from 'papaparse'
import { badRequest } from '../../../src-shared/errors.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { quoted } from '../wording.ts'
import { isBlank } from './grid.ts'
import { isNumber, isValue } from './cells.ts'

/** Stands for any run of spaces and tabs. */
const spaces = ' '

const spelledOut = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', spaces],
  ['comma', ','],
  ['semicolon', ';'],
])

export function chosenDelimiter(choice: string): string {
  const delimiter = spelledOut.get(choice.toLowerCase()) ?? choice
  if (delimiter === '' || /["\r\n\uFEFF]/.test(delimiter))
    throw badRequest(
      message`${quoted(choice)} cannot separate columns.[ Give ${remedy('choose-delimiter')} a character such as ";", or tab or space.]`,
    )
  return delimiter
}

/** Removes the padding that the parser cannot take: runs of spaces as a delimiter, and spaces before a quote. */
export function unpadded(text: string, delimiter: string): string {
  if (delimiter === spaces)
    return text.replace(/(?<!\S)"[^"\n]*(?:""[^"\n]*)*"?|(^[ \t]+)|([ \t]+)/gm, (match, indent, gap) =>
      indent ? '' : gap ? spaces : match,
    )
  if (!text.includes(' "')) return text
  const start = `(?<=^|${RegExp.escape(delimiter)})`
  return text.replace(new RegExp(`${start} *("[^"]*(?:""[^"]*)*"?)`, 'gm'), '$1')
}

/** A cell such as `"Fine" she said` comes from a program that does not quote. This quotes it, marks and all. */
export function requoted(text: string, delimiter: string): string {
  const edge = RegExp.escape(delimiter)
  const inside = `(?:(?!${edge})[^\\n])`
  const proper = `"[^"]*(?:""[^"]*)*"(?= *(?:${edge}|$))`
  const literal = `"(?:(?!")${inside})*"${inside}+`
  return text.replace(new RegExp(`(?<=^|${edge})(?:${proper}|(${literal}))`, 'gm'), (match, cell?: string) =>
    cell && !cell.includes('\\"') && cell.split('"').length % 2 === 1
      ? `"${cell.replaceAll('"', '""')}"`
      : match,
  )
}

const firstRows = (sample: string, delimiter: string) =>
  Papa.parse<string[]>(unpadded(sample, delimiter), { delimiter, newline: '\n', preview: 200 })

/** How well a delimiter fits: the share of rows that have the commonest number of cells, if that is over one. */
function fitOf(sample: string, delimiter: string): { share: number; rows: string[][] } {
  const parsed = firstRows(sample, delimiter)
  const filled = parsed.data.filter((row) => !row.every(isBlank) && !row[0].startsWith('#'))
  const widthOf = (row: string[]) => (delimiter === spaces ? row.filter(Boolean) : row).length
  const [rows = []] = [...Map.groupBy(filled, widthOf)]
    .filter(([width]) => width > 1)
    .map(([, alike]) => alike)
    .sort((a, b) => b.length - a.length)
  const split = filled.filter((row) => row.length > 1).length
  // A title has one cell under any delimiter, so it counts for little. Rows cut short still count for something.
  const share = (rows.length + (split - rows.length) / 2) / (split + (filled.length - split) / 2 || 1)
  return { share: parsed.errors.some(({ code }) => code === 'InvalidQuotes') ? share * 0.9 : share, rows }
}

/** Notes and scripts have lines of sentences or statements, no column of values, and no steady number of cells. */
export function isRunningText(sample: string, delimiter: string): boolean {
  const { data } = firstRows(sample, delimiter)
  const lines = data.filter((row) => !row.every(isBlank))
  // Titles and comments may fill the top of a table.
  const lower = lines.slice(Math.max(0, Math.min(lines.length >> 1, lines.length - 6)))
  const [commonest = []] = [...Map.groupBy(lower, ({ length }) => length).values()].sort(
    (a, b) => b.length - a.length,
  )
  const shareOf = (test: (row: string[]) => boolean) => lower.filter(test).length / lower.length
  const isWordy = (cell: string) => /\S\s+\S+\s+\S|[=(){}]/.test(cell)
  const [names = []] = lines
  if (lower.length < 2 || commonest[0].some((_, at) => shareOf((row) => isValue(row[at] ?? '')) >= 0.5))
    return false
  if (shareOf((row) => row.some(isWordy)) < 1 / 3) return false
  const areSentences = delimiter === ',' && shareOf((row) => /^(?:[^,]|, )*[.!?:]$/.test(row.join())) > 0.5
  const isSteady = commonest[0].length > 1 && commonest.length >= 0.8 * lower.length
  const fitsNames =
    names.length > 1 && !names.some(isWordy) && lines.every(({ length }) => length <= names.length)
  const repeatsALabel = new Set(lower.map(([first]) => first)).size <= lower.length / 2
  return !(isSteady || fitsNames) || (areSentences && !repeatsALabel)
}

/** Of equal fits the rarer character wins: commas also turn up in numbers and sentences, and tabs do not. */
export function detectDelimiter(sample: string): string {
  const fits = ['\t', ';', '|', ','].map((delimiter) => ({ delimiter, ...fitOf(sample, delimiter) }))
  const best = fits.reduce((leader, fit) => (fit.share > leader.share ? fit : leader))
  const bySpaces = fitOf(sample, spaces)
  const numbersIn = (rows: string[][]) => rows.flat().filter(isNumber).length
  const spacesFit = bySpaces.share > 0.8 && numbersIn(bySpaces.rows) >= bySpaces.rows.length - 1
  if (best.share < 0.5) return spacesFit ? spaces : best.share > 0.2 ? best.delimiter : ','
  // Columns lined up with spaces may hold a tab or decimal commas too. Then only spaces free their numbers.
  const holdsSeveral = (cell: string) =>
    /\S\s+\S/.test(cell) && !isNumber(cell) && cell.trim().split(/\s+/).every(isNumber)
  const packed = best.rows.filter((row) => row.some(holdsSeveral)).length > best.rows.length / 2
  return spacesFit && packed ? spaces : best.delimiter
}
