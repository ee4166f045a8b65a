import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { createRandom, randomNormal, randomPoisson, type Random } from '../../src-main/compute/random.ts'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { score } from '../../src-main/evaluation/scores.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { winnow } from '../support/cli.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { amountTarget, countTarget } from '../support/targets.ts'
import { createWorkbench } from '../support/workbench.ts'

/** `a` and `b` act. The exposure follows `idle`, so a fit that ignored it would keep that column. */
function tableOf(outcome: (score: number, years: number, random: Random) => unknown, seed: number) {
  const random = createRandom(seed)
  const [a, b, idle] = range(3).map(() => range(400).map(() => randomNormal(random)))
  const years = idle.map((value) => Math.exp(0.8 * value))
  return { a, b, idle, years, y: years.map((own, row) => outcome(0.8 * a[row] + 0.5 * b[row], own, random)) }
}

const counted = (score, years, random) => randomPoisson(random, years * Math.exp(score))
const skewed = (score, _, random) => Math.exp(3 * score + 0.6 * randomNormal(random))
const graded = (score, _, random) =>
  ['low', 'medium', 'high'][[-1, 1].filter((cut) => 2 * score + randomNormal(random) > cut).length]

test.each([
  ['count', counted, { exposure: 'years' }, 'deviance-explained', 'actual against expected'],
  ['amount', skewed, { ignore: ['years'] }, 'deviance-explained', 'actual against expected'],
  ['ordinal', graded, { ignore: ['years'] }, 'ranked-probability', 'the grades low, medium and high'],
] as const)(
  'a target of the task %s goes from the ranking to a later check',
  async (task, outcome, own, metric, words) => {
    const { call } = createWorkbench()
    const setup = { target: 'y', learner: 'linear', ...own } as const
    const state = await call('project.create', { from: { file: csvFile(tableOf(outcome, 1)) }, setup })
    expect([state.study?.task, state.setup.metric]).toEqual([task, metric])

    const { features } = await call('importance.compute', {})
    expect(features.filter(({ verdict }) => verdict === 'needed').map(({ name }) => name)).toEqual(['a', 'b'])
    await call('selection.start', {})
    await call('selection.run', { until: 'recommendation' })
    const { holdout } = await call('selection.finish', {})
    expect(holdout?.kept).toEqual(['a', 'b'])
    const names = holdout?.metrics.map((one) => one.metric)
    expect(names).toEqual(expect.arrayContaining([metric, 'r2', 'gini']))
    expect(holdout?.metrics[0].kept.low).toBeGreaterThan(0.2)

    const { scores } = await call('recheck.compute', { path: csvFile(tableOf(outcome, 2)), select: false })
    expect(scores[0].metric).toBe(metric)
    expect(scores[0].kept.value).toBeGreaterThan(0.4)

    const path = join(scratchFolder(), 'report.pdf')
    await call('report.pdf', { path })
    const { text } = await extractText(new Uint8Array(readFileSync(path)), { mergePages: true })
    expect(text.replace(/\s+/g, ' ')).toContain(words)
    expect(text).not.toContain('target’s variance')
  },
)

test('CXPlain credits a count’s columns by its deviance', async () => {
  const table = tableOf(counted, 1)
  const file = csvFile(table)
  const words = ['--target', 'y', '--exposure', 'years', '--learner', 'linear', '--json']
  const { json } = await winnow(['explain', file, ...words, '--method', 'granger', '--rows', '0-199'])
  expect(json).toMatchObject({ loss: 'own', features: ['a', 'b', 'idle'] })
  const [a, b, idle] = json.global.map(({ importance }) => importance)
  expect(a.low).toBeGreaterThan(b.high)
  expect(idle.high).toBeLessThan(0.1)
})

test.each(['linear', 'additive', 'boosted', 'auto'] as const)(
  '%s predicts the rate, whatever the exposure',
  async (name) => {
    const { a, b, idle, years, y } = tableOf(counted, 3)
    const target = { name: 'y', ...countTarget(Float64Array.from(y as number[]), Float64Array.from(years)) }
    const data = { ...datasetOf({ a, b, idle }, y), target }
    const run = createRun()
    const rates = await (await learnerNamed(name).fit(data, [0, 1, 2], 0, run)).predictDataset(data, run)
    const errors = rates.map((rate, row) => Math.abs(Math.log(rate) - 0.8 * a[row] - 0.5 * b[row]))
    expect(mean(errors)).toBeLessThan(name === 'boosted' ? 0.35 : 0.15)
  },
)

test('the blend is not ruined by an amount that is linear in a long-tailed column', async () => {
  const random = createRandom(4)
  const [train, fresh] = range(2).map(() => {
    const size = range(400).map(() => Math.exp(1.3 * randomNormal(random)))
    const y = size.map((own) => (2 + 10 * own) * Math.exp(0.1 * randomNormal(random)))
    return { ...datasetOf({ size }, y), target: { name: 'y', ...amountTarget(Float64Array.from(y)) } }
  })
  const run = createRun()
  const r2Of = async (name) =>
    score('r2', fresh, await (await learnerNamed(name).fit(train, [0], 0, run)).predictDataset(fresh, run))
  expect(await r2Of('linear')).toBeLessThan(0)
  expect(await r2Of('auto')).toBeGreaterThan(0.9)
})

test('a new task brings its own metric, and a chosen one stays while it suits', async () => {
  const { call } = createWorkbench()
  await call('project.create', {
    from: { file: csvFile(tableOf(counted, 1)) },
    setup: { target: 'y', task: 'count' },
  })
  const metricAfter = async (patch) => (await call('project.configure', patch)).setup.metric
  expect(await metricAfter({ task: 'regression' })).toBe('r2')
  expect(await metricAfter({ metric: 'mae' })).toBe('mae')
  expect(await metricAfter({ task: 'count' })).toBe('mae')
  expect(await metricAfter({ metric: 'r2' })).toBe('r2')
  expect(await metricAfter({ seed: 1 })).toBe('r2')
})

test('the command line names the task, and refuses what cannot take it or is given twice', async () => {
  const rank = [
    'rank',
    csvFile(tableOf(counted, 1)),
    '--target',
    'y',
    '--exposure',
    'years',
    '--shapley',
    'off',
  ]
  const [listed, forest, twice] = await Promise.all([
    winnow([...rank, '--learner', 'linear', '--ignore', 'a', '--ignore', 'b', '--json']),
    winnow([...rank, '--learner', 'forest']),
    winnow([...rank, '--exposure', 'idle']),
  ])
  expect(listed.json).toMatchObject({ task: 'count', features: [{ name: 'idle' }] })
  expect([forest.status, twice.status]).toEqual([2, 2])
  expect(forest.stderr).toContain('"Random forest" does not take a count target')
  expect(twice.stderr).toContain("'--exposure <column>' takes one value, and was given twice")
})
