import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { winnow } from '../support/cli.ts'
import { scratchFile } from '../support/scratch.ts'
import { build, cellsOf, flagsOf, profile } from '../support/tables.ts'
import { createWorkbench } from '../support/workbench.ts'

const casePath = (name) => packagePath('test', 'fixtures', 'cases', `${name}.csv`)
const readCase = async (name) => (await readTableFile(casePath(name))).table
const variablesOf = ({ dataset }) => dataset.variables.map(({ name }) => name)

test('a copied column is flagged, and both copies stay', async () => {
  const table = await readCase('copied-column')
  expect(await flagsOf(table, { target: 'y' })).toEqual({ a_again: ['duplicate'] })
  expect(variablesOf(build(table, { target: 'y' }))).toEqual(['a', 'a_again', 'noise'])
})

test('constant and identifier columns are left out, reversibly', async () => {
  const table = await readCase('constant-and-id')
  expect(await flagsOf(table, { target: 'y' })).toEqual({
    customer: ['identifier'],
    row_no: ['identifier'],
    rate: ['constant'],
  })
  expect(variablesOf(build(table, { target: 'y' }))).toEqual(['a'])
  expect(variablesOf(build(table, { target: 'y', keep: ['rate'], include: ['row_no'] }))).toEqual([
    'row_no',
    'rate',
    'a',
  ])
})

test('a category of many levels is one feature', async () => {
  const built = build(await readCase('many-levels'), { target: 'y' })
  expect(built.dataset.features[1].levels.length).toBeGreaterThan(40)
  expect([variablesOf(built), built.notes]).toEqual([['a', 'branch'], []])
})

test('rows with a gap are used, and rows without a target are counted', async () => {
  const { dataset, notes } = build(await readCase('gaps'), { target: 'y' })
  expect(dataset.rows).toBe(195)
  expect(dataset.features[0].values.some(Number.isNaN)).toBe(true)
  expect(notes).toEqual(['Left out 5 rows without a value for the target "y".'])
})

test('text labels are the same target as 1 and 0', async () => {
  const table = await readCase('text-labels')
  const { dataset, notes } = build(table, { target: 'churned' })
  expect([...dataset.target.values]).toEqual(cellsOf(table).churned.map((label) => Number(label === 'Yes')))
  expect(notes.map(withFlags).join()).toContain('positive class of "churned" is "Yes"')
})

test('a class of one row is named', async () => {
  expect(
    build(await readCase('one-row-class'), { target: 'grade' })
      .notes.map(withFlags)
      .join(),
  ).toContain('class "C" has 1 row')
})

test.each([
  ['leak', 'returned', 'leak', 'refund'],
  ['leaking-date', 'churn', 'leak', 'cancel_date'],
  ['repeated-customers', 'y', 'entity', 'customer'],
  ['random-walk', 'y', 'time-order', 'day'],
])('%s is flagged, and the remedy clears the flag', async (name, target, kind, column) => {
  const table = await readCase(name)
  const ofKind = async (setup) =>
    (await profile(table, { target, autoGroup: false, ...setup })).findings.filter(
      (found) => found.kind === kind && found.columns.includes(column),
    )
  const findings = await ofKind({})
  expect(findings.map(({ columns }) => columns)).toEqual([[column]])
  const { patch } = findings[0].remedies[0]
  expect(await ofKind(patch)).toEqual([])
  expect(variablesOf(build(table, { target, calendar: false, ...patch }))).not.toContain(column)
})

test('with a time, the sealed rows are the latest', async () => {
  const { call } = createWorkbench()
  const setup = { target: 'y', time: 'day' }
  const { study } = await call('project.create', {
    from: { file: casePath('random-walk') },
    setup,
    path: null,
  })
  expect(study).toMatchObject({ variables: ['day', 'drift', 'other'], workingRows: 240, sealedRows: 60 })
})

test('inspect reads a European export without a target', async () => {
  const { rows, columns, notes } = (await winnow(['inspect', casePath('european'), '--json'])).json
  expect(rows).toBe(3)
  expect(columns).toMatchObject([
    { name: 'Größe', kind: 'number', missing: 0, mean: expect.closeTo(1.407), flags: [] },
    { name: 'Preis #1', kind: 'number', mean: expect.closeTo(1110.25) },
    { name: 'Ertrag', kind: 'number', mean: expect.closeTo(4) },
  ])
  expect(notes.join()).toMatch(/title.*empty row.*2 empty columns/)
})

test('inspect flags a leak, and asks about an ambiguous file with exit 2', async () => {
  expect((await winnow(['inspect', casePath('leak'), '--target', 'returned'])).stdout).toMatch(
    /^refund .* leak$/m,
  )
  const { status, stderr } = await winnow(['inspect', scratchFile('a.csv', 'day,n\n03/04/2025,1\n')])
  expect([status, stderr]).toEqual([2, expect.stringContaining('--date-order')])
})

test('a repair that cannot apply is refused, so the data can still be shown', async () => {
  const { call } = createWorkbench()
  await call('project.create', { from: { file: casePath('gaps') }, path: null })
  const repairs = [{ kind: 'row-filter', column: 'a', comparison: '>', value: '100' }]
  await expect(call('project.configure', { repairs })).rejects.toThrow('leaves no row')
  expect(await call('data.profile', {})).toMatchObject({ rows: 200, repairs: [] })
})
