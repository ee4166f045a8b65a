import { rmSync } from 'node:fs'
import type { Database } from 'better-sqlite3'
import { toFormat2 } from './format-2/index.ts'

export type Migration = (database: Database) => void

/** "Winn", in SQLite's application_id. */
export const applicationId = 0x57696e6e

/** Entry N takes a project from format N to N + 1. A released entry is never changed. */
export const migrations: Migration[] = [
  (database) =>
    database.exec(`
      PRAGMA application_id = ${applicationId};
      CREATE TABLE columns (
        position INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
        levels TEXT, cells BLOB NOT NULL, checksum INTEGER NOT NULL, images TEXT
      ) STRICT;
      CREATE TABLE files (
        sha256 TEXT NOT NULL, part INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (sha256, part)
      ) STRICT;
      CREATE TABLE documents (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, key)
      ) STRICT;
      CREATE TABLE log (
        id INTEGER PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, reason TEXT
      ) STRICT;
      CREATE TABLE cache (
        written INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, checksum INTEGER NOT NULL, bytes BLOB NOT NULL
      ) STRICT;
    `),
  toFormat2,
]

export const formatVersionOf = (database: Database): number =>
  database.pragma('user_version', { simple: true }) as number

/** Runs the outstanding migrations as one transaction, after saving a copy of an older project beside it. */
export function migrate(database: Database, steps: Migration[] = migrations): void {
  const version = formatVersionOf(database)
  if (version >= steps.length) return
  if (version > 0 && !database.memory) {
    const backup = `${database.name}.format-${version}.bak`
    rmSync(backup, { force: true })
    database.prepare('VACUUM INTO ?').run(backup)
  }
  database.transaction(() => {
    for (const step of steps.slice(version)) step(database)
    database.pragma(`user_version = ${steps.length}`)
  })()
}
