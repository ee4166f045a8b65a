import { crc32 } from 'node:zlib'

export type Field = string | Uint8Array | null

/** SQLite checks its own structure, but not what a row holds. */
export const checksumOf = (...fields: Field[]): number =>
  fields.reduce<number>((sum, field) => (field?.length ? crc32(field, sum) : sum), 0)
