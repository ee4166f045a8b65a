import { existsSync, linkSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { badProject, cannotWrite, unavailable } from '../../src-shared/errors.ts'
import { draftFor, removeAbandonedDrafts } from '../compute/drafts.ts'
import { applicationId, formatVersionOf, migrate, migrations } from './migrations.ts'
import { ProjectStore } from './project-store.ts'
import { explainStoreError } from './store-errors.ts'

// Long enough for an engine that is shutting down to let go.
const lockWaitMs = 1000

function check(database: Database.Database): void {
  if (database.pragma('application_id', { simple: true }) !== applicationId) {
    throw new Database.SqliteError('Another application made this file.', 'SQLITE_NOTADB')
  }
  const version = formatVersionOf(database)
  if (version > migrations.length) {
    throw badProject(
      `"${database.name}" was saved by a newer Winnow (format ${version}; this one reads up to ${migrations.length}). Update Winnow to open it.`,
    )
  }
  // The quick check skips indexes, and a damaged one would hide a result as if it had never been saved.
  for (const pragma of ['quick_check(1)', 'integrity_check(documents)']) {
    const verdict = database.pragma(pragma, { simple: true })
    if (verdict !== 'ok') throw new Database.SqliteError(String(verdict), 'SQLITE_CORRUPT')
  }
  // SQLite reads a last page that was cut short as if zeros followed.
  if (statSync(database.name).size % (database.pragma('page_size', { simple: true }) as number) !== 0)
    throw new Database.SqliteError('The file ends inside a page.', 'SQLITE_CORRUPT')
}

/** The lock lasts until the project is closed or the process dies. A read-only file needs none. */
function lock(database: Database.Database): void {
  try {
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT')
  } catch (error) {
    if (!(error instanceof Database.SqliteError && error.code.startsWith('SQLITE_READONLY'))) throw error
  }
}

function isWritable(database: Database.Database): boolean {
  try {
    database.exec(`BEGIN; PRAGMA user_version = ${formatVersionOf(database)}; ROLLBACK`)
    return true
  } catch (error) {
    if (!(error instanceof Database.SqliteError && /^SQLITE_(READONLY|CANTOPEN)/.test(error.code)))
      throw error
    if (database.inTransaction) database.exec('ROLLBACK')
    return false
  }
}

/** An older project that cannot be written is migrated as a copy in memory, which refuses changes as the file would. */
function inCurrentFormat(file: Database.Database): Database.Database {
  if (formatVersionOf(file) === migrations.length || isWritable(file)) {
    migrate(file)
    return file
  }
  const copy = new Database(file.serialize())
  file.close()
  migrate(copy)
  return copy.exec('PRAGMA query_only = ON')
}

/** The journal is SQLite's default and not WAL, so that every finished step is in the one file, even after a kill. */
export function openProjectFile(path: string): ProjectStore {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw badProject(`There is no project file at "${path}".`)
  }
  removeAbandonedDrafts(dirname(path))
  let database
  try {
    database = new Database(path, { fileMustExist: true, timeout: lockWaitMs })
    check(database)
    lock(database)
    return new ProjectStore(inCurrentFormat(database), path)
  } catch (error) {
    database?.close()
    throw explainStoreError(error, path)
  }
}

function fillNew(database: Database.Database, fill: (store: ProjectStore) => void): ProjectStore {
  migrate(database)
  const store = new ProjectStore(database, null)
  store.transaction(() => fill(store))
  return store
}

/** Never replaces a project, which another command may have made while this one read its table. */
function publish(draft: string, path: string): void {
  // The journal of a project that was killed and then deleted would be played back into this one.
  if (!existsSync(path)) rmSync(`${path}-journal`, { force: true })
  try {
    linkSync(draft, path)
  } catch {
    if (existsSync(path)) {
      throw unavailable(
        `"${path}" has just been made by another Winnow window or command. Try again when that has ended, or name another file.`,
      )
    }
    // Some file systems have no links.
    renameSync(draft, path)
  }
}

/** The file appears whole or not at all. */
function writeNewFile(path: string, write: (draft: string) => void): void {
  if (!existsSync(dirname(path))) {
    throw cannotWrite(`"${path}" cannot be saved because its folder does not exist.`)
  }
  const draft = draftFor(path)
  try {
    write(draft)
    publish(draft, path)
  } catch (error) {
    throw explainStoreError(error, path)
  } finally {
    if (existsSync(draft)) rmSync(draft)
  }
}

/** A null path keeps the project in memory. */
export function createProjectFile(path: string | null, fill: (store: ProjectStore) => void): ProjectStore {
  if (path === null) return fillNew(new Database(':memory:'), fill)
  writeNewFile(path, (draft) => {
    const database = new Database(draft)
    try {
      fillNew(database, fill)
    } finally {
      database.close()
    }
  })
  return openProjectFile(path)
}

export function copyProjectFile(store: ProjectStore, path: string): void {
  if (existsSync(path)) throw cannotWrite(`"${path}" exists already. Give the copy another name.`)
  writeNewFile(path, (draft) => store.copyTo(draft))
}
