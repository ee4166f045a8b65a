import { createHash } from 'node:crypto'
import type { Database } from 'better-sqlite3'
import type { LogEntry } from '../../src-shared/api/project.ts'
import { badProject } from '../../src-shared/errors.ts'
import type { Table } from '../table/table.ts'
import { columnFromRecord, columnToRecord, type ColumnRecord } from './column-record.ts'
import type { DocumentKind } from './document.ts'
import { StoredCache } from './stored-cache.ts'

// SQLite refuses a blob of a gigabyte.
const filePartBytes = 64 * 1024 * 1024

/** The queries on one open project. */
export class ProjectStore {
  readonly cache: StoredCache
  /** Counts the writes, other than to the cache. */
  revision = 0
  /** Null for a project that has no file. */
  readonly path: string | null
  #database: Database

  constructor(database: Database, path: string | null) {
    this.#database = database
    this.path = path
    this.cache = new StoredCache(database)
  }

  /** Keeps all of the writes or none. `work` must not be asynchronous. */
  transaction<Result>(work: () => Result): Result {
    return this.#database.transaction(work)()
  }

  get<Body>(kind: DocumentKind<Body>, key = ''): Body | null {
    const query = this.#database.prepare('SELECT body FROM documents WHERE kind = ? AND key = ?')
    const body = query.pluck().get(kind.name, key) as string | undefined
    return body === undefined ? null : parseDocument(kind, body)
  }

  /** In the order in which they were first saved. */
  list<Body>(kind: DocumentKind<Body>): Body[] {
    const query = this.#database.prepare('SELECT body FROM documents WHERE kind = ? ORDER BY id')
    return (query.pluck().all(kind.name) as string[]).map((body) => parseDocument(kind, body))
  }

  put<Body>(kind: DocumentKind<Body>, body: Body, key = ''): void {
    this.#write(
      'INSERT INTO documents (kind, key, body) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body',
      kind.name,
      key,
      JSON.stringify(kind.schema.parse(body)),
    )
  }

  /** Under every key. */
  remove(kind: DocumentKind<unknown>): void {
    this.#write('DELETE FROM documents WHERE kind = ?', kind.name)
  }

  /** Returns the SHA-256 under which the bytes are kept. */
  putFile(bytes: Uint8Array): string {
    const sha256 = createHash('sha256').update(bytes).digest('hex')
    this.transaction(() => {
      for (let part = 0; part === 0 || part * filePartBytes < bytes.length; part++) {
        const slice = bytes.subarray(part * filePartBytes, (part + 1) * filePartBytes)
        this.#write('INSERT OR IGNORE INTO files (sha256, part, bytes) VALUES (?, ?, ?)', sha256, part, slice)
      }
    })
    return sha256
  }

  getFile(sha256: string): Buffer {
    const query = this.#database.prepare('SELECT bytes FROM files WHERE sha256 = ? ORDER BY part')
    const bytes = Buffer.concat(query.pluck().all(sha256) as Buffer[])
    if (createHash('sha256').update(bytes).digest('hex') !== sha256) throw damaged('a stored file')
    return bytes
  }

  /** Their SHA-256. */
  filesOfSize(bytes: number): string[] {
    const query = this.#database.prepare(
      'SELECT sha256 FROM files GROUP BY sha256 HAVING sum(length(bytes)) = ?',
    )
    return query.pluck().all(bytes) as string[]
  }

  removeFile(sha256: string): void {
    this.#write('DELETE FROM files WHERE sha256 = ?', sha256)
  }

  putTable(table: Table): void {
    this.transaction(() => {
      this.#write('DELETE FROM columns')
      table.columns.forEach((column, position) => {
        const record = { position, ...columnToRecord(column, this) }
        this.#write(
          'INSERT INTO columns VALUES (@position, @name, @kind, @levels, @cells, @checksum, @images)',
          record,
        )
      })
    })
  }

  getTable(rows: number): Table {
    const query = this.#database.prepare<[], ColumnRecord>('SELECT * FROM columns ORDER BY position')
    const columns = Array.from(query.iterate(), (record) => {
      const column = columnFromRecord(record, this)
      if (!column) throw damaged(`the column "${record.name}"`)
      return column
    })
    return { rows, columns }
  }

  /** `text` is a sentence for the report's decision log. */
  log(kind: string, text: string, reason: string | null = null): void {
    const at = new Date().toISOString()
    this.#write('INSERT INTO log (at, kind, text, reason) VALUES (?, ?, ?, ?)', at, kind, text, reason)
  }

  logEntries(): LogEntry[] {
    return this.#database.prepare<[], LogEntry>('SELECT at, kind, text, reason FROM log ORDER BY id').all()
  }

  close(): void {
    this.#database.close()
  }

  #write(statement: string, ...values: unknown[]): void {
    this.#database.prepare(statement).run(...values)
    this.revision++
  }
}

const damaged = (what: string) =>
  badProject(`The project is damaged: ${what} cannot be read. Open a copy or a backup of it.`)

function parseDocument<Body>(kind: DocumentKind<Body>, body: string): Body {
  try {
    return kind.schema.parse(JSON.parse(body))
  } catch {
    throw damaged(`its record "${kind.name}"`)
  }
}
