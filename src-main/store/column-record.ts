import type { ColumnKind } from '../../src-shared/reading.ts'
import { sharedUint8 } from '../compute/shared-arrays.ts'
import type { Images } from '../table/images/images.ts'
import type { Column } from '../table/table.ts'
import { checksumOf } from './checksum.ts'

export interface ColumnRecord {
  name: string
  kind: ColumnKind
  /** A JSON array, for a category or text. */
  levels: string | null
  /** Little-endian float64 values or int32 codes. */
  cells: Uint8Array
  checksum: number
  /** JSON: the shape of a folder's images, and the stored file that holds their pixels, a byte each. */
  images: string | null
}

interface Files {
  putFile(bytes: Uint8Array): string
  getFile(sha256: string): Uint8Array
}

export const bytesOf = (values: ArrayBufferView): Uint8Array =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength)

const checksumOfColumn = ({ levels, cells, name, kind, images }: Omit<ColumnRecord, 'checksum'>) =>
  checksumOf(levels, cells, name, kind, images)

function shared(bytes: Uint8Array): Uint8Array {
  const copy = sharedUint8(bytes.length)
  copy.set(bytes)
  return copy
}

export function columnToRecord(column: Column, files: Files): ColumnRecord {
  const cells = bytesOf('codes' in column ? column.codes : column.values)
  const levels = 'levels' in column ? JSON.stringify(column.levels) : null
  const images =
    'levels' in column && column.images
      ? JSON.stringify({ ...column.images, pixels: files.putFile(bytesOf(column.images.pixels)) })
      : null
  const record = { name: column.name, kind: column.kind, levels, cells, images }
  return { ...record, checksum: checksumOfColumn(record) }
}

/** Null if the record is damaged. */
export function columnFromRecord(record: ColumnRecord, files: Files): Column | null {
  const { name, kind, levels, cells, checksum, images } = record
  if (checksumOfColumn(record) !== checksum) return null
  const { buffer } = shared(cells)
  if (kind === 'number' || kind === 'date') return { name, kind, values: new Float64Array(buffer) }
  const column = {
    name,
    kind,
    codes: new Int32Array(buffer),
    levels: JSON.parse(levels as string) as string[],
  }
  if (images === null) return column
  const { pixels, ...shape } = JSON.parse(images) as Omit<Images, 'pixels'> & { pixels: string }
  return { ...column, images: { ...shape, pixels: shared(files.getFile(pixels)) } }
}
