import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import * as ort from 'onnxruntime-web'
import { describe, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { exportSql } from '../../src-main/learners/sql/export.ts'
import { columnsOfRows, targetsByScore } from '../learners/every-target.ts'
import { csvFile } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

ort.env.wasm.numThreads = 1

const python = process.env.WINNOW_PYTHON ?? 'python3'
const hasPython = spawnSync(python, ['-c', 'import onnxruntime, pandas']).status === 0
const [, recipe] = /```python\n(.*?)```/s.exec(readFileSync(packagePath('docs', 'exports.md'), 'utf8'))

const targets = {
  ...targetsByScore,
  'three classes': { setup: {}, draw: (score) => ({ y: score < -1 ? 'elm' : score < 1 ? "o'ak" : 'a"sh' }) },
}
const oddName = 'dose  "mg"; --\n'
const owners = ["O'Brien", "'); DROP TABLE new_rows; --", 'two\nlines', 'Müller', 'NA', 'unasked']
const repairs = [
  { kind: 'missing-codes', column: 'dose "mg"; --', codes: ['-999'] },
  { kind: 'valid-range', column: 'age', min: 0, max: 120 },
  { kind: 'missing-codes', column: 'opened', codes: ['1900-01-01'] },
  { kind: 'missing-codes', column: 'owner', codes: ['unasked'] },
  { kind: 'merge-classes', column: 'grade', classes: ['1', '1.5'], into: 'low' },
]

/** Every column matters, and has gaps or cells that a repair changes. */
function awkwardRows(kind, count, seed) {
  const random = createRandom(seed)
  const sometimes = (odd, usual) => (random() < 0.1 ? odd[randomIndex(random, odd.length)] : usual)
  return range(count).map(() => {
    const [dose, age, day] = range(3).map(() => randomNormal(random))
    const [zip, owner, grade, member] = [3, 6, 4, 2].map((levels) => randomIndex(random, levels))
    const opened = new Date(Math.round(19_000 + 400 * day) * 86_400_000 + zip * 40_000_000)
    const season = opened.getUTCMonth() / 6 + Number(opened.getUTCDay() === 0)
    const score = dose + Math.abs(age) + day / 2 + season + zip - (owner % 3) + grade / 2 + member - 3.1
    const columns = {
      [oddName]: sometimes(['', '-999', 'n/a'], dose.toFixed(3)),
      age: sometimes(['', '780'], (50 + 10 * age).toFixed(0)),
      opened: sometimes(['', '1900-01-01'], opened.toISOString().replace(/T00:.*|\.000Z/, '')),
      zip: sometimes([''], ['02139', '10001', '94110'][zip]),
      owner: owners[owner],
      grade: sometimes([''], ['1.00', '1.50', '2.00', '3.00'][grade]),
      member: sometimes([['N', 'Y'][member]], ['no', 'yes'][member]),
    }
    return { ...columns, ...targets[kind].draw(score / 1.5 + 0.4 * randomNormal(random), random) }
  })
}

const strangeCells = [
  ...[1e9, -1e9, 'forty'].map((dose) => ({ [oddName]: String(dose) })),
  ...['1950-06-30', '2200-02-28T23:59:59', '2024-02-29T23:30:00-02:00'].map((opened) => ({ opened })),
  ...['2139', '2139.0', '99999'].map((zip) => ({ zip })),
  ...['nobody', ' Müller ', 'Müller'.normalize('NFD')].map((owner) => ({ owner })),
  ...['1.5', '3', '7'].map((grade) => ({ grade })),
  ...['TRUE', '0', 'maybe'].map((member) => ({ member })),
]

/** A project that keeps every column, and what `score` gives for new rows. */
async function finished(kind, learner, rewrite = (row) => row) {
  const { call } = createWorkbench({ threads: 1 })
  const keep = ['dose "mg"; --', 'age', 'opened', 'zip', 'owner', 'grade', 'member']
  await call('project.create', {
    from: { file: csvFile(columnsOfRows(awkwardRows(kind, 300, 1).map(rewrite))) },
    setup: { target: 'y', ...targets[kind].setup, learner, keep, repairs, shapley: 'off', folds: 2 },
    path: null,
  })
  await call('selection.start', {})
  await call('selection.finish', {})
  const rows = awkwardRows(kind, 80, 2).map((row, at) => rewrite({ ...row, ...strangeCells[at] }))
  const file = csvFile(columnsOfRows(rows), 'next-quarter.csv')
  const { predictions } = (await call('model.predictFile', { file, list: true })).listed
  expect(new Set(predictions.flat()).size).toBeGreaterThan(50)
  const exported = async (name) =>
    (await call('selection.exportModel', { path: join(dirname(file), name) })).path
  return { rows, predictions, exported }
}

function expectAgreement(found, predictions) {
  const expected = predictions.flat()
  expect(found).toHaveLength(expected.length)
  found.forEach((value, at) => expect(Math.abs((value ?? NaN) - expected[at]), `at ${at}`).toBeLessThan(1e-6))
}

/** With `TEXT` the table is as SQLite imports a file; with `NUMERIC` it has numbers and NULL, and zip codes lose their 0. */
function runSql(sql, rows, type = 'TEXT') {
  const database = new Database(':memory:')
  const names = Object.keys(rows[0]).map((name) => `"${name.replaceAll('"', '""')}" ${type}`)
  database.exec(`CREATE TABLE new_rows (${names})`)
  const insert = database.prepare(`INSERT INTO new_rows VALUES (${names.map(() => '?')})`)
  for (const row of rows)
    insert.run(Object.values(row).map((cell) => (cell === '' && type !== 'TEXT' ? null : cell)))
  return database.prepare(sql).raw().all()
}

async function runOnnx(path, rows) {
  const session = await ort.InferenceSession.create(readFileSync(path))
  const numberOf = (name, cell) =>
    name === 'opened' ? Date.parse(cell.length === 19 ? `${cell}Z` : cell) : Number(cell || NaN)
  const feed = session.inputMetadata.map(({ name, type }) => {
    const cells = rows.map((row) => (type === 'string' ? row[name].trim() : numberOf(name, row[name])))
    return [name, new ort.Tensor(type, cells, [rows.length, 1])]
  })
  return [...Object.values(await session.run(Object.fromEntries(feed)))[0].data]
}

const runRecipe = (model) =>
  JSON.parse(
    execFileSync(python, ['-c', `${recipe}\nprint(json.dumps(scores.ravel().tolist()))`], {
      cwd: dirname(model),
      encoding: 'utf8',
      stdio: 'pipe',
    }),
  )

describe.each(Object.keys(targets))('for %s, score agrees with', (kind) => {
  test('the default learner in ONNX', async () => {
    const { rows, predictions, exported } = await finished(kind, 'auto')
    expectAgreement(await runOnnx(await exported('reduced.onnx'), rows), predictions)
  })

  // The two share their links, so a few kinds are enough for the straight line.
  test.each(['additive', ...(/regression|three/.test(kind) ? ['linear'] : [])])(
    '%s in SQL',
    async (learner) => {
      const { rows, predictions, exported } = await finished(kind, learner)
      const sql = readFileSync(await exported('reduced.sql'), 'utf8')
      for (const type of ['TEXT', 'NUMERIC'])
        expectAgreement(
          runSql(sql, rows, type).flatMap((row) => row.slice(-predictions[0].length)),
          predictions,
        )
    },
  )
})

const skipped = hasPython ? '' : ' (skipped: WINNOW_PYTHON names no Python with pandas and onnxruntime)'

describe.skipIf(!hasPython)(`the manual’s Python${skipped}`, () => {
  test.each([
    ['regression', 'auto', '$1-$2-$3'],
    ['ordinal', 'additive', '$3/$2/$1'],
    ['two classes', 'boosted', '$2/$3/$1'],
  ])('agrees with score for %s by %s, with dates as %s', async (kind, learner, form) => {
    const rewrite = (row) => ({ ...row, opened: row.opened.replace(/(\d{4})-(\d\d)-(\d\d)/, form) })
    const { predictions, exported } = await finished(kind, learner, rewrite)
    expectAgreement(runRecipe(await exported('reduced.onnx')), predictions)
  })

  test('stops at a number that it cannot read', async () => {
    const { exported } = await finished('regression', 'linear', (row) => ({
      ...row,
      age: row.age && `$${row.age}`,
    }))
    const model = await exported('reduced.onnx')
    expect(() => runRecipe(model)).toThrow(/could not convert string to float/)
  })
})

test('SQL gives no prediction rather than a wrong one', async () => {
  const { rows, predictions, exported } = await finished('regression', 'linear')
  const sql = readFileSync(await exported('reduced.sql'), 'utf8')
  const unread = [{ age: '$41' }, { age: '41,5' }, { opened: '31/12/2024' }, { opened: '2024' }]
  const found = runSql(
    sql,
    unread.map((cells) => ({ ...rows[0], ...cells })),
  )
  expect(found.map((row) => row.at(-1))).toEqual(unread.map(() => null))
  expect(() => runSql(sql, [{ other: 1 }])).toThrow(/no such column: new_rows\./)
  const [scoredBefore] = runSql(sql, [{ winnow_score_1: 7, prediction: 7, ...rows[0] }])
  expect(scoredBefore.at(-1)).toBeCloseTo(predictions[0][0], 6)
})

test('SQL holds a model of more columns than SQLite adds up in one go', () => {
  const names = range(1500).map((place) => `x${place}`)
  const terms = names.map(() => ({ centre: -1, slopes: [2], gap: [0] }))
  const sql = exportSql({
    features: names.map((name) => ({ name, column: name, levels: null, datePart: null })),
    target: { name: 'y', classes: null },
    parameters: { kind: 'linear', link: 'identity', base: [5], terms },
  })
  expect(runSql(sql, [Object.fromEntries(names.map((name) => [name, 3]))])[0].at(-1)).toBe(12_005)
})

test('a model that is no formula is refused as SQL', async () => {
  const { exported } = await finished('regression', 'boosted')
  await expect(exported('reduced.sql')).rejects.toThrow(/cannot be exported as SQL.*linear and additive/)
})
