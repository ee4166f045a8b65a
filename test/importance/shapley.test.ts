import { expect, test } from 'vitest'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { without } from '../../src-main/compute/without.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { planRanking } from '../../src-main/importance/cost.ts'
import { errorsOf } from '../../src-main/importance/estimator.ts'
import { planShapley } from '../../src-main/importance/plan.ts'
import { shapleyEffects } from '../../src-main/importance/shapley.ts'
import { totalIndices } from '../../src-main/importance/sobol.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { normalWorld } from '../support/known-indices.ts'
import { createRun } from '../support/run.ts'
import { estimatorOf, largestGap, watched } from './support.ts'

const tableOf = (columns, rows = 80) =>
  normalWorld({
    slopes: range(columns).map((i) => i % 3),
    correlation: (a, b) => 0.6 ** Math.abs(a - b),
    noise: 1,
  }).draw(rows, 1)
const linear = learnerNamed('linear')
const costing = (milliseconds) => ({ ...linear, closedForm: undefined, relativeCost: () => milliseconds })
const values = ({ effects }) => effects.map(({ value }) => value)

test('auto goes from exact to sampled to off as the counted work grows', () => {
  const kindOf = (columns, cost) =>
    planShapley(estimatorOf(tableOf(columns), {}, costing(cost)), columns).kind
  expect([kindOf(8, 100), kindOf(12, 1), kindOf(14, 100), kindOf(60, 500)]).toEqual([
    'exact',
    'exact',
    'sampled',
    'off',
  ])
})

test.each(['learner', 'linear', 'neighbours'])(
  'exact effects of 30 columns by %s are refused',
  (estimator) => {
    const plan = () => planRanking(estimatorOf(tableOf(30), { estimator, shapley: 'exact' }))
    expect(plan).toThrow(/1,073,741,824 subsets/)
    const offering = expect.toSatisfy((full) => withFlags(full).includes('(--shapley sampled)'))
    expect(plan).toThrow(expect.objectContaining({ full: offering }))
  },
)

test('a budget is kept, and one too small names the least that would do', async () => {
  const learner = watched(linear)
  const { kind } = await shapleyEffects(
    estimatorOf(tableOf(10), { budget: 120 }, learner),
    range(10),
    createRun(),
  )
  expect(kind).toBe('sampled')
  expect(learner.fitted.length).toBeGreaterThan(80)
  expect(learner.fitted.length).toBeLessThanOrEqual(120)
  expect(() => planShapley(estimatorOf(tableOf(10), { budget: 20 }), 10)).toThrow(/at least 92/)
})

test('sampled effects sum to v(all), and their intervals hold the exact ones', async () => {
  const data = tableOf(10, 5000)
  const run = createRun()
  const exact = values(await shapleyEffects(estimatorOf(data, { estimator: 'linear' }), range(10), run))
  let covered = 0
  for (const seed of range(10)) {
    const sampled = await shapleyEffects(
      estimatorOf(data, { estimator: 'linear', budget: 160, seed }),
      range(10),
      run,
    )
    expect(sum(values(sampled))).toBeCloseTo(sum(exact), 10)
    expect(largestGap(values(sampled), exact)).toBeGreaterThan(1e-3)
    covered += sampled.effects.filter(({ low, high }, i) => low <= exact[i] && exact[i] <= high).length
  }
  expect(covered).toBeGreaterThanOrEqual(85)
})

test('on a long table each sampled order is fitted in one fold, and the intervals still hold', async () => {
  const [data, run] = [tableOf(7, 10_000), createRun()]
  const exact = values(await shapleyEffects(estimatorOf(data, { shapley: 'exact' }, linear), range(7), run))
  let fits = 0
  const counting = {
    ...linear,
    predictOutOfFold(request, ...rest) {
      fits += request.subsets.length * (request.only === undefined ? request.folds.length : 1)
      return linear.predictOutOfFold(request, ...rest)
    },
  }
  const estimator = estimatorOf(data, { shapley: 'sampled', budget: 120 }, counting)
  const { effects } = await shapleyEffects(estimator, range(7), createRun())
  expect(fits).toBeLessThan(2 * 120)
  expect(sum(values({ effects }))).toBeCloseTo(sum(exact), 10)
  expect(largestGap(values({ effects }), exact)).toBeLessThan(0.02)
  expect(effects.filter(({ low, high }, i) => low <= exact[i] && exact[i] <= high).length).toBeGreaterThan(5)
  const [whole, ...byFold] = await Promise.all(
    [estimator, ...estimator.byFold].map((source) => errorsOf(source, [[1, 2]], run)),
  )
  expect(sum(byFold.map(([errors]) => sum(errors))) / 5 / sum(whole[0])).toBeCloseTo(1, 10)
})

test.each([1, 2, 3])('sampling %i variables is exact', async (count) => {
  const [sampled, exact] = await Promise.all(
    ['sampled', 'exact'].map((shapley) =>
      shapleyEffects(
        estimatorOf(tableOf(count + 1), { estimator: 'linear', shapley, budget: null }),
        range(count),
        createRun(),
      ),
    ),
  )
  expect(largestGap(values(sampled), values(exact))).toBeLessThan(1e-12)
})

test('a path that starts sampled reuses its subsets, turns exact, and is free from then on', async () => {
  const learner = watched(linear)
  const estimator = estimatorOf(tableOf(9), { budget: 128 }, learner)
  const run = createRun()
  const steps = []
  for (let variables = range(9); variables.length > 1; variables = without(variables, [variables[1]])) {
    const { kind } = await shapleyEffects(estimator, variables, run)
    await totalIndices(estimator, variables, run)
    steps.push({ kind, fits: learner.fitted.splice(0).length })
  }
  expect(steps.map(({ kind }) => kind)).toEqual([...Array(2).fill('sampled'), ...Array(6).fill('exact')])
  expect(steps[1].fits).toBeLessThan(0.6 * steps[0].fits)
  expect(sum(steps.slice(3).map(({ fits }) => fits))).toBe(0)
})

test('a cancelled run resumes from the cache, which stays small however many rows there are', async () => {
  const data = tableOf(6, 3000)
  const learner = watched(linear)
  const cancel = new AbortController()
  const run = createRun({ signal: cancel.signal, progress: ({ done }) => done === 40 && cancel.abort() })
  await expect(shapleyEffects(estimatorOf(data, {}, learner), range(6), run)).rejects.toThrow(/aborted/)
  learner.fitted.length = 0
  const resumed = await shapleyEffects(
    estimatorOf(data, {}, learner),
    range(6),
    createRun({ cache: run.cache }),
  )
  expect(learner.fitted.length).toBeLessThanOrEqual(24)
  expect(resumed).toEqual(await shapleyEffects(estimatorOf(data, {}, linear), range(6), createRun()))
  expect(sum([...run.cache.values()].map(({ length }) => length))).toBeLessThan(3 * data.rows)
})
