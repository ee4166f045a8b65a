import type { CellObject, WorkBook, WorkSheet } from '@e965/xlsx'
import { millisecondsPerDay, sheetDayOf1970 } from '../../../../src-shared/days.ts'
import { badFile, messageOf } from '../../../../src-shared/errors.ts'
import { message, remedy } from '../../../../src-shared/message.ts'
import { highest, range } from '../../../compute/statistics.ts'
import { defineTask } from '../../../compute/worker-task.ts'
import { dateText } from '../../columns.ts'
import { quoted, quotedList, suggestion } from '../../wording.ts'
import { clockText } from '../clock.ts'
import { isBlank, type Cell, type SourceFile, type Span } from '../grid.ts'
import { checkSize } from '../limits.ts'
import { pack } from './packed.ts'
import { sheetsWithData } from './sheet-choice.ts'
import { workbookParts } from './workbook-archive.ts'

type Library = typeof import('@e965/xlsx')
type CellReader = (cell: CellObject | undefined) => Cell

/** A sheet stores dates, times and durations as days, and only their format tells them from numbers. */
function cellReader({ SSF }: Library, { Workbook }: WorkBook): CellReader {
  const daysUntil1970 = Workbook?.WBProps?.date1904 ? 24_107 : sheetDayOf1970
  const kinds = new Map<string, 'number' | 'date' | 'time' | 'duration'>()
  function kindOf(format: string) {
    if (!SSF.is_date(format)) return 'number'
    if (/\[[hms]+\]/i.test(format)) return 'duration'
    return /^[^dy]*[hs][^dy]*$/i.test(format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, '')) ? 'time' : 'date'
  }
  return (cell) => {
    if (cell?.t === 'e') return '#N/A'
    const value = cell?.v
    if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE'
    if (typeof value !== 'number') return String(value ?? '')
    if (!Number.isFinite(value)) return ''
    const format = String(cell?.z ?? 'General')
    if (!kinds.has(format)) kinds.set(format, kindOf(format))
    const kind = kinds.get(format)
    if (kind === 'number' || Math.abs(value) > 3e6) {
      const isPadded = /^00+$/.test(format) && Number.isInteger(value) && value >= 0
      return isPadded ? String(value).padStart(format.length, '0') : value
    }
    // A format may show only the time of a whole date.
    if (kind === 'duration' || Math.abs(value) < (kind === 'time' ? 366 : 1))
      return clockText(Math.round(value * millisecondsPerDay))
    // Excel counts a 29 February 1900, which never was.
    const days = value - daysUntil1970 + (value < 60 && daysUntil1970 === sheetDayOf1970 ? 1 : 0)
    return dateText(Math.round(days * 86_400) * 1000)
  }
}

const dataOf = (sheet: WorkSheet | undefined): (CellObject[] | undefined)[] => sheet?.['!data'] ?? []

/** Formatting alone can stretch a sheet to its last row and column, so only cells with something in them count. */
const widthsOf = (sheet: WorkSheet | undefined, cellOf: CellReader): number[] =>
  Array.from(dataOf(sheet), (row = []) => row.findLastIndex((cell) => !isBlank(cellOf(cell))) + 1)

const spansOf = (sheet: WorkSheet | undefined): Span[] =>
  (sheet?.['!merges'] ?? [])
    .filter(({ s, e }) => s.c < e.c)
    .map(({ s, e }) => ({ line: s.r + 1, first: s.c, last: e.c }))

/** A label that is merged down a column, as pandas writes an index, belongs to each of its rows. */
function fillMerged(sheet: WorkSheet | undefined, rows: number): void {
  const data = dataOf(sheet)
  for (const { s: first, e: last } of sheet?.['!merges'] ?? []) {
    const cell = data[first.r]?.[first.c]
    if (!cell || first.c !== last.c) continue
    for (let row = first.r + 1; row <= last.r && row < rows; row++) {
      const cells = data[row]
      if (cells) cells[first.c] = cell
    }
  }
}

async function parse(library: Library, file: SourceFile, isZipped: boolean): Promise<WorkBook> {
  const { read, CFB, parse_zip } = library as Library & { parse_zip(zip: unknown, options: object): WorkBook }
  // With `cellDates`, SheetJS gives up on a sheet that has a built-in currency format.
  const options = {
    cellNF: true,
    cellText: false,
    cellHTML: false,
    cellFormula: false,
    dense: true,
    UTC: true,
  }
  try {
    if (!isZipped) return read(Buffer.from(file.bytes), { ...options, type: 'buffer' })
    const zip = CFB.utils.cfb_new()
    for (const [path, contents] of await workbookParts(file))
      CFB.utils.cfb_add(zip, path, contents, { unsafe: true })
    return parse_zip(zip, options)
  } catch (cause) {
    if (!/password/i.test(messageOf(cause))) throw cause
    throw badFile(`${file.name} is protected by a password. Save a copy without one.`)
  }
}

/** The wanted sheet, or else the first visible one that holds data. `cells` is null if that sheet is damaged. */
export const decodeWorkbook = defineTask(
  'table.decodeWorkbook',
  async (file: SourceFile, { wanted, isZipped }: { wanted: string | undefined; isZipped: boolean }) => {
    const library = await import('@e965/xlsx')
    const book = await parse(library, file, isZipped)
    const { SheetNames: sheets, Sheets, Workbook } = book
    if (sheets.length === 0) throw new Error('The workbook has no sheet.')
    if (wanted !== undefined && !sheets.includes(wanted))
      throw badFile(`${file.name} has no sheet ${quoted(wanted)}. ${suggestion(wanted, sheets)}`)
    const cellOf = cellReader(library, book)
    const visible = sheets.filter((_, at) => !Workbook?.Sheets?.[at]?.Hidden)
    const topOf = (name: string) => ({
      name,
      rows: dataOf(Sheets[name])
        .filter(Boolean)
        .slice(0, 1000)
        .map((row = []) => Array.from(row, cellOf)),
    })
    const [likeliest = sheets[0], ...others] =
      wanted === undefined ? sheetsWithData(visible.map(topOf)) : [wanted]
    // An earlier sheet that cannot be read may be the one that is meant.
    const damaged = visible.slice(0, visible.indexOf(likeliest) + 1).find((name) => !Sheets[name])
    const sheet = wanted ?? damaged ?? likeliest
    const notes =
      others.length > 0
        ? [
            message`Read the sheet ${quoted(sheet)}. There is data in ${quotedList(others)} too[ (${remedy('choose-sheet')} picks one)].`,
          ]
        : []

    const data = dataOf(Sheets[sheet])
    const widths = widthsOf(Sheets[sheet], cellOf)
    const rows = widths.findLastIndex((width) => width > 0) + 1
    const width = highest([0, ...widths])
    checkSize(file.name, rows, width)
    fillMerged(Sheets[sheet], rows)
    const columns = range(width).map((column) => pack(rows, (row) => cellOf(data[row]?.[column])))
    return {
      cells: Sheets[sheet] ? { columns, rows } : null,
      sheet,
      sheets,
      merged: spansOf(Sheets[sheet]),
      notes,
    }
  },
)
