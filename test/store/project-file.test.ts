import { spawnSync } from 'node:child_process'
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { defineDocument } from '../../src-main/store/document.ts'
import { formatVersionOf, migrate, migrations } from '../../src-main/store/migrations.ts'
import { createProjectFile, openProjectFile } from '../../src-main/store/project-file.ts'
import { explainStoreError } from '../../src-main/store/store-errors.ts'
import { StoredCache } from '../../src-main/store/stored-cache.ts'
import { orRefusal } from '../../src-shared/errors.ts'
import { scratchFile, scratchFolder } from '../support/scratch.ts'

const note = defineDocument('note', z.string())
const table = {
  rows: 3,
  columns: [
    { kind: 'number', name: "x'); DROP TABLE log;--", values: Float64Array.of(1234.5678, NaN, -0) },
    { kind: 'category', name: 'Größe', codes: Int32Array.of(1, -1, 0), levels: ['klein', 'groß'] },
  ],
}

function closedProject() {
  const path = join(scratchFolder(), 'p.winnow')
  createProjectFile(path, (store) => {
    store.putTable(table)
    store.put(note, 'first')
  }).close()
  return path
}

function expectRefusal(path, message) {
  const before = readFileSync(path)
  expect(() => openProjectFile(path)).toThrow(message)
  expect(readFileSync(path).equals(before)).toBe(true)
  expect(readdirSync(dirname(path))).toHaveLength(1)
}

function withDatabase(path, use) {
  const database = new Database(path)
  try {
    return use(database)
  } finally {
    database.close()
  }
}

test('a closed project is one file, and a copy of it opens whole', () => {
  const path = closedProject()
  expect(readdirSync(dirname(path))).toEqual(['p.winnow'])
  const copy = join(scratchFolder(), 'moved.winnow')
  copyFileSync(path, copy)
  const store = openProjectFile(copy)
  expect(store.getTable(3)).toEqual(table)
  expect(store.get(note)).toBe('first')
  store.close()
})

test('a step that fails leaves none of its writes, and a failed creation leaves no file', () => {
  const failingStep = (store) => {
    store.put(note, 'second')
    store.log('step', 'Half done.')
    throw new Error('stopped')
  }
  const store = openProjectFile(closedProject())
  expect(() => store.transaction(() => failingStep(store))).toThrow('stopped')
  expect([store.get(note), store.logEntries()]).toEqual(['first', []])
  store.close()

  const folder = scratchFolder()
  expect(() => createProjectFile(join(folder, 'p.winnow'), failingStep)).toThrow('stopped')
  expect(readdirSync(folder)).toEqual([])
})

test('a new project does not replace one that was made meanwhile', () => {
  const path = join(scratchFolder(), 'p.winnow')
  expect(() => createProjectFile(path, () => copyFileSync(closedProject(), path))).toThrow(/just been made/)
  expect(readdirSync(dirname(path))).toEqual(['p.winnow'])
  const store = openProjectFile(path)
  expect(store.get(note)).toBe('first')
  store.close()
})

test("a new project is not rolled back by a deleted one's journal", () => {
  const path = join(scratchFolder(), 'p.winnow')
  const killed = closedProject()
  withDatabase(killed, (database) => {
    // A write that outgrows the page cache leaves the journal that a kill during a commit would.
    database.exec(`PRAGMA cache_size = 1; BEGIN; DELETE FROM documents;
      INSERT INTO files VALUES ('', 0, zeroblob(1000000))`)
    copyFileSync(`${killed}-journal`, `${path}-journal`)
  })
  const store = createProjectFile(path, (draft) => draft.put(note, 'new'))
  expect(store.get(note)).toBe('new')
  store.close()
})

describe('is refused by its cause and left as it was:', () => {
  test('a table', () =>
    expectRefusal(scratchFile('t.winnow', 'a,b\n1,2\n'.repeat(50)), /not a Winnow project/))

  test('an empty file', () => expectRefusal(scratchFile('t.winnow', ''), /not a Winnow project/))

  test("another program's database", () => {
    const path = join(scratchFolder(), 'other.winnow')
    withDatabase(path, (database) => database.exec('CREATE TABLE t (x)'))
    expectRefusal(path, /not a Winnow project/)
  })

  test('a project from a newer version', () => {
    const path = closedProject()
    withDatabase(path, (database) => database.pragma(`user_version = ${migrations.length + 1}`))
    expectRefusal(path, /saved by a newer Winnow/)
  })

  test.each([10_000, -100])('a project that is cut off at byte %i', (end) => {
    const path = closedProject()
    writeFileSync(path, readFileSync(path).subarray(0, end))
    expectRefusal(path, /is damaged/)
  })
})

test('a changed bit in a cell is found, although SQLite sees nothing wrong', () => {
  const path = closedProject()
  const bytes = readFileSync(path)
  bytes[bytes.indexOf(Buffer.from(Float64Array.of(1234.5678).buffer)) + 5] ^= 1
  writeFileSync(path, bytes)
  const store = openProjectFile(path)
  expect(() => store.getTable(3)).toThrow(/damaged: the column/)
  store.close()
})

test('no changed bit in a name, a result, the log or the cache passes for what was saved', () => {
  const path = closedProject()
  const saving = openProjectFile(path)
  saving.put(note, 'kept: MARK', 'MARK')
  saving.log('MARK', 'Removed MARK, and half a pair: \ud83d', 'MARK')
  saving.cache.set('MARK1', Float64Array.of(1))
  saving.cache.flush()
  saving.close()
  function contentsOf(bytes) {
    const store = openProjectFile(scratchFile('p.winnow', bytes))
    try {
      const saved = [store.getTable(3), store.get(note, 'MARK'), store.list(note), store.logEntries()]
      return { saved, misplaced: store.cache.get('LARK1') }
    } finally {
      store.close()
    }
  }
  const bytes = readFileSync(path)
  const { saved } = contentsOf(bytes)
  const places = [...bytes.toString('latin1').matchAll(/MARK|DROP TABLE/g)].map(({ index }) => index)
  const refusals = places.filter((place) => {
    const flipped = Buffer.from(bytes)
    flipped[place] ^= 1
    const contents = orRefusal(() => contentsOf(flipped))
    if (contents instanceof Error) return contents.message.includes('is damaged')
    expect(contents).toEqual({ saved, misplaced: undefined })
  })
  // The column's name; the document's key, its index and its body; the log's three texts.
  expect(refusals).toHaveLength(7)
})

test('the drafts of a killed process are removed, and those of a running one are not', () => {
  const path = closedProject()
  const { pid } = spawnSync(process.execPath, ['--version'])
  const kept = ['p.winnow', `q.winnow.${process.ppid}.part`, `video.${pid}.part`]
  const abandoned = [`q.winnow.${pid}.part`, `q.winnow.${pid}.part-journal`, `out.csv.winnow.${pid}.part`]
  for (const name of [...kept.slice(1), ...abandoned]) writeFileSync(join(dirname(path), name), '')
  createProjectFile(join(dirname(path), 'z.winnow'), () => {}).close()
  expect(readdirSync(dirname(path))).toEqual([...kept, 'z.winnow'])
})

test('a project that is open cannot be opened again until it is closed', () => {
  const path = closedProject()
  const first = openProjectFile(path)
  expect(() => openProjectFile(path)).toThrow(/open in another Winnow window/)
  first.close()
  openProjectFile(path).close()
})

test.skipIf(process.platform === 'win32').each([
  ['file', 0o444, 0o777],
  ['folder', 0o666, 0o555],
])('a read-only %s can be read, and a change to it is refused', (_, fileMode, folderMode) => {
  const path = closedProject()
  const before = readFileSync(path)
  chmodSync(path, fileMode)
  chmodSync(dirname(path), folderMode)
  chmodSync(dirname(dirname(path)), 0o755)
  // Root may write anywhere.
  const user = process.geteuid()
  if (user === 0) process.seteuid(65534)
  try {
    const store = openProjectFile(path)
    expect(store.get(note)).toBe('first')
    store.cache.set('fit', Float64Array.of(1))
    store.cache.flush()
    let refusal
    try {
      store.put(note, 'second')
    } catch (error) {
      refusal = explainStoreError(error, path)
    }
    store.close()
    expect(refusal.message).toMatch(/read-only/)
  } finally {
    process.seteuid(user)
    chmodSync(dirname(path), 0o700)
  }
  expect(readFileSync(path).equals(before)).toBe(true)
})

describe('a migration', () => {
  const rewrite = (database) => database.exec(`UPDATE documents SET body = '"migrated"'`)
  const state = (database) => [
    formatVersionOf(database),
    database.prepare('SELECT body FROM documents').pluck().get(),
  ]

  test('keeps a backup of the older project', () => {
    const path = closedProject()
    withDatabase(path, (database) => migrate(database, [...migrations, rewrite]))
    expect(withDatabase(path, state)).toEqual([migrations.length + 1, '"migrated"'])
    expect(withDatabase(`${path}.format-${migrations.length}.bak`, state)).toEqual([
      migrations.length,
      '"first"',
    ])
  })

  test('that fails changes nothing', () => {
    const path = closedProject()
    const broken = (database) => database.exec('DROP TABLE absent')
    expect(() =>
      withDatabase(path, (database) => migrate(database, [...migrations, rewrite, broken])),
    ).toThrow('absent')
    expect(withDatabase(path, state)).toEqual([migrations.length, '"first"'])
  })
})

test('the cache keeps every bit, and drops its oldest entries past its limit', () => {
  withDatabase(closedProject(), (database) => {
    const cache = new StoredCache(database, 2000)
    const entry = (seed) => Float64Array.from({ length: 100 }, (_, index) => Math.sin(seed + index))
    for (const seed of [1, 2, 3, 4, 5]) cache.set(`k${seed}`, entry(seed))
    cache.flush()
    const reopened = new StoredCache(database)
    expect([reopened.get('k1'), reopened.get('k2')]).toEqual([undefined, undefined])
    expect([reopened.get('k4'), reopened.get('k5')]).toEqual([entry(4), entry(5)])
  })
})
