// Format 1 refitted the learner to show a row's Ω, which a later learner cannot repeat. What it measured is in the cache.
import { crc32 } from 'node:zlib'
import type { Database } from 'better-sqlite3'
import { mean, sum } from '../../compute/statistics.ts'
import { rewriteDocuments } from './documents.ts'

type Entry = { key: string; checksum: number; bytes: Buffer }
type Explanation = {
  settings: { joint: boolean }
  targetRows: number
  global: { importance: { value: number } }[]
}

/** An entry holds the count of features, then the place, Δ and change of each that has an effect. */
function rowOf({ key, checksum, bytes }: Entry) {
  if (crc32(bytes) !== checksum) return []
  const [count, ...effects] = new Float64Array(new Uint8Array(bytes).buffer)
  const [delta, change] = [Array<number>(count).fill(1e-7), Array<number>(count).fill(0)]
  for (let at = 0; at < effects.length; at += 3) {
    delta[effects[at]] = Math.max(effects[at + 1], 1e-7)
    change[effects[at]] = effects[at + 2]
  }
  const total = sum(delta)
  const measured = {
    omega: delta.map((value) => value / total),
    change,
    helped: delta.some((value) => value > 1e-7),
  }
  return Number.isFinite(total) ? [{ row: key.split(':')[2], measured }] : []
}

/** The cache may hold several models' rows. An explanation's are the only ones ever written, or give its means. */
function cachedRows(database: Database, { targetRows, global }: Explanation) {
  const entries = database
    .prepare<[], Entry>("SELECT * FROM cache WHERE key GLOB 'cxplain-effects:*' ORDER BY written")
    .all()
  const series = [...Map.groupBy(entries, ({ key }) => key.split(':')[1]).values()].map((one) =>
    one.flatMap(rowOf),
  )
  const isWhole = database.prepare('SELECT max(written) <= 256 * 1024 * 1024 FROM cache').pluck().get()
  if (isWhole && series.length === 1) return series[0]
  return series.find((rows) =>
    global.every(({ importance }, at) => {
      const shares = rows.slice(0, targetRows).map(({ measured }) => measured.omega[at])
      return Math.abs(mean(shares) - importance.value) < 1e-12
    }),
  )
}

export function migrateExplanation(database: Database): void {
  const insert = database.prepare("INSERT INTO documents (kind, key, body) VALUES ('cxplain.measured', ?, ?)")
  rewriteDocuments<{ explanation: Explanation; explainer: object | null }>(database, 'cxplain', (saved) => {
    const rows = saved.explainer ? [] : (cachedRows(database, saved.explanation) ?? [])
    for (const { row, measured } of rows) insert.run(row, JSON.stringify(measured))
    // Its explainers learnt from the labels, as the paper's do.
    const settings = { ...saved.explanation.settings, paper: saved.explainer !== null }
    const explanation = { ...saved.explanation, settings, against: 'label', joint: settings.joint }
    return { ...saved, explanation, keptRows: rows.length }
  })
}
