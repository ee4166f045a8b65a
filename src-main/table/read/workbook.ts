import type { CellObject, WorkSheet } from '@e965/xlsx'
import { messageOf, WinnowError } from '../../../src-shared/errors.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { dateText } from '../columns.ts'
import { quoted, quotedList, suggestion } from '../wording.ts'
import { filledWidth, rowsPerBatch, type Batch, type Cell, type Grid, type SourceFile } from './grid.ts'
import { checkSize, limits, tooLarge } from './limits.ts'

/** What a zip archive's directory says that its files unpack to. */
function unpackedSize(bytes: Uint8Array): number {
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

function rowsOf(sheet: WorkSheet | undefined): Cell[][] {
  const data: (CellObject[] | undefined)[] = sheet?.['!data'] ?? []
  return Array.from(data, (row) => Array.from(row ?? [], cellOf))
}

function* batchesOf(file: string, rows: Cell[][]): Generator<Batch> {
  const end = rows.findLastIndex((row) => filledWidth(row) > 0) + 1
  const width = rows.reduce((widest, row) => Math.max(widest, filledWidth(row)), 0)
  checkSize(file, end, width)
  const size = rowsPerBatch(width)
  for (let start = 0; start < end; start += size) {
    const some = rows.slice(start, Math.min(end, start + size))
    yield {
      rows: some.map((row) => Array.from({ length: width }, (_, column) => row[column] ?? '')),
      lines: some.map((_, at) => start + at + 1),
    }
  }
}

export async function openWorkbook({ name, bytes }: SourceFile, reading: Reading): Promise<Grid> {
  if (Math.max(bytes.length, unpackedSize(bytes)) > limits.workbookBytes)
    throw tooLarge(name, `${limits.workbookBytes / 1e6} MB of workbook, unpacked`, 'Save the sheet as CSV.')
  const { read } = await import('@e965/xlsx')
  let workbook
  try {
    const options = {
      dense: true,
      cellDates: true,
      cellNF: true,
      cellText: false,
      cellHTML: false,
      cellFormula: false,
    }
    workbook = read(Buffer.from(bytes), { ...options, type: 'buffer', UTC: true })
  } catch (cause) {
    const message = /password|encrypt/i.test(messageOf(cause))
      ? `${name} is protected by a password. Save a copy without one.`
      : `${name} is damaged, or is an archive and no Excel workbook. Unpack it, or save it again as .xlsx or CSV.`
    throw new WinnowError('bad-file', message, { cause })
  }
  const { SheetNames: sheets, Sheets, Workbook } = workbook
  if (reading.sheet !== undefined && !sheets.includes(reading.sheet))
    throw new WinnowError(
      'bad-file',
      `${name} has no sheet ${quoted(reading.sheet)}. ${suggestion(reading.sheet, sheets)}`,
    )

  const cellsIn = (sheet: string) => rowsOf(Sheets[sheet]).filter((row) => filledWidth(row) > 1).length
  const tables = sheets.filter((sheet, at) => !Workbook?.Sheets?.[at]?.Hidden && cellsIn(sheet) > 1)
  const sheet = reading.sheet ?? tables[0] ?? sheets[0]
  const others = reading.sheet === undefined ? tables.slice(1) : []
  const rows = rowsOf(Sheets[sheet])
  return {
    format: 'workbook',
    batches: () => batchesOf(name, rows),
    reading: { sheet },
    sheets,
    notes:
      others.length > 0
        ? [`Read the sheet ${quoted(sheet)}. There is data in ${quotedList(others)} too (--sheet picks one).`]
        : [],
  }
}
