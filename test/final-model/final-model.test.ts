import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { calibrateIntervals, coverageOf } from '../../src-main/final-model/intervals.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { customers, finished, readCsv } from './support.ts'

test('the final model has seen the latest rows, which the tested one had not', async () => {
  const { age, plan, idle, y } = customers(1)
  const isNew = (row) => row >= 330 && row % 2 === 0
  const table = { age, idle, day: range(400), plan: plan.map((one, row) => (isNew(row) ? 'new' : one)) }
  const outcomes = y.map((value, row) => (isNew(row) ? 2 * age[row] + 60 : value))
  const { call, score, sealed } = await finished({ ...table, y: outcomes }, { time: 'day' })
  expect(await call('finalModel.get', {})).toMatchObject({
    rows: 400,
    testedRows: 80,
    columns: ['age', 'plan'],
  })
  const { predictions, warnings } = await score({ age: [40], plan: ['new'] })
  expect(Math.abs(predictions[0][0] - 140)).toBeLessThan(3)
  expect(warnings).toEqual([])
  expect(
    mean((await sealed()).filter(({ row }) => isNew(row)).map((one) => one.y - one['predicted y'])),
  ).toBeGreaterThan(35)
})

test('a later day is neither outside the range nor drift', async () => {
  const table = (seed, first) => {
    const { age, y } = customers(seed)
    const days = range(400).map((row) => new Date(Date.UTC(2024, 0, first + row)))
    const day = days.map((date) => date.toISOString().slice(0, 10))
    return { age, day, y: y.map((value, row) => value + 50 * (days[row].getUTCDay() === 0)) }
  }
  const { call, score } = await finished(table(1, 1), { time: 'day' }, ['age', 'day'])
  expect((await score(table(2, 401))).warnings).toEqual([])
  expect((await call('recheck.compute', { path: csvFile(table(2, 401)), select: false })).failures).toEqual(
    [],
  )
})

test.each([0.2, 0])(
  'the tested rows give the scores and the coverage again, at a test share of %s',
  async (testShare) => {
    const table = customers(2)
    const { call, holdout, sealed } = await finished(table, { testShare })
    const rows = await sealed()
    expect(rows).toHaveLength(testShare ? 80 : 400)
    expect(rows.map(({ y }) => y)).toEqual(rows.map(({ row }) => table.y[row]))
    const rmse = (name) => Math.sqrt(mean(rows.map((one) => (one.y - one[name]) ** 2)))
    expect(holdout.metrics.find(({ metric }) => metric === 'rmse')).toMatchObject({
      kept: { value: expect.closeTo(rmse('predicted y'), 9) },
      all: { value: expect.closeTo(rmse('predicted y (all columns)'), 9) },
    })
    const covered = mean(
      rows.map((one) => Number(one['y low (90%)'] <= one.y && one.y <= one['y high (90%)'])),
    )
    expect((await call('finalModel.get', {})).coverage).toEqual([{ target: 'y', share: covered }])
    expect(covered).toBeGreaterThan(0.8)
  },
)

test.each([
  ['even noise', (expected, random) => expected + randomNormal(random)],
  ['a skewed amount', (expected, random) => -expected * Math.log(1 - random())],
  [
    'an amount that is mostly 0',
    (expected, random) => (random() < 0.7 ? 0 : (-expected / 0.3) * Math.log(1 - random())),
  ],
])('intervals cover low and high predictions alike: %s', (_, draw) => {
  const random = createRandom(3)
  function rowsOf(rows, from, to) {
    const predictions = Float64Array.from(range(rows), () => Math.exp(from + (to - from) * random()))
    const target = {
      name: 'y',
      task: 'regression',
      classes: null,
      values: predictions.map((one) => draw(one, random)),
    }
    return { truth: { rows, target }, predictions }
  }
  const intervals = calibrateIntervals(rowsOf(4000, 0, 4), 0.9)
  for (const { truth, predictions } of [rowsOf(4000, 0, 1), rowsOf(4000, 3, 4)])
    expect(Math.abs(coverageOf(intervals, truth, predictions)[0].share - 0.9)).toBeLessThan(0.035)
})

test('a reason is the coefficient times the distance from the mean', async () => {
  const table = customers(4)
  const { added } = await (
    await finished(table)
  ).score({ age: [60, 41], plan: ['gold', 'basic'] }, { reasons: 5 })
  const gold = mean(table.plan.map((plan) => Number(plan === 'gold')))
  expect([added['reason 1'], added['reason 2'], added['reason 3']]).toEqual([
    ['age', 'plan'],
    ['plan', 'age'],
    undefined,
  ])
  expect(Math.abs(added['effect 1'][0] - 2 * (60 - mean(table.age)))).toBeLessThan(1.5)
  expect(Math.abs(added['effect 1'][1] + 30 * gold)).toBeLessThan(1.5)
})

test('the decision follows the cut-off, and a stale model does not score', async () => {
  const table = customers(5)
  const { call, score } = await finished(
    { ...table, y: table.y.map((y) => (y > 110 ? 'yes' : 'no')) },
    { cutoff: 0.1 },
  )
  for (const cutoff of [0.1, 0.8]) {
    await call('project.configure', { cutoff })
    const { predictions, added } = await score(table)
    expect(added['predicted y']).toEqual(predictions.map(([, yes]) => (yes > cutoff ? 'yes' : 'no')))
    expect(predictions.some(([, yes]) => yes > cutoff !== yes > 0.5)).toBe(true)
  }
  await call('project.configure', { seed: 1 })
  expect(await call('finalModel.get', {})).toBeNull()
  await expect(score(table)).rejects.toThrow('settings have changed')
})

const base = customers(6, 240)
const years = range(240).map((row) => 1 + (row % 3))
const followed = range(240).map((row) => 60 + ((row * 37) % 120))
const graded = base.y.map((y) => (y < 80 ? 1 : y < 110 ? 2 : 3))

test.each([
  [
    { exposure: 'years' },
    { years, y: base.y.map((y, row) => Math.round((y * years[row]) / 20)) },
    ['predicted y per unit of years', 'expected y', 'y low (90%)'],
  ],
  [
    { task: 'amount', learner: 'additive' },
    { y: base.y.map((y) => Math.exp(y / 30)) },
    ['predicted y', 'y high (90%)'],
  ],
  [{ task: 'ordinal', learner: 'boosted' }, { y: graded }, ['predicted y', 'probability of 3']],
  [
    { event: 'died', horizon: 100 },
    {
      y: base.y.map((y, row) => Math.min(y, followed[row])),
      died: base.y.map((y, row) => Number(y < followed[row])),
    },
    ['chance of the event by then'],
  ],
  [
    { otherTargets: ['z'], learner: 'tree' },
    { z: graded.map((grade) => 'abc'[grade - 1]) },
    ['y low (90%)', 'probability of z: c', 'reason 1 for z'],
  ],
])('every kind of target is scored, recounted and checked later: %j', async (setup, outcomes, names) => {
  const table = { ...base, ...outcomes }
  const { call, score, sealed } = await finished(table, setup)
  const { added, predictions } = await score(table, { reasons: 1 })
  expect(Object.keys(added)).toEqual(expect.arrayContaining(names))
  expect(names.flatMap((name) => added[name])).not.toContain(null)
  expect((await score({ plan: base.plan, age: base.age })).predictions).toEqual(predictions)
  expect(Object.keys((await sealed())[0])).toEqual(
    expect.arrayContaining(['row', 'y', names[0], ...Object.keys(outcomes)]),
  )
  if (setup.exposure) expect(sum(added['expected y']) / sum(table.y)).toBeCloseTo(1, 2)
  const { bias } = await call('recheck.compute', { path: csvFile(table), select: false })
  expect(new Set(bias.map(({ isClear }) => isClear))).toEqual(new Set([false]))
})

test('a project of the first release scores with the model that it saved, and says what that lacks', async () => {
  const [path, out] = ['old.winnow', 'sealed.csv'].map((name) => join(scratchFolder(), name))
  copyFileSync(packagePath('test', 'fixtures', 'projects', 'format-1.winnow'), path)
  const { call } = createWorkbench()
  const { study } = await call('project.open', { path })
  expect(await call('finalModel.get', {})).toMatchObject({ hasEveryRow: false, rows: study.workingRows })
  const file = packagePath('examples', 'penguins.csv')
  const { listed, classes, warnings } = await call('model.predictFile', { file, list: true })
  expect(warnings.join()).toContain('without the sealed rows')
  await call('report.csv', { table: 'sealed', path: out })
  const rows = readCsv(out)
  expect(rows).toHaveLength(study.sealedRows)
  for (const one of rows)
    expect(listed.predictions[one.row][0]).toBeCloseTo(one[`probability of ${classes[0]}`], 6)
})
