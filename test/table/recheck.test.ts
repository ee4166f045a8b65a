import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { stabilityIndex } from '../../src-main/table/drift.ts'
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
  const { scores, summary } = await (await finished()).check(quarter(7, { rows: 1 }))
  expect(scores).toEqual([])
  expect(summary[0]).toContain('too few values')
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
