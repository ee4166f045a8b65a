import { describe, expect, it } from 'vitest'
import { randomNormal } from '../../src-main/compute/random.ts'
import { range, sigmoid, sum } from '../../src-main/compute/statistics.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { predictColumns } from '../../src-main/learners/fitted-model.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { predictAdditive, replacingPredictor } from '../../src-main/learners/scores.ts'
import { storedModelSchema } from '../../src-main/learners/stored-model.ts'
import { boostedGains, boostedWith } from '../../src-main/learners/trees/boosted.ts'
import { defaultBoosting } from '../../src-main/learners/trees/boosting-settings.ts'
import { takeRows } from '../../src-main/table/dataset.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { createRun } from '../support/run.ts'
import { largestDifference, shopDataset } from './mixed-table.ts'
import { explained, valuesOf } from './scores.ts'

const firstFold = (data) => sampleOf(data, makeFolds(data, 5, 0)[0])

describe.each(['boosted', 'forest', 'tree', 'mlp'])('%s', (learner) => {
  it('gets from 1,000 levels what their best linear predictor does, through a stored model', async () => {
    const data = shopDataset(10_000, 1000, (effect, _, random) => effect + randomNormal(random))
    const run = createRun()
    const { stored } = await learnerNamed(learner).fit(takeRows(data, range(4000)), [0], 0, run)
    const reread = storedModelSchema.parse(JSON.parse(JSON.stringify(stored)))
    const later = takeRows(data, range(10_000).slice(4000))
    const { values } = predictColumns(reread, [later.features[0].values], later.rows)
    // Half of the variance is the level's, and its n rows recover n / (n + 1) of that, with n Poisson of mean 4.
    const best = 0.5 * (1 - (1 - Math.exp(-4)) / 4)
    expect(Math.abs(explained(later, values) - best)).toBeLessThan(0.035)
  })
})

describe.each(['boosted', 'forest', 'tree'])('%s', (learner) => {
  it('loses nothing to 500 levels of noise', async () => {
    const data = shopDataset(1500, 500, (_, x, random) => x + randomNormal(random))
    const [both, without, alone] = await valuesOf(learner, data, [[0, 1], [1], [0]])
    expect(both).toBeCloseTo(without, 2)
    expect(alone).toBeCloseTo(0, 1)
  })

  it('tells three classes apart by 400 levels', async () => {
    const data = shopDataset(3000, 400, (effect) =>
      effect < -0.5 ? 'low' : effect > 0.5 ? 'high' : 'middle',
    )
    expect((await valuesOf(learner, data, [[0]]))[0]).toBeGreaterThan(0.97)
  })
})

it('does not read a row’s class from the mean of the rest of its small level', async () => {
  const data = shopDataset(2000, 300, (effect, x, random) => String(random() < sigmoid(1.5 * effect + x - 1)))
  const [both, without] = await valuesOf('boosted', data, [[0, 1], [1]])
  expect(both - without).toBeGreaterThan(0.09)
})

it('still learns levels that matter only in an interaction', async () => {
  const data = shopDataset(4000, 80, (effect, x, random) => (effect + 0.5) * x + randomNormal(random))
  const [both, without] = await valuesOf('boosted', data, [[0, 1], [1]])
  expect(both - without).toBeGreaterThan(0.25)
})

it.each([
  ['a number', (x, random) => x + randomNormal(random)],
  ['a long tail', (x, random) => Math.exp(x + randomNormal(random))],
  ['a rare class', (x, random) => String(random() < sigmoid(x - 3))],
])('seldom gives a gain to a noise category, for %s', (_, targetOf) => {
  for (const levels of [60, 600]) {
    const gained = range(20).map((seed) => {
      const data = shopDataset(1500, levels, (_, x, random) => targetOf(x, random), seed)
      return Number(boostedGains(firstFold(data), [0, 1], 0).gains[0] > 0)
    })
    expect(sum(gained)).toBeLessThanOrEqual(2)
  }
})

it('predicts a fold as its stored trees do, also with the category replaced', () => {
  const data = shopDataset(2000, 300, (effect, x, random) => effect + 3 * x + randomNormal(random))
  const [sample, method] = [firstFold(data), boostedWith(defaultBoosting)]
  const parameters = method.fit(sample, [0, 1], 0)
  const [shop, x] = takeRows(data, sample.test).features.map(({ values }) => values)
  const predict = (shops) => predictAdditive(parameters, [shops, x], x.length).values
  expect(parameters.levelMeans).toHaveLength(1)
  expect(largestDifference(predict(shop), method.predict(sample, [0, 1], 0).predictions)).toBeLessThan(1e-4)
  const others = shop.toReversed()
  const replaced = replacingPredictor(parameters, [shop, x], x.length)(new Map([[0, others]]))
  expect(largestDifference(replaced, predict(others))).toBeLessThan(1e-9)
})
