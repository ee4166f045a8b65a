import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { findProxies } from '../../src-main/importance/proxies.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { presentProxy } from '../../src-shared/present/protection.ts'
import { winnow } from '../support/cli.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { named, normalColumns } from './support.ts'

const rows = 500
const draw = normalColumns(rows)
const [bowl, first, second, idle, noise] = range(5).map(draw)
const shop = range(rows).map((row) => (row % 10 === 0 ? '' : ['north', 'south', 'east'][row % 3]))
const y = noise.map(
  (value, row) => bowl[row] ** 2 + first[row] + second[row] + 2 * +(shop[row] === 'east') + value / 4,
)
const file = csvFile({ bowl, DI_1: first, DI_2: second, shop, idle, y })

async function open(setup = {}, from = file, path = null) {
  const { call } = createWorkbench()
  const project = await call('project.create', {
    from: { file: from },
    setup: { target: 'y', ...setup },
    path,
  })
  return { call, project }
}

test('a ranking leaves the sealed rows out, is saved, and goes stale with the setup', async () => {
  const { call, project } = await open({}, file, join(scratchFolder(), 'a.winnow'))
  expect(await call('importance.get', {})).toBeNull()
  expect(await call('importance.cost', {})).toMatchObject({
    columns: 5,
    rows: 400,
    shapley: 'exact',
    subsets: 32,
  })
  const ranking = await call('importance.compute', {})
  expect(ranking.rows).toBe(project.study.workingRows)
  expect(await call('importance.get', {})).toEqual({ ...ranking, stale: false, earlier: false })
  await expect(call('importance.compute', { allRows: true })).rejects.toThrow(/sealed test rows/)
  for (const [setup, stale] of [
    [{ tolerance: 0.01 }, false],
    [{ learner: 'tree' }, true],
    [{ learner: 'auto' }, false],
    [{ target: null }, true],
  ]) {
    await call('project.configure', setup)
    expect((await call('importance.get', {})).stale).toBe(stale)
  }
})

test('a wide table maps its strongest pairs, or those asked for, and says so', async () => {
  const spare = Object.fromEntries(range(18).map((i) => [`idle${i}`, draw()]))
  const echo = first.map((value, row) => value + idle[row] / 3)
  const { call } = await open({ estimator: 'linear', shapley: 'off' }, csvFile({ ...spare, first, echo, y }))
  const { columns, pairs, note } = await call('importance.interactions.compute', {})
  expect([columns.length, pairs.length]).toEqual([16, 120])
  expect(note).toMatch(/Of 20 columns, every pair of the 16 strongest/)
  expect(pairs.filter(({ kind }) => kind !== 'unclear')).toMatchObject([
    { first: 'first', second: 'echo', kind: 'redundancy' },
  ])
  await call('importance.interactions.compute', { columns: ['echo', 'idle3'] })
  expect(await call('importance.interactions.get', {})).toMatchObject({
    columns: ['idle3', 'echo'],
    stale: false,
  })
  await expect(call('importance.interactions.compute', { columns: ['echo', 'frist'] })).rejects.toThrow(
    /Did you mean "first"/,
  )
})

test("an effect's shape follows the truth, for a number and for a category with gaps", async () => {
  const { call } = await open()
  const [{ points }] = (await call('importance.effect', { column: 'bowl' })).curves
  expect(points.reduce((total, point) => total + point.rows, 0)).toBe(400)
  for (const { x, modelled } of points) expect(Math.abs(modelled - (x ** 2 + 0.6))).toBeLessThan(0.7)
  expect(points[0].observed.low).toBeGreaterThan(points[6].observed.high)

  const [byShop] = (await call('importance.effect', { column: 'shop' })).curves
  const at = (label) => byShop.points.find((point) => point.label === label).modelled
  expect(byShop.points.at(-1)).toMatchObject({ label: '(missing)', x: null })
  expect(Math.abs(at('east') - at('north') - 2)).toBeLessThan(0.5)
})

test("a class's share has an interval within 0 and 1, also where a band has one class", async () => {
  const { call } = await open(
    {},
    csvFile({ first, idle, y: first.map((value) => (value > 0 ? 'yes' : 'no')) }),
  )
  const { outcome, curves } = await call('importance.effect', { column: 'first', class: 'no' })
  expect(outcome).toBe('Share of y = no')
  expect(curves[0].points[0].observed).toEqual({
    value: 1,
    low: expect.closeTo(0.92, 1),
    high: expect.closeTo(1, 9),
  })
})

test('proxies are scored and named, and an unrelated protected column is cleared', async () => {
  const data = datasetOf({ bowl, first, second }, y)
  const codes = Int32Array.from(first, (value, row) => (row % 50 === 0 ? -1 : +(value + noise[row] / 2 > 0)))
  const columns = [
    { kind: 'category', name: 'sex', levels: ['F', 'M'], codes },
    { kind: 'number', name: 'age', values: Float64Array.from(idle) },
  ]
  const request = {
    data,
    table: { rows, columns },
    protect: ['sex', 'age'],
    learner: learnerNamed('boosted'),
    method: defaultSetup,
    seed: 0,
  }
  const [sex, age] = await findProxies({ ...request, kept: [0, 1, 2] }, createRun())
  expect(sex).toMatchObject({
    column: 'sex',
    metric: 'auc',
    overall: expect.closeTo(0.93, 1),
    through: ['first'],
  })
  expect(age).toMatchObject({ metric: 'r2', overall: expect.closeTo(0, 1), through: [] })
  const [without] = await findProxies({ ...request, kept: [0, 2] }, createRun())
  expect(presentProxy(without).sentence).toMatch(/do not clearly predict sex/)
})

test('rank gives the documented JSON on all rows, with a pattern of columns as one variable', async () => {
  const { json } = await winnow([
    'rank',
    file,
    '--target',
    'y',
    '--column-group',
    'DI=DI_*',
    '--interactions',
    '--json',
  ])
  const estimate = { value: expect.any(Number), low: expect.any(Number), high: expect.any(Number) }
  expect(json).toMatchObject({ rows, shapley: 'exact', learner: 'auto', explained: expect.any(Number) })
  expect(json.features).toMatchObject(
    ['bowl', 'DI', 'shop', 'idle'].map((name) => ({
      name,
      total: estimate,
      firstOrder: estimate,
      shapley: estimate,
    })),
  )
  expect(Math.abs(named(json, 'DI').total.value - 0.4)).toBeLessThan(0.12)
  expect(json.interactions.pairs).toHaveLength(6)
})

test('rank prints a table, and refuses exact effects of 30 columns', async () => {
  const { stdout } = await winnow(['rank', file, '--target', 'y', '--shapley', 'off'])
  expect(stdout).toMatch(/^bowl .*Needed$/m)
  const wide = csvFile({ ...Object.fromEntries(range(30).map((i) => [`x${i}`, draw()])), y })
  const refused = await winnow(['rank', wide, '--target', 'y', '--shapley', 'exact'])
  expect(refused).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/1,073,741,824 subsets.*sampled/),
  })
})
