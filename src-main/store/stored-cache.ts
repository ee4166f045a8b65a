import Sqlite, { type Database } from 'better-sqlite3'
import type { ResultCache } from '../compute/run.ts'
import { checksumOf } from './checksum.ts'
import { bytesOf } from './column-record.ts'

const flushEveryMs = 1000
const defaultLimitBytes = 256 * 1024 * 1024

/** Results are written about once a second, since a commit for each would cost more than a small fit. */
export class StoredCache implements ResultCache {
  #database: Database
  #limitBytes: number
  #unwritten = new Map<string, Uint8Array>()
  #flushedAt = performance.now()
  #read

  constructor(database: Database, limitBytes = defaultLimitBytes) {
    this.#database = database
    this.#limitBytes = limitBytes
    this.#read = database.prepare<[string], { bytes: Buffer; checksum: number }>(
      'SELECT bytes, checksum FROM cache WHERE key = ?',
    )
  }

  get(key: string): Float64Array | undefined {
    const bytes = this.#unwritten.get(key) ?? this.#stored(key)
    return bytes && new Float64Array(new Uint8Array(bytes).buffer)
  }

  set(key: string, values: Float64Array): void {
    this.#unwritten.set(key, bytesOf(values).slice())
    if (performance.now() - this.#flushedAt > flushEveryMs) this.flush()
  }

  flush(): void {
    const entries = this.#unwritten
    this.#unwritten = new Map()
    try {
      if (entries.size > 0) this.#database.transaction(() => this.#write(entries))()
    } catch (error) {
      // A report on a read-only project makes fits too.
      if (!(error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_READONLY'))) throw error
    }
    this.#flushedAt = performance.now()
  }

  /** A damaged entry counts as absent, and is computed again. */
  #stored(key: string): Uint8Array | undefined {
    const entry = this.#read.get(key)
    return entry && checksumOf(key, entry.bytes) === entry.checksum ? entry.bytes : undefined
  }

  /** `written` counts all the bytes ever cached up to an entry, which makes the oldest quick to find and drop. */
  #write(entries: Map<string, Uint8Array>): void {
    let written = this.#database
      .prepare('SELECT coalesce(max(written), 0) FROM cache')
      .pluck()
      .get() as number
    const insert = this.#database.prepare('INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)')
    for (const [key, bytes] of entries) {
      written += key.length + bytes.length
      insert.run(written, key, checksumOf(key, bytes), bytes)
    }
    this.#database.prepare('DELETE FROM cache WHERE written <= ?').run(written - this.#limitBytes)
  }
}
