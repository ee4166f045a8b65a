import { expect, test } from 'vitest'
import { createRandom } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { planRanking } from '../../src-main/importance/cost.ts'
import { pairedInterval } from '../../src-main/evaluation/intervals.ts'
import { findProxies } from '../../src-main/importance/proxies.ts'
import { rankColumns } from '../../src-main/importance/ranking.ts'
import { crossFitAll } from '../../src-main/learners/cross-fit.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { presentRanking } from '../../src-shared/present/importance.ts'
import { presentProxy } from '../../src-shared/present/protection.ts'
import { datasetOf } from '../support/datasets.ts'
import { normalWorld } from '../support/known-indices.ts'
import { createRun } from '../support/run.ts'
import { estimatorOf, named, normalColumns, rank, watched } from './support.ts'

test('needed, covered and idle columns are told apart, in words', async () => {
  const [weight, year, idle, blur, noise] = range(5).map(normalColumns(1500))
  const size = weight.map((value, row) => value + blur[row] / 3)
  const y = noise.map((value, row) => weight[row] + year[row] + value / 3)
  const ranking = await rank(datasetOf({ size, weight, year, idle }, y))
  expect(ranking.features.map(({ verdict }) => verdict)).toEqual(['covered', 'needed', 'needed', 'no-signal'])
  expect(named(ranking, 'size').sentence).toMatch(
    /^Shapley credits it with 0\.2\d\d, but removing it costs .*: weight covers for it\.$/,
  )
  expect(ranking.unexplained).toBeCloseTo(0.06, 1)
})

test('a copy of half an XOR is covered, although every index of it is 0', async () => {
  const [a, b] = range(2)
    .map(normalColumns(600))
    .map((column) => column.map(Math.sign))
  const ranking = await rank(
    datasetOf(
      { a, again: a, b },
      a.map((value, row) => value * b[row]),
    ),
    { shapley: 'off' },
  )
  expect(named(ranking, 'a').firstOrder.value).toBeLessThan(0.01)
  expect(named(ranking, 'a')).toMatchObject({ verdict: 'covered', coveredBy: ['again'] })
})

test('a copy is covered even where the learner happens to do worse without it', async () => {
  const [a, noise] = range(2).map(normalColumns(2000))
  const linear = learnerNamed('linear')
  const uneven = {
    ...linear,
    predictOutOfFold: (request, run, deliver) =>
      linear.predictOutOfFold(request, run, (index, predictions) =>
        deliver(
          index,
          request.subsets[index].includes(0) ? predictions : predictions.map((value) => 0.9 * value),
        ),
      ),
  }
  const data = datasetOf(
    { a, again: a },
    a.map((value, row) => value + noise[row] / 5),
  )
  const [first] = (await rankColumns(estimatorOf(data, {}, uneven), uneven, createRun())).features
  expect(first.total.low).toBeGreaterThan(0.005)
  expect(first).toMatchObject({ verdict: 'covered', coveredBy: ['again'] })
})

test('on a few rows of noise nothing is called needed', async () => {
  for (const seed of range(5)) {
    const [y, ...columns] = range(7).map(normalColumns(40, seed))
    const { features, notes } = await rank(datasetOf({ ...columns }, y), { shapley: 'off' })
    expect(features.map(({ verdict }) => verdict)).toEqual(Array(6).fill('unclear'))
    expect(notes[0]).toMatch(/^Nothing clearly predicts the target/)
  }
})

test('a wide table is refitted in batches, with the used columns removed singly', async () => {
  const slopes = range(65).map((i) => Number(i % 20 === 7))
  const data = normalWorld({ slopes, correlation: () => 0, noise: 0.5 }).draw(300, 1)
  const learner = watched(learnerNamed('linear'), { relativeCost: () => 5000 })
  const estimator = estimatorOf(data, {}, learner)
  const { features, notes, shapley } = presentRanking(await rankColumns(estimator, learner, createRun()))
  expect(shapley).toBe('off')
  expect(withFlags(notes.at(-1))).toMatch(
    /only the 20 columns .* the other 45 go in 5 batches.*\(--refit-each removes/,
  )
  expect(features.filter(({ batched }) => batched)).toHaveLength(45)
  expect(features.filter(({ total }) => total.low > 0.1).map(({ name }) => name)).toEqual([
    'x7',
    'x27',
    'x47',
  ])
  expect(learner.fitted.filter(({ length }) => length > 40)).toHaveLength(2 * 26)
  expect(planRanking(estimator, { refitEach: true }).singles).toBe(65)
})

const plain = (rows) => ({ rows, groups: null, times: null, weights: null })
const widthOf = ({ low, high }) => high - low

test("a paired interval on a few rows is Student's", () => {
  // scipy.stats.t.interval(0.9, 4, loc=4, scale=scipy.stats.sem([1, 2, 3, 4, 10]))
  const { value, low, high } = pairedInterval(plain(6), Float64Array.of(1, 2, NaN, 3, 4, 10), 0.9)
  expect([value, low, high]).toEqual([4, expect.closeTo(0.6293, 3), expect.closeTo(7.3707, 3)])
  const weights = Float64Array.of(3, 1, 0)
  expect(pairedInterval({ ...plain(3), weights }, Float64Array.of(1, 5, 100), 0.9).value).toBe(2)
})

test('repeating rows within groups, or over time, does not narrow an interval', () => {
  const once = Float64Array.from(normalColumns(60)())
  const repeated = Float64Array.from(range(1200), (row) => once[Math.floor(row / 20)])
  const width = widthOf(pairedInterval(plain(60), once, 0.9))
  const widthWith = (extras) => widthOf(pairedInterval({ ...plain(1200), ...extras }, repeated, 0.9))
  expect(widthWith({})).toBeLessThan(width / 3)
  expect(widthWith({ groups: Int32Array.from(range(1200), (row) => row / 20) })).toBeCloseTo(width, 9)
  expect(widthWith({ times: Float64Array.from(range(1200)) })).toBeGreaterThan(0.7 * width)
})

test('the risk factors of a rare class are not called idle, nor the class unpredictable', async () => {
  const [a, b, idle] = range(3).map(normalColumns(4000, 1))
  const random = createRandom(9)
  const y = a.map((value, row) =>
    random() < 1 / (1 + Math.exp(4.5 - 0.6 * value - 0.5 * b[row])) ? 'yes' : 'no',
  )
  const settings = { learner: 'linear', shapley: 'off' }
  const ranking = await rank(datasetOf({ a, b, idle }, y), settings)
  expect(ranking.explainedInterval.low).toBeLessThan(0)
  expect(ranking.notes[0]).toMatch(/^The columns order the rows better than chance/)
  for (const name of ['a', 'b']) expect(named(ranking, name).verdict).not.toBe('no-signal')
  expect((await rank(datasetOf({ idle }, y), settings)).notes[0]).toMatch(/^Nothing clearly predicts/)
})

test('a small protected minority is not cleared because little of its variance is explained', async () => {
  const [a, idle, y] = range(3).map(normalColumns(3000, 2))
  const random = createRandom(9)
  const codes = Int32Array.from(a, (value) => +(random() < 1 / (1 + Math.exp(4.3 - 0.8 * value))))
  const request = {
    data: datasetOf({ a, idle }, y),
    table: { rows: 3000, columns: [{ kind: 'category', name: 'origin', levels: ['most', 'few'], codes }] },
    protect: ['origin'],
    learner: learnerNamed('linear'),
    method: defaultSetup,
    seed: 0,
  }
  const [found] = await findProxies({ ...request, kept: [0, 1] }, createRun())
  expect(presentProxy(found).sentence).toMatch(/still predict origin.*through a\.$/)
  const [cleared] = await findProxies({ ...request, kept: [1] }, createRun())
  expect(presentProxy(cleared).sentence).toMatch(/do not clearly predict/)
})

test('four cases cannot show that a column is idle', async () => {
  const [a, idle] = range(2).map(normalColumns(600))
  const cut = a.toSorted((first, second) => second - first)[3]
  const y = a.map((value) => (value >= cut ? 'yes' : 'no'))
  const { total, verdict } = named(await rank(datasetOf({ a, idle }, y), { shapley: 'off' }), 'a')
  expect(total.high).toBeGreaterThan(0.9)
  expect(verdict).not.toBe('no-signal')
})

test('a gain that is only rounding predicts nothing', async () => {
  const [a, y] = range(2).map(normalColumns(200))
  const nudged = {
    ...learnerNamed('linear'),
    async predictOutOfFold({ data, folds, subsets, seed }, run, deliver) {
      const [means] = await crossFitAll(nudged, { data, folds, seed, subsets: [[]] }, run)
      const nearer = means.map((mean, row) => mean + 2e-7 * (y[row] - mean))
      subsets.forEach((_, index) => deliver(index, nearer))
    },
  }
  const ranking = presentRanking(
    await rankColumns(estimatorOf(datasetOf({ a }, y), {}, nudged), nudged, createRun()),
  )
  expect(ranking.explainedInterval.low).toBeGreaterThan(0)
  expect(ranking.notes[0]).toMatch(/^Nothing clearly predicts/)
})

test('weights that leave few rows are warned of', async () => {
  const [a, y] = range(2).map(normalColumns(400))
  const weights = Float64Array.from(a, (_, row) => (row === 5 ? 10_000 : 1))
  const { notes } = await rank(datasetOf({ a }, y, { weights }), { estimator: 'linear' })
  expect(notes.join(' ')).toContain('only as much as 1 row of equal weight')
})
