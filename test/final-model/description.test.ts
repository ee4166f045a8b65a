import { afterAll, describe, expect, test } from 'vitest'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { measureWithBands } from '../../src-main/final-model/description/bands.ts'
import { traceEffects } from '../../src-main/final-model/description/effects.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { Workbench } from '../../src-main/workbench/workbench.ts'
import { coefficientsTable } from '../../src-shared/present/coefficients.ts'
import { directionsTable } from '../../src-shared/present/description.ts'
import { gapsTable, rowsTable } from '../../src-shared/present/review.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'

const rows = range(400)
const random = createRandom(3)
const draw = () => rows.map(() => Number((4 * random() - 2).toFixed(2)))
const [rising, falling, bowl, noise] = range(4).map(draw)
const shop = rows.map((row) => ['north', 'north', 'south', 'west'][row % 4])
const score = rows.map(
  (row) => rising[row] - 0.7 * falling[row] + bowl[row] ** 2 + Number(shop[row] === 'south') + noise[row] / 2,
)
const columns = { rising, falling: falling.map((value, row) => (row % 10 === 3 ? '' : value)), bowl, shop }

// One for all the tests, since starting its workers costs more than their fits.
const workbench = new Workbench({
  emit() {},
  threads: 1,
  folders: { projects: scratchFolder(), settings: scratchFolder() },
})
const { call } = workbench
afterAll(() => workbench.close())

async function finished(targets, setup, finish = {}) {
  const file = csvFile({ ...columns, ...targets })
  await call('project.create', {
    from: { file },
    setup: { target: 'y', shapley: 'off', ...setup },
    path: null,
  })
  await call('selection.start', {})
  return (await call('selection.finish', finish)).holdout
}

async function described(targets, setup) {
  await finished(targets, setup)
  return call('description.compute', {})
}
const directionsIn = ({ effects }, curve = 0) => effects.map(({ curves }) => curves[curve].direction)
const cut = (names: string[]) => score.map((value) => names[Number(value > 0.8) + Number(value > 2.4)])

describe('effects', () => {
  test('the blend finds each direction, and the curves of the truth', async () => {
    const description = await described({ y: score }, {})
    const [target] = description.targets
    expect([description.rows, target.terms]).toEqual([400, []])
    expect(directionsIn(target)).toEqual(['up', 'down', 'mixed', null])
    for (const { at, effect } of target.effects[0].curves[0].shape)
      expect(Math.abs(effect - (at - mean(rising)))).toBeLessThan(0.5)
    expect(directionsTable(target).rows.flat()).toContain('Higher falling lowers the predicted y.')
    expect(gapsTable(description).rows.map((row) => row.slice(0, 2))).toEqual([['falling', '40 (10%)']])
    expect(rowsTable(description).rows.map((row) => row.slice(0, 2))).toContainEqual([
      'shop: north',
      '200 (50%)',
    ])
  })

  test.each([
    ['classes', { y: cut(['no', 'no', 'yes']) }, {}, 'Odds ratio'],
    ['grades', { y: cut(['low', 'medium', 'high']) }, { task: 'ordinal' }, 'Odds ratio'],
    [
      'a count',
      { y: score.map((value) => Math.floor(Math.exp(value / 2))) },
      { task: 'count' },
      'Rate ratio',
    ],
    [
      'survival',
      { y: score.map((value) => 100 * Math.exp(-value)), died: rows.map((row) => Math.min(row % 5, 1)) },
      { event: 'died' },
      'Hazard ratio',
    ],
  ])('of %s have their direction and their ratio', async (_, targets, setup, ratio) => {
    const [target] = (await described(targets, { ...setup, learner: 'linear' })).targets
    expect(directionsIn(target).slice(0, 2)).toEqual(['up', 'down'])
    const { headings, rows } = coefficientsTable(target)
    expect(headings[2]).toBe(ratio)
    expect(parseFloat(rows[0][2])).toBeCloseTo(Math.exp(target.terms[0].estimate.value), 2)
  })

  test('of a date name its weekdays and months', async () => {
    const days = rows.map((row) => new Date(Date.UTC(2024, 0, 1 + row)))
    const y = days.map(
      (day, row) => noise[row] + 9 * +(day.getUTCDay() === 3) + 9 * +(day.getUTCMonth() === 5),
    )
    const day = days.map((one) => one.toISOString().slice(0, 10))
    const { targets } = await described(
      { day, y },
      { learner: 'boosted', ignore: Object.keys(columns), include: ['day'] },
    )
    const sentences = directionsTable(targets[0]).rows.map(([, sentence]) => sentence)
    expect(sentences).toContainEqual(expect.stringMatching(/^day \(weekday\).*highest at Wed/))
    expect(sentences).toContainEqual(expect.stringMatching(/^day \(month\).*highest at Jun/))
  })

  test('of several targets and many classes are each their own', async () => {
    const targets = { y: score.map((value) => -value), kind: cut(['a', 'b', 'c']) }
    const [y, kind] = (await described(targets, { otherTargets: ['kind'], learner: 'linear' })).targets
    expect([directionsIn(y)[0], directionsIn(kind, 0)[0], directionsIn(kind, 2)[0]]).toEqual([
      'down',
      'down',
      'up',
    ])
    expect(kind.terms.filter(({ column }) => column === 'rising').map((term) => term.class)).toEqual([
      'a',
      'b',
    ])
    expect(kind.calibration).toHaveLength(3)
  })

  test('a 90% band holds the true line about as often, also where rows come in groups', async () => {
    const [learner, run] = [learnerNamed('linear'), createRun()]
    const held: number[] = []
    for (const seed of range(40)) {
      const random = createRandom(seed)
      const [x, error] = range(2).map(() => range(60).flatMap(() => new Array(4).fill(randomNormal(random))))
      const data = datasetOf(
        { x },
        x.map((value, row) => value + error[row]),
        { groups: Int32Array.from(x, (_, row) => row / 4) },
      )
      const fit = await learner.fit(data, [0], seed, run)
      const [{ measure, effectOf }] = traceEffects(data, seed, run)
      const [estimates] = await measureWithBands(
        { data, kept: ['x'], fit, learner, level: 0.9, seed },
        [measure],
        run,
      )
      const { at, low, high } = effectOf(estimates, 0).curves[0].shape[1]
      held.push(Number(low < Number(at) - mean(x) && Number(at) - mean(x) < high))
    }
    expect(mean(held)).toBeGreaterThan(0.8)
    expect(mean(held)).toBeLessThan(1)
  })
})

describe('coefficients that no unpenalised refit gives are the model’s own, and marked', () => {
  test('those of two copies share the effect', async () => {
    const twin = rising.map((value, row) => value + bowl[row])
    const { terms } = (await described({ y: score, twin }, { learner: 'linear', keep: ['twin'] })).targets[0]
    const approximate = terms.filter(({ isApproximate }) => isApproximate)
    expect(approximate.map(({ column }) => column)).toEqual(['rising', 'bowl', 'twin'])
    expect(approximate[0].estimate.value + approximate[2].estimate.value).toBeCloseTo(1, 0.5)
  })

  test('none goes against a direction that was set', async () => {
    const monotone = [{ column: 'rising', direction: 'down' }]
    const [{ terms, effects }] = (await described({ y: score }, { learner: 'linear', monotone })).targets
    expect(terms[0]).toMatchObject({ column: 'rising', isApproximate: true })
    expect(terms[0].estimate.value).toBeCloseTo(0, 9)
    expect(effects[0].curves[0].direction).not.toBe('up')
  })
})

describe('a simpler learner', () => {
  test('shows its cost before the test, and is then tested, stored and described', async () => {
    const holdout = await finished({ y: score }, {}, { learner: 'linear' })
    const { simpler } = await call('simpler.compare', { columns: Object.keys(columns) })
    // The bowl holds 1.42 of the variance of 3.9, and a line has none of it.
    expect(simpler[0].loss.value).toBeLessThan(0.03)
    expect(simpler[1].loss.value).toBeCloseTo(1.42 / 3.9, 0.8)
    expect(holdout).toMatchObject({
      learner: 'linear',
      blend: null,
      text: expect.stringContaining('linear model'),
    })
    expect(holdout.headline.loss.low).toBeGreaterThan(0.15)
    expect((await call('description.compute', {})).learner).toBe('linear')

    const again = (await call('selection.finish', { learner: 'additive' })).holdout
    expect(again.warnings.join()).toContain('opened')
    expect(await call('description.get', {})).toMatchObject({ stale: true })
  })

  test('is what nested validation scores', async () => {
    const holdout = await finished(
      { y: score },
      { testShare: 0, learner: 'additive' },
      { learner: 'linear', folds: 2 },
    )
    expect(holdout.headline.loss.low).toBeGreaterThan(0.2)
  })
})
