import { copyFileSync, linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { read } from '@e965/xlsx'
import Database from 'better-sqlite3'
import * as fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { csvChunks } from '../../src-main/report/csv.ts'
import { xlsxChunks } from '../../src-main/report/xlsx.ts'
import { guarded, unguarded } from '../../src-main/table/formula-guard.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { withoutRemedies } from '../../src-shared/message.ts'
import { scratchFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

const rowsOf = (count, row) => Array.from({ length: count }, (_, at) => row(at))
const parsed = (path, delimiter = ',') =>
  Papa.parse(readFileSync(path, 'utf8'), { delimiter, skipEmptyLines: true }).data
const cellsOf = (bytes) => read(bytes, { dense: true, cellDates: true, UTC: true }).Sheets.Table['!data']

/** A project whose path has not begun, so that it keeps every column. */
async function keepingAll(contents) {
  const { call, events } = createWorkbench()
  const file = scratchFile('own.csv', contents)
  const state = await call('project.create', {
    from: { file },
    setup: { target: 'y', learner: 'linear', shapley: 'off' },
  })
  await call('selection.start', {})
  const reduced = async (name, verbatim) =>
    (await call('report.csv', { path: join(dirname(file), name), table: 'reduced', verbatim })).path
  const notices = () => events.flatMap(({ kind, text }) => (kind === 'notice' ? withoutRemedies(text) : []))
  return { call, file, state, reduced, notices }
}

const awkward = [
  ['-log p', 'Water  (kg) ', 'two\nlines', '@test', 'day', 'y'],
  ...rowsOf(60, (at) => [
    at === 1 ? 'NA' : `${((at * 7) % 11) - 5}.5`,
    `${(at * 5) % 13}%`,
    `00${at % 3}`,
    ['-a', '=1+1', "'=own", 'A+'][at % 4],
    `2024-03-${10 + (at % 17)}`,
    String(at % 9) + '.25',
  ]),
]

test.each([
  ['=1+1', true],
  ['+cmd|x', true],
  ['-2+3', true],
  ['@A1', true],
  [' =1', true],
  ['=1\n+2', true],
  ["'=1", true],
  [" '=1", true],
  ['-1.5e-3', false],
  ['-1,5', false],
  ['-', false],
  ['a=b', false],
  ["'tis", false],
])('the cell %j is guarded: %s', (cell, isGuarded) => {
  expect(guarded(cell)).toBe(isGuarded ? `'${cell}` : cell)
})

test('any text comes back from a guard, a CSV file and a workbook as it was', async () => {
  const unit = fc.constantFrom(...`'=-+@ \t\n",;<&1a年🙂\u0001`, '_x0041_', '&amp;')
  const rows = Array.from(
    fc.sample(fc.tuple(fc.string({ unit, minLength: 1 }), fc.string({ unit, minLength: 1 })), {
      numRuns: 500,
      seed: 1,
    }),
  )
  expect(rows.flat().map(guarded).map(unguarded)).toEqual(rows.flat())
  expect(
    Papa.parse(await text(csvChunks({ rows })), { delimiter: ',', newline: '\r\n' }).data.slice(0, -1),
  ).toEqual(rows)
  expect(cellsOf(await buffer(xlsxChunks({ rows }))).map((row) => row.map(({ v }) => v))).toEqual(rows)
})

test('Winnow reads each form of the reduced table as it read the source', async () => {
  const { file, reduced, notices } = await keepingAll(Papa.unparse(awkward))
  const { table } = await readTableFile(file)

  expect(parsed(await reduced('exact.csv', true))).toEqual(awkward)
  const cells = cellsOf(readFileSync(await reduced('typed.xlsx')))
  expect(cells[0].map(({ v }) => v)).toEqual(awkward[0])
  expect(Array.from(cells[2], (cell) => cell && [cell.t, cell.v, cell.f])).toEqual([
    undefined,
    ['n', 0.05, undefined],
    ['s', '001', undefined],
    ['s', '=1+1', undefined],
    ['d', new Date('2024-03-11'), undefined],
    ['n', 1.25, undefined],
  ])
  expect(notices()).toEqual([])

  const safe = await reduced('safe.csv')
  expect(
    parsed(safe)
      .slice(0, 4)
      .map((row) => row[3]),
  ).toEqual(["'@test", "'-a", "'=1+1", "''=own"])
  expect(notices()).toEqual([expect.stringContaining(`A leading ' was put on 47 cells, such as "-log p"`)])
  expect((await readTableFile(safe)).notes).toContainEqual(expect.stringContaining("without the leading '"))
  for (const name of ['exact.csv', 'typed.xlsx', 'safe.csv'])
    expect((await readTableFile(join(dirname(file), name))).table).toEqual(table)
})

test('tidied names get a note, and the code spells them as the file does', async () => {
  const { call, state } = await keepingAll(Papa.unparse(awkward))
  expect(state.source.notes).toContainEqual(expect.stringContaining('2 names: "Water (kg)" and "two lines"'))
  const { python, r, sql } = await call('report.snippets', {})
  const names = awkward[0].slice(0, -1)
  expect(JSON.parse(python.slice('kept = '.length).replace(/,\n]/, ']'))).toEqual(names)
  expect(r).toContain('kept <- trimws(c(\n  "-log p",\n  "Water  (kg) ",\n  "two\\nlines",')
  const database = new Database(':memory:').exec(`CREATE TABLE your_table ([${names.join('], [')}])`)
  expect(
    database
      .prepare(sql)
      .columns()
      .map(({ name }) => name),
  ).toEqual(names)
})

test('a file with decimal commas comes out with its own mark and delimiter', async () => {
  const rows = [['Größe', 'y'], ...rowsOf(60, (at) => [`1.${170 + (at % 23)},7`, `${at % 7},25`])]
  const { reduced } = await keepingAll(Papa.unparse(rows, { delimiter: ';' }))
  expect(readFileSync(await reduced('out.csv'), 'utf8')).toContain('Größe;y\r\n1.170,7;0,25\r\n')
  expect(cellsOf(readFileSync(await reduced('out.xlsx')))[1].map(({ v }) => v)).toEqual([1170.7, 0.25])
  expect(await text(csvChunks({ rows: [[1.5, 'a;b']], reading: { decimal: ',', delimiter: ',' } }))).toBe(
    '1,5;"a;b"\r\n',
  )
})

test('a table that Excel cannot hold is refused', async () => {
  await expect(buffer(xlsxChunks({ rows: [['x'.repeat(40_000)]] }))).rejects.toThrow(/32,767 characters.*CSV/)
  await expect(buffer(xlsxChunks({ rows: Array(1_048_577).fill([]) }))).rejects.toThrow(/1,048,576 rows/)
})

test('no output replaces an input, under any of its names', async () => {
  const { call, file, state } = await keepingAll(Papa.unparse(awkward))
  const folder = scratchFolder()
  const [moved, link, alias, later] = ['moved.csv', 'link.pdf', 'project.csv', 'later.csv'].map((name) =>
    join(folder, name),
  )
  copyFileSync(file, moved)
  symlinkSync(file, link)
  linkSync(state.path, alias)
  writeFileSync(file, Papa.unparse(awkward.slice(0, 50)))
  writeFileSync(later, Papa.unparse(awkward.slice(0, 40)))
  for (const path of [file, moved, link, alias]) {
    await expect(call('report.csv', { path })).rejects.toThrow(/would overwrite it/)
  }
  await expect(call('report.csv', { path: join(folder, 'other.WINNOW') })).rejects.toThrow(/project's name/)
  expect(parsed(file)).toEqual(awkward.slice(0, 50))
  expect(readdirSync(folder)).toHaveLength(4)

  await call('report.csv', { path: later })
  expect(parsed(later)[0][0]).toBe('column')
})
