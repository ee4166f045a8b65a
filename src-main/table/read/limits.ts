import { tooLarge, WinnowError } from '../../../src-shared/errors.ts'
import { formatCount } from '../../../src-shared/format.ts'

export const limits = {
  rows: 5_000_000,
  columns: 20_000,
  cells: 150_000_000,
  /** Of a file, and of its contents once unpacked. */
  bytes: 2_000_000_000,
  /** A workbook is unpacked and parsed whole, at about ten times this in memory. */
  workbookBytes: 400_000_000,
  charactersPerRow: 8_000_000,
}

const overLimit = (file: string, what: string, mend: string): WinnowError =>
  tooLarge(`${file} is too large: Winnow reads up to ${what}. ${mend}`)

export function checkSize(file: string, rows: number, columns: number): void {
  const over = (['columns', 'rows', 'cells'] as const).find(
    (measure) => ({ rows, columns, cells: rows * columns })[measure] > limits[measure],
  )
  if (over) throw overLimit(file, `${formatCount(limits[over])} ${over}`, 'Save a part of it as a new file.')
}

export function checkWorkbookBytes(file: string, bytes: number): void {
  if (bytes > limits.workbookBytes)
    throw overLimit(file, `${limits.workbookBytes / 1e6} MB of workbook, unpacked`, 'Save the sheet as CSV.')
}

export function checkBytes(file: string, bytes: number): void {
  if (bytes > limits.bytes)
    throw overLimit(file, `${limits.bytes / 1e9} GB, unpacked`, 'Save a part of it as a new file.')
}
