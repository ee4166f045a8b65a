import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mapValues } from '../../src-main/compute/map-values.ts'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { stabilityIndex } from '../../src-main/table/drift.ts'
import { findKnownRows } from '../../src-main/table/known-rows.ts'
import { biasOf } from '../../src-main/final-model/later-errors.ts'
import { laterLosses } from '../../src-main/final-model/later-scores.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

/** y = 2a + 3 in the north + slope × b + noise, so that the first R² is 6 / 7. */
function quarter(seed, { rows = 1000, slope = 0, shift = 0, regions = ['north', 'south', 'west'] } = {}) {
  const random = createRandom(seed)
  const [a, b, idle, error] = range(4).map(() => range(rows).map(() => randomNormal(random)))
  const region = range(rows).map(() => regions[randomIndex(random, regions.length)])
  const y = a.map((value, row) => 2 * value + 3 * (region[row] === 'north') + slope * b[row] + error[row])
  return { a, b, idle: idle.map((value) => value + shift), region, y }
}

async function finished(path = null) {
  const { call } = createWorkbench()
  const setup = { target: 'y', learner: 'linear', shapley: 'off' }
  await call('project.create', { from: { file: csvFile(quarter(1)) }, setup, path })
  await call('selection.start', {})
  await call('selection.run', { until: 'recommendation' })
  expect((await call('selection.finish', {})).holdout.kept).toEqual(['a', 'region'])
  return { call, check: (columns) => call('recheck.compute', { path: csvFile(columns) }) }
}

const shiftsOf = ({ drift }) =>
  Object.fromEntries(
    drift.filter(({ shift }) => shift !== 'none').map(({ column, shift }) => [column, shift]),
  )

test('the stability index is the textbook sum, and a small sample needs more of it', () => {
  const textbook = 0.2 * Math.log(0.7 / 0.5) - 0.2 * Math.log(0.3 / 0.5)
  expect(stabilityIndex([5e5, 5e5], [7e5, 3e5])).toEqual({
    psi: expect.closeTo(textbook, 5),
    shift: 'moderate',
  })
  expect(stabilityIndex([10, 10], [14, 6]).shift).toBe('unclear')
  expect(stabilityIndex([100, 100], [104, 96]).shift).toBe('none')
})

test('an unchanged world keeps its score and its columns, in any column order', async () => {
  const { y, ...rest } = quarter(2)
  const result = await (await finished()).check({ y, ...rest, remark: rest.idle })
  expect(result.scores[0]).toMatchObject({ metric: 'r2', kept: { value: expect.closeTo(6 / 7, 1) } })
  expect(shiftsOf(result)).toEqual({})
  expect(result.selection).toEqual({ kept: ['a', 'region'], added: [], dropped: [] })
  expect(result.summary[0]).toContain('within noise')
  expect(result.summary[1]).toContain('as well as all')
})

test('where the order of the rows is time, a slow swing in a later file is no clear bias', async () => {
  const { call } = createWorkbench()
  const setup = { target: 'y', learner: 'linear', shapley: 'off', rowOrder: 'oldest-first' }
  await call('project.create', { from: { file: csvFile(quarter(1)) }, setup, path: null })
  await call('selection.start', {})
  await call('selection.finish', { columns: ['a', 'region'] })
  const later = quarter(2)
  later.y = later.y.map((value, row) => value + 2 * Math.sin((3 * Math.PI * row) / 1000))
  const [{ bias }] = (await call('recheck.compute', { path: csvFile(later), select: false })).bias
  // Taken as independent, the rows would show it beyond doubt.
  expect(bias.low).toBeLessThan(0)
  expect(bias.high).toBeGreaterThan(0)
})

test('a short file says how much worse the score may be', async () => {
  const { summary } = await (await finished()).check(quarter(2, { rows: 12 }))
  expect(summary[0]).toMatch(/within noise of .*, though it may be worse by up to/)
})

test('a changed world shows in the score, the drift and the new choice', async () => {
  const result = await (
    await finished()
  ).check(quarter(3, { slope: 2, shift: 1, regions: ['north', 'south', 'east'] }))
  expect(result.scores[0].kept.value).toBeLessThan(0.6)
  expect(result.summary[0]).toContain('clearly worse')
  expect(shiftsOf(result)).toMatchObject({ idle: 'large', region: 'large' })
  expect(result.drift.find(({ column }) => column === 'region').newCategories).toEqual(['east'])
  expect(result.selection.added).toEqual(['b'])
})

test('rows that the first file has are not scored as new', async () => {
  const { check } = await finished()
  const [first, later] = [quarter(1), quarter(4, { rows: 300 })]
  const both = Object.fromEntries(Object.keys(first).map((name) => [name, [...first[name], ...later[name]]]))
  expect((await check(both)).scores).toEqual((await check(later)).scores)
  expect((await check(first)).summary[0]).toContain('too good')
})

test('a file needs the kept columns and no more', async () => {
  const { check } = await finished()
  const { a, region, y } = quarter(5)
  expect((await check({ a, region, y })).scores[0]).toMatchObject({
    kept: { value: expect.closeTo(6 / 7, 1) },
    all: null,
  })
  expect(await check({ a, region })).toMatchObject({
    scores: [],
    selection: null,
    drift: [{ column: 'a' }, { column: 'region' }],
  })
  await expect(check({ a, y })).rejects.toThrow('lacks "region"')
})

test('a handful of rows gets no verdict on its score', async () => {
  const { check } = await finished()
  const { scores, summary, drift } = await check(quarter(7, { rows: 1 }))
  expect(scores).toEqual([])
  expect(summary).toEqual([
    expect.stringContaining('too few values'),
    expect.stringContaining('too few rows to tell'),
  ])
  expect(drift.map(({ shift }) => shift)).not.toContain('none')
  const { y, ...features } = quarter(7)
  expect((await check(features)).summary[0]).toContain('has no column y')
  expect((await check({ ...features, y: y.map(() => '') })).summary[0]).toContain(
    'No row of the file has a usable value',
  )
})

test('old rows are known again after their columns were rounded or rescaled', async () => {
  const { call } = await finished()
  const [first, later] = [quarter(1), quarter(4, { rows: 300 })]
  const both = Object.fromEntries(Object.keys(first).map((name) => [name, [...first[name], ...later[name]]]))
  const rounded = (values) => values.map((value) => Number(value.toFixed(2)))
  for (const changed of [
    { idle: rounded(both.idle) },
    { idle: both.idle.map((value) => 3 * value), b: both.b.map((value) => value.toPrecision(3)) },
    { a: both.a.map((value) => value.toPrecision(3)) },
    mapValues({ a: both.a, b: both.b, idle: both.idle, y: both.y }, rounded),
  ]) {
    const { scoredRows } = await call('recheck.compute', {
      path: csvFile({ ...both, ...changed }),
      select: false,
    })
    expect(scoredRows, Object.keys(changed).join()).toBe(300)
  }
})

test('the same customers with new outcomes are no copies', () => {
  const { a, b, idle } = mapValues(quarter(1), (values) => Float64Array.from(values))
  const outcomes = [b, idle].map((values) => values.map((value) => Number(value > 1.5)))
  const columns = { kept: [{ first: a, later: a }], removed: [{ first: b, later: idle }] }
  expect(findKnownRows({ ...columns, outcome: [{ first: outcomes[0], later: outcomes[1] }] })).toBeNull()
  expect(findKnownRows({ ...columns, outcome: [{ first: outcomes[0], later: outcomes[0] }] })).toEqual(
    a.map(() => 1),
  )
})

test('bias, error over time and drift in a protected column are found', async () => {
  const table = (seed, start, share) => {
    const rows = quarter(seed, { rows: 800 })
    return {
      ...rows,
      day: range(800).map((row) => start + row),
      sex: range(800).map((row) => ((row * 37) % 100 < share ? 'f' : 'm')),
    }
  }
  const { call } = createWorkbench()
  const setup = { target: 'y', learner: 'linear', shapley: 'off', time: 'day', protect: ['sex'] }
  await call('project.create', { from: { file: csvFile(table(1, 0, 50)) }, setup, path: null })
  await call('selection.start', {})
  await call('selection.finish', { columns: ['a', 'region'] })
  const check = (columns) => call('recheck.compute', { path: csvFile(columns), select: false })
  expect((await check(table(2, 800, 50))).failures).toEqual([])

  // The second half lies 2 higher, so its error is that and the noise of 1.
  const later = table(2, 800, 90)
  const { bias, overTime, drift, failures } = await check({
    ...later,
    y: later.y.map((y, row) => y + 2 * (row >= 400)),
  })
  expect(bias[0].bias.value).toBeCloseTo(-1, 0)
  expect(overTime.metric).toBe('rmse')
  overTime.periods.forEach(({ from, score }, at) => {
    expect(from).toBe(String(800 + 100 * at))
    expect(Math.abs(score.value - Math.sqrt(at < 4 ? 1 : 5))).toBeLessThan(0.3)
  })
  expect(overTime.periods).toHaveLength(8)
  expect(drift.find(({ column }) => column === 'sex')).toMatchObject({ role: 'protected', shift: 'large' })
  expect(failures.join()).toContain('Of the protected columns, sex has drifted')

  const shifted = await check({ ...later, y: later.y.map((y) => y + 1) })
  expect(shifted.failures.join()).toContain('predicts too low')
})

test('the bias of a survival model is against the Kaplan–Meier estimate', () => {
  // Of eight, one has the event, one leaves, and one of the other six has it: 1 − 7/8 × 5/6.
  const extras = { event: Float64Array.of(1, 0, 1, 0, 0, 0, 1, 0) }
  const values = Float64Array.of(1, 2, 3, 6, 6, 7, 8, 9)
  const target = { name: 't', task: 'survival', classes: null, values, extras, constants: { horizon: 5 } }
  const truth = { rows: 8, target, weights: null, groups: null, times: null }
  expect(
    biasOf(
      truth,
      values.map(() => Math.LN2),
      0.9,
    ),
  ).toMatchObject([{ predicted: expect.closeTo(0.5, 12), actual: expect.closeTo(13 / 48, 12) }])
})

test('a sealed score whose interval ends at 1 is not taken to be surer for that', () => {
  const sealed = { value: 1, low: 0.8, high: 1 }
  const kept = { value: 0.85, low: 0.82, high: 0.88 }
  const { againstFirst } = laterLosses(
    { metric: 'sensitivity', sealed, kept, all: null, loss: null },
    0,
    defaultSetup,
  )
  expect(againstFirst.loss.low).toBeCloseTo(0.15 - Math.hypot(0.2, 0.03), 12)
})

test('a file that lacks a class is said not to compare', async () => {
  const { call } = createWorkbench()
  const labelled = ({ a, b, y }, cut) => ({ a, b, y: y.map((value) => (value > cut ? 'high' : 'low')) })
  const setup = { target: 'y', learner: 'linear', shapley: 'off' }
  await call('project.create', { from: { file: csvFile(labelled(quarter(1), 2)) }, setup, path: null })
  await call('selection.start', {})
  await call('selection.finish', {})
  const path = csvFile(labelled(quarter(2), Infinity))
  const { notes } = await call('recheck.compute', { path, select: false })
  expect(notes.join(' ')).toContain('No scored row is of the class "high"')
})

test('the command keeps its result in the project, where a change makes it stale', async () => {
  const path = join(scratchFolder(), 'first.winnow')
  const { call, check } = await finished(path)
  await call('project.close', {})
  const { json } = await winnow(['recheck', path, csvFile(quarter(6)), '--json', '--no-select'])
  await call('project.open', { path })
  expect(await call('recheck.get', {})).toMatchObject([
    { scores: json.scores, selection: null, stale: false },
  ])
  await call('project.configure', { seed: 1 })
  expect(await call('recheck.get', {})).toMatchObject([{ stale: true }])
  await expect(check(quarter(7))).rejects.toThrow('settings have changed')
})

test('a later file with only some of the categories keeps them as the first file had them', async () => {
  const table = (count, countries, clauses) => {
    const country = range(count).map((row) => countries[row % countries.length])
    const clause = range(count).map((row) => clauses[Math.floor(row / 3) % clauses.length])
    const y = country.map(
      (name, row) => 3 * (name === 'NA') + 2 * (clause[row] === '1.10') + row / count / 10,
    )
    return csvFile({ country, clause, y })
  }
  const { call } = createWorkbench()
  const file = table(300, ['NA', 'DE', 'FR'], ['1.1', '1.10', 'annex', 'preamble', 'title'])
  await call('project.create', { from: { file }, setup: { target: 'y', learner: 'linear' }, path: null })
  await call('selection.start', {})
  await call('selection.finish', {})
  const { scores } = await call('recheck.compute', {
    path: table(61, ['NA'], ['1.1', '1.10']),
    select: false,
  })
  expect(scores[0].kept.value).toBeGreaterThan(0.99)
})
