import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { utils, write } from '@e965/xlsx'
import Database from 'better-sqlite3'
import { parquetWriteBuffer } from 'hyparquet-writer'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { typeset } from '../../src-main/report/pdf/typeset.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { confusionLabels } from '../../src-shared/present/confusion.ts'
import { reportOf } from '../support/pdf.ts'
import { scratchFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

const inherited = ['__proto__', 'constructor', 'toString']
const random = createRandom(5)
const rows = range(150).map(() => {
  const [first, second] = [randomNormal(random), randomNormal(random)].map((value) =>
    Number(value.toFixed(2)),
  )
  const level = Math.floor(random() * 3)
  const score = first + second + level + 0.3 * randomNormal(random)
  return [first, second, inherited[level], inherited[Number(score > 0.3) + Number(score > 1.7)]]
})

test('columns, levels, classes and branches may be named like what every object inherits', async () => {
  const { call } = createWorkbench()
  const file = scratchFile('table.csv', Papa.unparse([[...inherited, 'valueOf'], ...rows]))
  const before = Object.getOwnPropertyDescriptors(Object.prototype)
  await call('project.create', {
    from: { file },
    setup: { target: 'valueOf', learner: 'linear', folds: 3, costs: [{ column: '__proto__', cost: 2 }] },
  })
  const { features } = await call('importance.compute', {})
  expect(features.map(({ name, verdict }) => [name, verdict]).sort()).toEqual(
    inherited.map((name) => [name, 'needed']),
  )
  await call('selection.start', {})
  for (const name of ['hasOwnProperty', '__proto__']) {
    await call('selection.branch', { name })
    await call('selection.remove', {})
  }
  await call('selection.finish', { columns: inherited })
  await call('rowShapley.compute', { rows: [0, 1] })
  await call('recheck.compute', {
    path: scratchFile(
      'later.csv',
      Papa.unparse([[...inherited, 'valueOf'], ...rows.map(([first, ...rest]) => [first + 0.001, ...rest])]),
    ),
    select: false,
  })

  const { classes, listed } = await call('model.predictFile', { file, list: true })
  const { predictions } = listed
  expect(classes.toSorted()).toEqual(inherited)
  const folder = scratchFolder()
  const sql = readFileSync(
    (await call('selection.exportModel', { path: join(folder, 'model.sql') })).path,
    'utf8',
  )
  const database = new Database(':memory:').exec(
    `CREATE TABLE new_rows (${inherited.map((name) => `"${name}"`)})`,
  )
  database.prepare('INSERT INTO new_rows VALUES (?, ?, ?)').run(rows[0].slice(0, 3))
  expect(database.prepare(sql).raw().get()).toContainEqual(expect.closeTo(predictions[0][0], 6))
  const onnx = await call('selection.exportModel', { path: join(folder, 'model.onnx') })
  await call('model.wrap', { from: { file: onnx.path } })
  expect((await call('model.predict', {})).predictions).toEqual(
    predictions.map((row) => row.map((chance) => expect.closeTo(chance, 4))),
  )

  for (const paper of ['a4', 'letter'])
    expect((await reportOf(call, paper)).pages[0]).toContain('__proto__, constructor and toString')
  expect(Object.getOwnPropertyDescriptors(Object.prototype)).toEqual(before)
})

test.each(inherited)('a workbook’s sheet and a Parquet column may be named %s', async (name) => {
  const book = {
    SheetNames: [name],
    Sheets: Object.fromEntries([
      [
        name,
        utils.aoa_to_sheet([
          [name, 'y'],
          [1, 2],
          [3, 5],
        ]),
      ],
    ]),
  }
  const columnData = [
    { name, data: [1, 3], type: 'DOUBLE' },
    { name: 'y', data: [2, 5], type: 'DOUBLE' },
  ]
  for (const bytes of [write(book, { type: 'buffer' }), Buffer.from(parquetWriteBuffer({ columnData }))]) {
    const [column] = (await readTableFile(scratchFile('table', bytes))).table.columns
    expect([column.name, [...column.values]]).toEqual([name, [1, 3]])
  }
})

test('a right-to-left name is set from the right, line by line, and a list keeps its order', () => {
  const runs = (text, ems) => typeset(text, ems).map((run) => run.text)
  expect(runs('Kept: גיל הלקוח 2, دخل (دولار) and x')).toEqual([
    'Kept: 2 ',
    'הלקוח',
    ' ',
    'גיל',
    ', (',
    'دولار',
    ') ',
    'دخل',
    ' and x',
  ])
  expect(runs('אחת שתיים שלוש', 7)).toEqual(['שתיים', ' ', 'אחת', ' \n', 'שלוש'])
})

test('long class names leave the headings of a confusion matrix to their numbers', () => {
  expect(confusionLabels(['no', 'yes']).columns).toEqual(['no', 'yes'])
  const long = ['first', 'second'].map((which) => `Acute infarction of the anterior wall, ${which} episode`)
  expect(confusionLabels(long)).toEqual({ rows: [`#1 ${long[0]}`, `#2 ${long[1]}`], columns: ['#1', '#2'] })
})
