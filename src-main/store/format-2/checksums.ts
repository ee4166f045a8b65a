import { crc32 } from 'node:zlib'
import type { Database } from 'better-sqlite3'
import { checksumOf } from '../checksum.ts'

/** Format 1 checked only a column's levels and cells. That sum is carried on, so that damage done by then still shows. */
export function extendColumnChecksums(database: Database): void {
  database.function('carried_on', (text: string, sum: number) => crc32(text, sum))
  database.exec(`UPDATE columns SET checksum = carried_on(name || kind || coalesce(images, ''), checksum)`)
}

export function addRecordChecksums(database: Database): void {
  database.function('checksum_of', { varargs: true }, checksumOf)
  database.exec(`
    ALTER TABLE documents ADD COLUMN checksum INTEGER;
    UPDATE documents SET checksum = checksum_of(kind, key, body);
    ALTER TABLE log ADD COLUMN checksum INTEGER;
    UPDATE log SET checksum = checksum_of(at, kind, text, reason);
  `)
}
