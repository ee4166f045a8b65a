import { createHash } from 'node:crypto'
import type { Database } from 'better-sqlite3'
import type { LogEntry } from '../../src-shared/api/project.ts'
import { badProject } from '../../src-shared/errors.ts'
import { fileIdentity } from '../compute/file-identity.ts'
import type { Table } from '../table/table.ts'
import { checksumOf } from './checksum.ts'
import { columnFromRecord, columnToRecord, type ColumnRecord } from './column-record.ts'
import type { DocumentKind } from './document.ts'
import { fileMoved } from './store-errors.ts'
import { StoredCache } from './stored-cache.ts'

// SQLite refuses a blob of a gigabyte.
const filePartBytes = 64 * 1024 * 1024

interface DocumentRecord {
  key: string
  body: string
  checksum: number
}

/** The queries on one open project. */
export class ProjectStore {
  readonly cache: StoredCache
  /** Counts the writes, other than to the cache. */
  revision = 0
  /** Null for a project that has no file. */
  readonly path: string | null
  #database: Database
  #identity: string | null

  constructor(database: Database, path: string | null) {
    this.#database = database
    this.path = path
    this.#identity = path && fileIdentity(path)
    this.cache = new StoredCache(database)
  }

  /** Keeps all of the writes or none. `work` must not be asynchronous. */
  transaction<Result>(work: () => Result): Result {
    return this.#database.transaction(work)()
  }

  get<Body>(kind: DocumentKind<Body>, key = ''): Body | null {
    const record = this.#database
      .prepare<[string, string], DocumentRecord>('SELECT * FROM documents WHERE kind = ? AND key = ?')
      .get(kind.name, key)
    return record ? parseDocument(kind, record) : null
  }

  /** In the order in which they were first saved. */
  list<Body>(kind: DocumentKind<Body>): Body[] {
    return this.#database
      .prepare<[string], DocumentRecord>('SELECT * FROM documents WHERE kind = ? ORDER BY id')
      .all(kind.name)
      .map((record) => parseDocument(kind, record))
  }

  put<Body>(kind: DocumentKind<Body>, body: Body, key = ''): void {
    this.#writeChecked(
      `INSERT INTO documents (kind, key, body, checksum) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET body = excluded.body, checksum = excluded.checksum`,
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
    this.#writeChecked(
      'INSERT INTO log (at, kind, text, reason, checksum) VALUES (?, ?, ?, ?, ?)',
      at,
      kind,
      text,
      reason,
    )
  }

  logEntries(): LogEntry[] {
    const query = this.#database.prepare<[], LogEntry & { checksum: number }>('SELECT * FROM log ORDER BY id')
    return query.all().map(({ at, kind, text, reason, checksum }) => {
      if (checksumOf(at, kind, text, reason) !== checksum) throw damaged('its decision log')
      return { at, kind, text, reason }
    })
  }

  /** SQLite goes on writing to a file that has been deleted, and all of it is gone once the file is closed. */
  get hasLostItsFile(): boolean {
    return this.path !== null && fileIdentity(this.path) !== this.#identity
  }

  /** Works for a project that has lost its file too. */
  copyTo(path: string): void {
    this.#database.prepare('VACUUM INTO ?').run(path)
  }

  close(): void {
    this.#database.close()
  }

  #write(statement: string, ...values: unknown[]): void {
    if (this.hasLostItsFile) throw fileMoved()
    this.#database.prepare(statement).run(...values)
    this.revision++
  }

  /** The checksum is the statement's last value. Half of a surrogate pair would not come back as it went in. */
  #writeChecked(statement: string, ...texts: (string | null)[]): void {
    const fields = texts.map((text) => text?.toWellFormed() ?? null)
    this.#write(statement, ...fields, checksumOf(...fields))
  }
}

const damaged = (what: string) =>
  badProject(`The project is damaged: ${what} cannot be read. Open a copy or a backup of it.`)

function parseDocument<Body>(kind: DocumentKind<Body>, { key, body, checksum }: DocumentRecord): Body {
  try {
    if (checksumOf(kind.name, key, body) === checksum) return kind.schema.parse(JSON.parse(body))
  } catch {
    // Damage that came before the checksum did.
  }
  throw damaged(`its record "${kind.name}"`)
}
