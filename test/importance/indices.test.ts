import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Pool } from '../../src-main/compute/pool.ts'
import { createRandom, shuffle } from '../../src-main/compute/random.ts'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { without } from '../../src-main/compute/without.ts'
import { measureInteractions } from '../../src-main/importance/interactions.ts'
import { totalIndices } from '../../src-main/importance/sobol.ts'
import { datasetOf } from '../support/datasets.ts'
import { categoryWorld, correlatedWorld, ishigamiWorld } from '../support/known-indices.ts'
import { createRun } from '../support/run.ts'
import { estimatorOf, largestGap, named, normalColumns, variablesOf, rank, valuesOf } from './support.ts'

const a = range(400).map((row) => row % 2)
const b = range(400).map((row) => (row >> 1) % 2)
const xor = datasetOf(
  { a, b },
  a.map((value, row) => (value ^ b[row] ? 'yes' : 'no')),
)

describe.each(['learner', 'groups', 'neighbours'])('balanced XOR by %s', (estimator) => {
  test.each([0, 1, 2, 3])('has totals of 1 and effects of 0.5 on seed %i', async (seed) => {
    const ranking = await rank(xor, { estimator, seed })
    expect(largestGap(valuesOf(ranking, 'total'), [1, 1])).toBeLessThan(0.02)
    expect(largestGap(valuesOf(ranking, 'shapley'), [0.5, 0.5])).toBeLessThan(0.02)
    expect(largestGap(valuesOf(ranking, 'firstOrder'), [0, 0])).toBeLessThan(0.02)
    expect(ranking.features[0].sentence).toContain('works together with other columns')
  })

  test('is all interaction', async () => {
    const { pairs } = await measureInteractions(estimatorOf(xor, { estimator }), [0, 1], createRun())
    expect(pairs).toMatchObject([{ kind: 'synergy', interaction: { value: expect.closeTo(1, 1) } }])
  })
})

test.each(['learner', 'groups', 'neighbours', 'linear'])(
  'four copies of the target by %s',
  async (estimator) => {
    const y = range(400).map((row) => row % 10)
    const ranking = await rank(datasetOf({ a: y, b: y, c: y, d: y }, y), { estimator })
    expect(largestGap(valuesOf(ranking, 'total'), [0, 0, 0, 0])).toBeLessThan(1e-3)
    expect(largestGap(valuesOf(ranking, 'shapley'), [0.25, 0.25, 0.25, 0.25])).toBeLessThan(2e-3)
    expect(named(ranking, 'c')).toMatchObject({ verdict: 'covered', coveredBy: ['a', 'b', 'd'] })
  },
)

test.each([
  ['linear', 0.01],
  ['learner', 0.02],
])('correlation 0.9 throughout, by %s', async (estimator, tolerance) => {
  expect(correlatedWorld.value([0, 1, 2, 3])).toBeCloseTo(0.876, 3)
  const ranking = await rank(correlatedWorld.draw(5000, 1), { estimator })
  expect(Math.abs(ranking.explained - 0.876)).toBeLessThan(tolerance)
  expect(largestGap(valuesOf(ranking, 'total'), Array(4).fill(0.008))).toBeLessThan(0.004)
  expect(largestGap(valuesOf(ranking, 'shapley'), Array(4).fill(0.219))).toBeLessThan(tolerance)
})

test('Ishigami with 17 idle columns has every total within 0.05', async () => {
  const data = ishigamiWorld({ idle: 17 }).draw(5000, 1)
  const { totals } = await totalIndices(estimatorOf(data), variablesOf(data), createRun())
  const found = totals.map(({ value }) => value)
  expect(largestGap(found, [0.558, 0.442, 0.244, ...Array(17).fill(0)])).toBeLessThan(0.05)
})

test.each(['groups', 'learner'])(
  'intervals by %s cover known totals without being very wide',
  async (estimator) => {
    const world = categoryWorld()
    const results = []
    for (const seed of range(40)) {
      const { features } = await rank(world.draw(300, seed), { estimator, seed, shapley: 'off' })
      for (const [variable, { total }] of features.entries())
        results.push({ ...total, truth: world.value(range(4)) - world.value(without(range(4), [variable])) })
    }
    const covered = results.filter(({ low, high, truth }) => low <= truth + 1e-12 && truth <= high + 1e-12)
    expect(covered.length / results.length).toBeGreaterThanOrEqual(0.85)
    expect(sum(results.map(({ low, high }) => high - low))).toBeLessThan(
      8 * sum(results.map(({ value, truth }) => Math.abs(value - truth))),
    )
  },
)

describe.each([
  { estimator: 'learner' },
  { estimator: 'learner', learner: 'linear', shapley: 'sampled', budget: 32 },
  { estimator: 'groups' },
  { estimator: 'neighbours' },
  { estimator: 'linear' },
])('%o', (settings) => {
  /** `twin` copies `a`, and `flat` never varies. */
  function columnsOf(seed) {
    const draw = normalColumns(150, seed)
    const [a, b, c] = range(3).map(() => draw().map((value) => Math.sign(Math.round(value))))
    const y = draw().map((noise, row) => a[row] + b[row] * (1 + c[row]) + noise / 2)
    return [{ a, twin: a, b, c: c.map((value) => `level ${value}`), flat: a.map(() => 3) }, y]
  }
  const holds = (check) => fc.assert(fc.asyncProperty(fc.nat(), check), { seed: 1, numRuns: 4 })

  test('effects sum to v(all), twins are alike, and a null variable gets nothing', () =>
    holds(async (seed) => {
      const ranking = await rank(datasetOf(...columnsOf(seed)), { ...settings, seed })
      const [first, twin, flat] = ['a', 'twin', 'flat'].map((name) => named(ranking, name).shapley)
      expect(ranking.explained).toBeGreaterThan(0.3)
      expect(sum(valuesOf(ranking, 'shapley'))).toBeCloseTo(ranking.explained, 10)
      // Sampling, and a learner's own randomness, leave these true only to within the noise.
      const isExact = settings.estimator !== 'learner'
      expect(Math.abs(first.value - twin.value)).toBeLessThan(isExact ? 1e-6 : first.value - first.low)
      expect(Math.abs(flat.value)).toBeLessThan(isExact ? 1e-9 : 0.02)
    }))

  test('the order of the columns changes nothing', () =>
    holds(async (seed) => {
      const [columns, y] = columnsOf(seed)
      const reordered = Object.fromEntries(shuffle(Object.entries(columns), createRandom(seed)))
      const [first, second] = await Promise.all(
        [columns, reordered].map((each) => rank(datasetOf(each, y), settings)),
      )
      for (const { name, total, shapley, verdict, coveredBy } of first.features) {
        expect(named(second, name)).toMatchObject({ verdict, coveredBy })
        expect(named(second, name).total.high).toBeCloseTo(total.high, 9)
        expect(named(second, name).shapley.value).toBeCloseTo(shapley.value, 9)
      }
    }))

  test('the number of threads changes nothing', async () => {
    const data = datasetOf(...columnsOf(1))
    const pool = new Pool(1)
    expect(await rank(data, settings, createRun({ pool }))).toEqual(await rank(data, settings))
    await pool.close()
  })
})
