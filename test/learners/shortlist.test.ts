import { expect, test } from 'vitest'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { longestShortlist, sampleOf } from '../../src-main/learners/sample.ts'
import { shortlistOf } from '../../src-main/learners/shortlist.ts'
import { createProblem } from '../../src-main/selection/problem.ts'
import { suggest } from '../../src-main/selection/suggest.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { explained, predictionsOf } from './scores.ts'

const rows = 60
const random = createRandom(1)
const draw = () => range(rows).map(() => randomNormal(random))
const idle = (count) => Object.fromEntries(range(count).map((place) => [`idle${place}`, draw()]))
const signal = draw()
const fold = { train: Int32Array.from(range(50)), test: Int32Array.from(range(rows).slice(50)) }

function listed(columns, target) {
  const data = datasetOf(columns, target)
  const features = shortlistOf(sampleOf(data, fold), range(data.features.length))
  return features.map((feature) => data.features[feature].name)
}

test.each([
  ['a number', signal],
  ['three classes', signal.map((value) => (value < -0.5 ? 'low' : value > 0.5 ? 'high' : 'middle'))],
])('the shortlist holds a trend, a U, a category and telling gaps, for %s', (_, target) => {
  // Every other column is a strong rival, so that none of the four gets in by chance.
  const rival = () => draw().map((noise, row) => signal[row] + 2.5 * noise)
  const columns = {
    ...Object.fromEntries(range(4 * longestShortlist).map((place) => [`rival${place}`, rival()])),
    trend: signal.map((value) => -value),
    u: signal.map((value, row) => (row % 2 ? 1 : -1) * (value > 0 ? 3 : 0.1)),
    category: signal.map((value) => (value > 0 ? 'up' : 'down')),
    gaps: signal.map((value) => (value > 0 ? NaN : 1)),
    constant: signal.map(() => 1),
  }
  const names = listed(columns, target)
  expect(names).toHaveLength(longestShortlist)
  expect(names.slice(-4)).toEqual(['trend', 'u', 'category', 'gaps'])
})

test('the test rows have no say in it, and ties go by order', () => {
  const columns = idle(longestShortlist + 200)
  const otherwiseTested = signal.map((value, row) => (row < 50 ? value : -9 * value))
  expect(listed(columns, otherwiseTested)).toEqual(listed(columns, signal))
  const alike = Object.fromEntries(Object.keys(columns).map((name) => [name, signal]))
  expect(listed(alike, signal)).toEqual(Object.keys(columns).slice(0, longestShortlist))
})

const wide = datasetOf({ ...idle(2 * longestShortlist + 100), signal }, signal)

test('trees split on the right column of a shortlisted table', async () => {
  const model = await learnerNamed('boosted').fit(wide, range(wide.variables.length), 0, createRun())
  expect(explained(wide, await model.predictDataset(wide, createRun()))).toBeGreaterThan(0.9)
  expect(explained(wide, (await predictionsOf('tree', wide))[0])).toBeGreaterThan(0.7)
})

test('the first round of screening leaves the shortlist, and gives no total for the rest', async () => {
  const problem = createProblem(wide, learnerNamed('linear'), defaultSetup, 0)
  const terms = { pinned: [], costs: new Map(), copies: [], ranking: null, forecasts: false }
  const { columns, candidates } = await suggest(
    { problem, ordering: 'sobol', screen: true, ...terms },
    wide.variables.map(({ name }) => name),
    createRun(),
  )
  const unlisted = candidates.filter(({ fitted }) => fitted.smooth === undefined)
  expect(columns).toEqual(unlisted.map(({ name }) => name))
  expect(candidates.length - columns.length).toBe(longestShortlist)
  expect(candidates.at(-1).name).toBe('signal')
})
