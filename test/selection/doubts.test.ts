import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { winnow } from '../support/cli.ts'
import { scratchFile } from '../support/scratch.ts'
import { csvOfRows } from '../support/tables.ts'
import { createWorkbench } from '../support/workbench.ts'

const casePath = (name) => packagePath('test', 'fixtures', 'cases', `${name}.csv`)

function fileOf(rows, draw) {
  const random = createRandom(3)
  return scratchFile('rows.csv', csvOfRows(range(rows).map((at) => draw(() => randomNormal(random), at))))
}

function linear(normal) {
  const [a, b, c, idle] = range(4).map(normal)
  return { a, b, c, idle, y: 2 * a + 1.5 * b + c + normal() }
}

async function select(file, setup) {
  const { call } = createWorkbench()
  const all = { target: 'y', learner: 'linear', shapley: 'off', ...setup }
  await call('project.create', { from: { file }, setup: all, path: null })
  await call('selection.start', {})
  await call('selection.run', { until: 'recommendation' })
  const { holdout, branches, stretches } = await call('selection.finish', {})
  return {
    ...holdout,
    call,
    stretches,
    verdict: branches[0].recommendation.verdict,
    warnings: holdout.warnings.map(withFlags).join('\n'),
    r2: holdout.metrics.find(({ metric }) => metric === 'r2').kept.value,
  }
}

test.each([
  ['upsampled-pure-noise', '320 rows repeat'],
  ['repeated-customers', 'grouped by it'],
])('nothing predicts %s', async (name, said) => {
  expect(await select(casePath(name), { learner: 'boosted' })).toMatchObject({
    verdict: 'nothing-predicts',
    predicts: false,
    warnings: expect.stringContaining(said),
  })
})

test('random walks are not clear, and their order is time only when the analyst says so', async () => {
  const at = { a: 0, b: 0, c: 0, y: 0 }
  const file = fileOf(400, (normal) =>
    Object.fromEntries(Object.keys(at).map((name) => [name, (at[name] += 0.2 + normal())])),
  )
  const { verdict, stretches, text, warnings, call } = await select(file, { learner: 'boosted' })
  expect([verdict, stretches.count]).toEqual(['inconclusive', 5])
  for (const figure of [stretches.shuffled, stretches.unbroken])
    expect(text.split('. ')[0]).toContain(figure.toFixed(3))
  expect(warnings).toContain('--row-order oldest-first')
  const { features } = await call('importance.compute', {})
  expect(features.map((column) => column.verdict)).not.toContain('needed')
  expect(await select(file, { rowOrder: 'oldest-first' })).toMatchObject({ stretches: null, rows: 80 })
})

test('a series whose columns do act is not doubted', async () => {
  let a = 0
  const file = fileOf(400, (normal) => ({ a: (a += normal()), b: normal(), y: a + 3 * normal() }))
  expect(await select(file)).toMatchObject({ verdict: 'clear', stretches: null, warnings: '' })
})

test('the weekday and month of the time are features', async () => {
  const file = fileOf(1100, (normal, at) => {
    const day = new Date(Date.UTC(2021, 0, 1 + at))
    const y = 3 * Number(day.getUTCDay() % 6 > 0) + 2 * Number(day.getUTCMonth() > 5) + normal()
    return { day: day.toISOString().slice(0, 10), x: normal(), y }
  })
  const { kept, r2 } = await select(file, { time: 'day', keep: ['day'], learner: 'boosted' })
  expect([kept, r2 > 0.6]).toEqual([['day'], true])
})

test.each([0.2, 0])(
  'one wild value changes no choice, and is tested as it is, with a test share of %d',
  async (testShare) => {
    const file = fileOf(1000, (normal, at) => ({ ...linear(normal), ...(at === 7 && { y: 99_999 }) }))
    const { kept, warnings, r2 } = await select(file, { testShare })
    expect([kept, warnings]).toEqual([['a', 'b', 'c'], expect.stringContaining('99999 in row 7')])
    expect([r2 < 0.1, warnings.includes('test scores row 7')]).toEqual([testShare === 0, testShare === 0])
  },
)

test('a few heavy rows give no verdict either way, and their number is said', async () => {
  const file = fileOf(600, (normal, at) => ({ ...linear(normal), w: at % 200 ? 1 : 1e6 }))
  const { verdict, predicts, warnings, call } = await select(file, { weight: 'w' })
  expect([verdict, predicts, warnings]).toEqual([
    'inconclusive',
    true,
    expect.stringContaining('2 of the 600 rows hold half'),
  ])
  const [{ recommendation }] = (await call('selection.get', {})).branches
  expect(`${recommendation.text} ${warnings}`.match(/as much as \d+/g)).toHaveLength(1)
  const { features } = await call('importance.compute', {})
  expect(new Set(features.map((column) => column.verdict))).toEqual(new Set(['unclear']))
})

test('a likely leak reaches the conclusion and the warnings', async () => {
  const { text, warnings } = await select(casePath('leak'), { target: 'returned' })
  expect([text, warnings]).toEqual([
    expect.stringContaining('a likely leak (refund)'),
    expect.stringContaining('"refund" is a likely leak'),
  ])
})

test('the command line takes the grouping back', async () => {
  const inspect = ['inspect', casePath('repeated-customers'), '--target', 'y']
  expect((await winnow(inspect)).stdout).toContain('--no-group takes that back')
  expect((await winnow([...inspect, '--no-group'])).stdout).toContain('Make it the group')
})
