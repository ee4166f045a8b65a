import { crc32 } from 'node:zlib'
import type { ColumnKind } from '../../src-shared/reading.ts'
import { sharedUint8 } from '../compute/shared-arrays.ts'
import type { Column } from '../table/table.ts'

export interface ColumnRecord {
  name: string
  kind: ColumnKind
  /** A JSON array, for a category or text. */
  levels: string | null
  /** Little-endian float64 values or int32 codes. */
  cells: Uint8Array
  checksum: number
}

export const bytesOf = (values: Float64Array | Int32Array): Uint8Array =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength)

// SQLite checks its own structure, but not the contents of a blob.
const checksumOf = (cells: Uint8Array, levels: string | null) => crc32(cells, crc32(levels ?? ''))

export function columnToRecord(column: Column): ColumnRecord {
  const cells = bytesOf('codes' in column ? column.codes : column.values)
  const levels = 'levels' in column ? JSON.stringify(column.levels) : null
  return { name: column.name, kind: column.kind, levels, cells, checksum: checksumOf(cells, levels) }
}

/** Null if the record is damaged. */
export function columnFromRecord({ name, kind, levels, cells, checksum }: ColumnRecord): Column | null {
  if (checksumOf(cells, levels) !== checksum) return null
  const shared = sharedUint8(cells.length)
  shared.set(cells)
  return kind === 'number' || kind === 'date'
    ? { name, kind, values: new Float64Array(shared.buffer) }
    : { name, kind, codes: new Int32Array(shared.buffer), levels: JSON.parse(levels as string) as string[] }
}
