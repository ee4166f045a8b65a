import type { CellObject, WorkBook, WorkSheet } from '@e965/xlsx'
import { badFile, messageOf } from '../../../../src-shared/errors.ts'
import { message, remedy } from '../../../../src-shared/message.ts'
import { highest, range } from '../../../compute/statistics.ts'
import { defineTask } from '../../../compute/worker-task.ts'
import { dateText } from '../../columns.ts'
import { quoted, quotedList, suggestion } from '../../wording.ts'
import { isBlank, type Cell, type SourceFile } from '../grid.ts'
import { checkSize } from '../limits.ts'
import { pack } from './packed.ts'

/** What a zip archive's directory says that its files unpack to. */
export function unpackedSize(bytes: Uint8Array): number {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const entry = 'PK\x01\x02'
  let size = 0
  const end = buffer.lastIndexOf('PK\x05\x06')
  const directory = end >= 0 && end + 20 <= buffer.length ? buffer.readUInt32LE(end + 16) : buffer.length
  for (
    let at = buffer.indexOf(entry, directory);
    at >= 0 && at + 46 <= end;
    at = buffer.indexOf(entry, at + 46)
  )
    size += buffer.readUInt32LE(at + 24)
  return size
}

function cellOf(cell: CellObject | undefined): Cell {
  if (cell?.t === 'e') return '#N/A'
  const value = cell?.v
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) return ''
    const text = dateText(Math.round(value.getTime() / 1000) * 1000)
    // A time of day alone is stored on the day before the calendar starts.
    return /^1899-12-3[01]/.test(text) ? text.slice(11) || '00:00:00' : text
  }
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE'
  if (typeof value !== 'number') return value ?? ''
  const isPadded =
    typeof cell?.z === 'string' && /^00+$/.test(cell.z) && Number.isInteger(value) && value >= 0
  if (isPadded) return String(value).padStart(String(cell.z).length, '0')
  return Number.isFinite(value) ? value : ''
}

const dataOf = (sheet: WorkSheet | undefined): (CellObject[] | undefined)[] => sheet?.['!data'] ?? []

/** Formatting alone can stretch a sheet to its last row and column, so only cells with something in them count. */
const widthsOf = (sheet: WorkSheet | undefined): number[] =>
  Array.from(dataOf(sheet), (row = []) => row.findLastIndex((cell) => !isBlank(cellOf(cell))) + 1)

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

async function parse({ name, bytes }: SourceFile): Promise<WorkBook> {
  const { read } = await import('@e965/xlsx')
  const wanted = { cellDates: true, cellNF: true, cellText: false, cellHTML: false, cellFormula: false }
  try {
    return read(Buffer.from(bytes), { ...wanted, type: 'buffer', dense: true, UTC: true })
  } catch (cause) {
    if (!/password/i.test(messageOf(cause))) throw cause
    throw badFile(`${name} is protected by a password. Save a copy without one.`)
  }
}

/** The wanted sheet, or else the first visible one that holds a table. */
export const decodeWorkbook = defineTask(
  'table.decodeWorkbook',
  async (file: SourceFile, wanted: string | undefined) => {
    const { SheetNames: sheets, Sheets, Workbook } = await parse(file)
    if (wanted !== undefined && !sheets.includes(wanted))
      throw badFile(`${file.name} has no sheet ${quoted(wanted)}. ${suggestion(wanted, sheets)}`)
    const holdsTable = (sheet: string, at: number) =>
      !Workbook?.Sheets?.[at]?.Hidden && widthsOf(Sheets[sheet]).filter((width) => width > 1).length > 1
    const [sheet = sheets[0], ...others] = wanted === undefined ? sheets.filter(holdsTable) : [wanted]
    const notes =
      others.length > 0
        ? [
            message`Read the sheet ${quoted(sheet)}. There is data in ${quotedList(others)} too[ (${remedy('choose-sheet')} picks one)].`,
          ]
        : []

    const data = dataOf(Sheets[sheet])
    const widths = widthsOf(Sheets[sheet])
    const rows = widths.findLastIndex((width) => width > 0) + 1
    const width = highest([0, ...widths])
    checkSize(file.name, rows, width)
    fillMerged(Sheets[sheet], rows)
    const columns = range(width).map((column) => pack(rows, (row) => cellOf(data[row]?.[column])))
    return { columns, rows, sheet, sheets, notes }
  },
)
