import * as fc from 'fast-check'
import { inverse, Matrix } from 'ml-matrix'
import { describe, expect, it } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { crossFitKey } from '../../src-main/learners/cross-fit.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { constrained, withDirections } from '../../src-main/learners/monotone.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { fitSmooth } from '../../src-main/learners/smooth/fit.ts'
import { projectionOnto } from '../../src-main/learners/smooth/projection.ts'
import { descend } from '../../src-main/learners/smooth/solve.ts'
import { takeRows } from '../../src-main/table/dataset.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { constrainedLearners } from '../../src-shared/catalog/learners.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { build, tableOf } from '../support/tables.ts'
import { columnsOfRows, targetsByScore } from './every-target.ts'
import { largestDifference } from './mixed-table.ts'

const run = createRun()
const directions = (given) => ({
  target: 'y',
  monotone: Object.entries(given).map(([column, direction]) => ({ column, direction })),
})
const constraints = directions({ wavy: 'up', contrary: 'down', day: 'up' })

const trainingRows = 400
const grid = [-1e6, -9, ...range(25).map((step) => (step - 12) / 4), 9, 1e6]
const dateAt = (value) =>
  new Date(Math.round(19_000 + 200 * Math.max(-50, Math.min(50, value))) * 86_400_000).toISOString()

/**
 * Every constrained column goes the wrong way somewhere: by waves, by an interaction, outright, or by the season. The
 * rows after the training rows move one of those columns along `grid`, and hold the others.
 */
async function awkwardStudy(kind, seed) {
  const random = createRandom(seed)
  const { setup, draw } = targetsByScore[kind]
  const orGap = (value) => (random() < 0.1 ? '' : value)
  const rows = range(trainingRows).map(() => {
    const [wavy, contrary, free, time] = range(4).map(() => randomNormal(random))
    const shop = randomIndex(random, 3)
    const day = dateAt(time)
    const season = new Date(day).getUTCMonth() < 6 ? 0.7 : -0.7
    const score = Math.sin(2 * wavy) + wavy * (shop - 0.5) * 0.6 + contrary * (0.5 + free) + season + time / 3
    const columns = { wavy: orGap(wavy), contrary: orGap(contrary), free: orGap(free), day, shop: `s${shop}` }
    return { ...columns, ...draw(score + 0.4 * randomNormal(random), random) }
  })
  const swept = constraints.monotone.flatMap(({ column, direction }) =>
    rows.slice(0, 20).flatMap((row) =>
      (direction === 'up' ? grid : grid.toReversed()).map((value) => ({
        ...row,
        [column]: column === 'day' ? dateAt(value) : value,
      })),
    ),
  )
  const { dataset } = build(await tableOf(columnsOfRows([...rows, ...swept])), { target: 'y', ...setup })
  const train = Int32Array.from(range(trainingRows))
  return { data: dataset, fold: { train, test: Int32Array.from(swept.keys(), (at) => trainingRows + at) } }
}

/** What must not fall: each number, and for classes the chance of each class or a later one. */
function risingParts({ classes, parts }, prediction) {
  if (parts)
    return parts.flatMap((part) => risingParts(part, prediction.splice(0, part.classes?.length ?? 1)))
  return classes ? range(classes.length - 1).map((k) => sum(prediction.slice(k + 1))) : prediction
}

/** The largest step against a direction, relative to the prediction, among predictions for the swept rows. */
function largestFall({ data, fold }, predictions) {
  const width = predictions.length / fold.test.length
  const rows = range(fold.test.length).map((row) =>
    risingParts(data.target, [...predictions.subarray(row * width, (row + 1) * width)]),
  )
  const falls = rows.flatMap((parts, row) =>
    row % grid.length === 0 ? [] : parts.map((part, k) => (rows[row - 1][k] - part) / Math.max(1, part)),
  )
  return Math.max(...falls)
}

describe.each(Object.keys(targetsByScore))('for %s, no prediction moves against a direction', (kind) => {
  const seeds = { seed: 1, numRuns: 2, endOnFailure: true }

  it('in a final fit, far beyond the training rows too', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const study = await awkwardStudy(kind, seed)
        const [train, test] = [study.fold.train, study.fold.test].map((rows) => takeRows(study.data, rows))
        const predictedBy = async (learner) =>
          (await learner.fit(train, range(5), seed, run)).predictDataset(test, run)
        expect(largestFall(study, await predictedBy(learnerNamed('additive')))).toBeGreaterThan(0.01)
        for (const name of constrainedLearners) {
          const predictions = await predictedBy(constrained(learnerNamed(name), constraints))
          expect(largestFall(study, predictions), name).toBeLessThan(1e-12)
          expect(new Set(predictions).size, name).toBeGreaterThan(5)
        }
      }),
      seeds,
    ))

  it('in the fits to subsets, by which a path is walked', async () => {
    const study = await awkwardStudy(kind, 7)
    const { data, fold } = study
    const request = { data, folds: [fold], seed: 0 }
    const subsets = [range(5), [0, 1, 2], [0, 4], [1, 3], [3]]
    const learner = constrained(learnerNamed('auto'), constraints)
    const found = []
    await learner.predictOutOfFold({ ...request, subsets }, run, (_, predictions) =>
      found.push(predictions.subarray((predictions.length / data.rows) * trainingRows)),
    )
    const [[weighed]] = await learner.weigh([{ ...request, subsets: [subsets[1]] }], run)
    expect(found).toHaveLength(subsets.length)
    for (const predictions of [...found, weighed.predictions])
      expect(largestFall(study, predictions)).toBeLessThan(1e-12)
  })
})

it('projects onto the constraints as a trial of every active set does', () => {
  const problems = fc.record({ seed: fc.nat(), count: fc.integer({ min: 1, max: 6 }) })
  fc.assert(
    fc.property(problems, ({ seed, count }) => {
      const random = createRandom(seed)
      const drawn = (rows) => new Matrix(range(rows).map(() => range(7).map(() => randomNormal(random))))
      const [root, normals, point] = [drawn(7), drawn(count), drawn(1).transpose()]
      const covariance = root.mmul(root.transpose())
      const candidates = range(2 ** count).map((bits) => {
        const active = range(count).filter((place) => bits & (1 << place))
        if (active.length === 0) return point
        const held = normals.subMatrixRow(active)
        const push = covariance.mmul(held.transpose())
        return Matrix.sub(point, push.mmul(inverse(held.mmul(push))).mmul(held.mmul(point)))
      })
      const distance = (other) => inverse(root).mmul(Matrix.sub(other, point)).norm()
      const [nearest] = candidates
        .filter((other) => normals.mmul(other).min() > -1e-9)
        .sort((a, b) => distance(a) - distance(b))
      const found = projectionOnto(
        normals.to2DArray().map((row) => Float64Array.from(row)),
        { times: (vector) => Float64Array.from(covariance.mmul(Matrix.columnVector(vector)).to1DArray()) },
        Float64Array.from(point.to1DArray()),
      )
      expect(largestDifference(found, nearest.to1DArray())).toBeLessThan(1e-6)
    }),
    { seed: 1, numRuns: 100 },
  )
})

it.each(['regression', 'two classes', 'count', 'ordinal', 'survival'])(
  'a forbidden slope leaves the best linear fit without it, for %s',
  async (kind) => {
    const random = createRandom(3)
    const { setup, draw } = targetsByScore[kind]
    const rows = range(500).map(() => {
      const [a, own] = [randomNormal(random), randomNormal(random)]
      return { a, b: a + own, ...draw(2 * a + own + randomNormal(random), random) }
    })
    const { dataset } = build(await tableOf(columnsOfRows(rows)), { target: 'y', ...setup })
    const every = Int32Array.from(range(dataset.rows))
    const fitOf = (data) => fitSmooth(sampleOf(data, { train: every, test: every }), [0, 1], 0)
    const free = fitOf(dataset)
    const variances = free.variances.with(1, 1e-12)
    const withoutA = { ...free, variances, covariance: free.curvature.invert(variances) }
    const [, , expected] = descend(withoutA, [new Float64Array(3)], 1e-12).coefficients[0]
    const [, a, b] = fitOf(withDirections(dataset, directions({ a: 'down' }))).coefficients[0]
    expect(Math.abs(a)).toBeLessThan(1e-9)
    expect(b).toBeCloseTo(expected, 3)
    expect(b - free.coefficients[0][2]).toBeGreaterThan(0.1)
  },
)

describe('on a noisy staircase', () => {
  const truthOf = (x, z) => Math.floor(4 * x) + (z > 0.5 ? 2 * x : 0) + Math.sin(6 * z)
  function staircase(seed, noise) {
    const random = createRandom(seed)
    const [x, z] = range(2).map(() => range(600).map(() => random()))
    const y = x.map((own, row) => truthOf(own, z[row]) + noise * randomNormal(random))
    return datasetOf({ x, z }, y)
  }
  const [data, fresh] = [staircase(1, 1), staircase(2, 0)]
  const predictedBy = async (learner, on = data) =>
    (await learner.fit(on, [0, 1], 0, run)).predictDataset(fresh, run)
  const rising = (name) => constrained(learnerNamed(name), directions({ x: 'up' }))

  it.each(constrainedLearners)('the true direction costs %s nothing', async (name) => {
    const errorOf = async (learner) =>
      mean((await predictedBy(learner)).map((value, row) => (value - fresh.target.values[row]) ** 2))
    expect(await errorOf(rising(name))).toBeLessThan(1.05 * (await errorOf(learnerNamed(name))))
  })

  it('a direction does not bind the prediction of another column', async () => {
    const values = data.features[0].values.map((x) => -x)
    const other = { ...data, target: { ...data.target, name: 'age', values } }
    expect(await predictedBy(rising('boosted'), other)).toEqual(
      await predictedBy(learnerNamed('boosted'), other),
    )
  })

  it('each direction has a cache key of its own', () => {
    const request = { data, folds: makeFolds(data, 2, 0), seed: 0 }
    const keys = [{}, { x: 'up' }, { x: 'down' }, { z: 'up' }].map((given) =>
      crossFitKey(constrained(learnerNamed('auto'), directions(given)), request, [0, 1]),
    )
    expect(new Set(keys).size).toBe(4)
    expect(keys[0]).toBe(crossFitKey(learnerNamed('auto'), request, [0, 1]))
  })
})
