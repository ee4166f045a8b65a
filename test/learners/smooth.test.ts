import * as fc from 'fast-check'
import { inverse, Matrix, solve } from 'ml-matrix'
import { describe, expect, it } from 'vitest'
import { gram, inverseRoot } from '../../src-main/compute/matrices.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sigmoid, sum } from '../../src-main/compute/statistics.ts'
import { members } from '../../src-main/learners/auto/learner.ts'
import { blendWeights } from '../../src-main/learners/auto/weights.ts'
import { crossFitAll } from '../../src-main/learners/cross-fit.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { fitSmooth } from '../../src-main/learners/smooth/fit.ts'
import { pairwiseLikeness } from '../../src-main/learners/smooth/likeness.ts'
import { smoothTotals } from '../../src-main/learners/smooth/totals.ts'
import { blendOf } from '../../src-main/learners/stored-model.ts'
import { everyRow, makeFolds } from '../../src-main/table/splits.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { largestDifference } from './mixed-table.ts'
import { everyVariable, valuesOf } from './scores.ts'

const nameOf = (column) => `x${String(column).padStart(3, '0')}`

/** Normal columns, each correlated at 0.5 with the one before. */
function tableOf(rows, columns, targetOf, seed = 1) {
  const random = createRandom(seed)
  const cells = range(rows).map(() => {
    let last = randomNormal(random)
    return range(columns).map(() => (last = 0.5 * last + Math.sqrt(0.75) * randomNormal(random)))
  })
  const named = range(columns).map((column) => [nameOf(column), cells.map((row) => row[column])])
  return datasetOf(
    Object.fromEntries(named),
    cells.map((row) => targetOf(row, random)),
  )
}

const number = ([a, b, c], random) => a + 0.5 * b + 0.3 * c ** 2 + randomNormal(random)
const classes = ([a, b, c], random) => (random() < sigmoid(a + 0.5 * b + 0.3 * c ** 2) ? 'yes' : 'no')
const sampleOfAll = (data) => sampleOf(data, everyRow(data)[0])

function designMatrix(design) {
  const { width, rows } = design
  const cells = new Float64Array(width * rows)
  design.writer(new Float64Array(rows).fill(1))(cells, rows, 0, rows)
  return Matrix.from1DArray(width, rows, cells).transpose()
}

/** The slow twin: Newton's method with dense matrices, on some columns of a fit's design, at that fit's penalties. */
function refit({ design, variances, target }, columns = range(design.width)) {
  const x = designMatrix(design).subMatrixColumn(columns)
  const penalty = Matrix.diag(columns.map((column) => 1 / variances[column]))
  let coefficients = Matrix.zeros(columns.length, 1)
  for (let step = 0; ; step++) {
    const scores = x
      .mmul(coefficients)
      .to1DArray()
      .map((score) => score + target.start[0])
    const fitted = target.link === 'identity' ? scores : scores.map(sigmoid)
    const y = target.values
    const losses = fitted.map((one, row) =>
      target.link === 'identity' ? (one - y[row]) ** 2 : -2 * Math.log(y[row] ? one : 1 - one),
    )
    const paid = coefficients.transpose().mmul(penalty).mmul(coefficients).get(0, 0)
    if (step === 8) return { coefficients: coefficients.to1DArray(), deviance: sum(losses) + paid }
    const curvature = x
      .clone()
      .mulColumnVector(fitted.map((one) => (target.link === 'identity' ? 1 : one * (1 - one))))
    const gradient = x.transpose().mmul(Matrix.columnVector(fitted.map((one, row) => one - y[row])))
    coefficients = coefficients.sub(
      solve(x.transpose().mmul(curvature).add(penalty), gradient.add(penalty.mmul(coefficients))),
    )
  }
}

it('multiplies and inverts as ml-matrix does', () => {
  const shapes = fc.tuple(fc.integer({ min: 1, max: 23 }), fc.integer({ min: 1, max: 600 }), fc.nat())
  fc.assert(
    fc.property(shapes, ([rows, columns, seed]) => {
      const random = createRandom(seed)
      const a = Matrix.rand(rows, columns, { random })
      const product = gram(rows, columns, (into, stride, first, end) =>
        range(rows).forEach((row) => into.set(a.getRow(row).slice(first, end), row * stride)),
      )
      const expected = a.mmul(a.transpose())
      expect(largestDifference(product.values, expected.to1DArray())).toBeLessThan(1e-10)
      const root = Matrix.from1DArray(rows, rows, inverseRoot(product, range(rows).fill(0.5)).values)
      const inverted = inverse(expected.add(Matrix.eye(rows).mul(0.5)))
      expect(largestDifference(root.mmul(root.transpose()).to1DArray(), inverted.to1DArray())).toBeLessThan(
        1e-10,
      )
    }),
    { seed: 1, numRuns: 30 },
  )
})

describe.each([
  ['a number', number, 1e-7, 1e-8],
  ['two classes', classes, 0.01, 0.02],
])('a smooth fit to %s', (_, targetOf, coefficientError, totalError) => {
  it.each([
    ['some columns, from the matrices of all', 400, 6, [0, 2, 3], 5],
    ['more columns than rows', 40, 120, range(110), 0],
  ])('is the penalised optimum on %s', (_, rows, columns, features, bends) => {
    const fit = fitSmooth(sampleOfAll(tableOf(rows, columns, targetOf)), features, bends)
    expect(Math.max(...fit.coefficients[0].map(Math.abs))).toBeGreaterThan(0.05)
    expect(largestDifference(fit.coefficients[0], refit(fit).coefficients)).toBeLessThan(coefficientError)
  })

  it('gives the totals that refits would', () => {
    const data = tableOf(600, 4, targetOf)
    const sample = sampleOfAll(data)
    const fit = fitSmooth(sample, range(4), 5)
    const [full, guess] = [refit(fit).deviance, refit(fit, [0]).deviance]
    const totals = smoothTotals(sample, fit, everyVariable(data))
    fit.design.places.forEach((own, variable) => {
      const others = range(fit.design.width).filter((column) => !own.includes(column))
      const freedom = sum(
        own.map((column) => 1 - fit.covariance.entry(column, column) / fit.variances[column]),
      )
      const rise = refit(fit, others).deviance - full - fit.dispersion * freedom
      expect(Math.abs(totals[variable] - rise / guess)).toBeLessThan(totalError)
    })
    expect(totals[0]).toBeGreaterThan(0.05)
  })
})

it('barely shrinks slopes that the rows leave in no doubt', async () => {
  const data = tableOf(2000, 3, ([a, b], random) => 7 + 3 * a - 2 * b + 0.1 * randomNormal(random))
  const { stored } = await learnerNamed('linear').fit(data, everyVariable(data), 0, createRun())
  const slopes = stored.parameters.terms.map(({ slopes }) => slopes[0])
  expect(largestDifference(slopes, [3, -2, 0])).toBeLessThan(0.01)
})

it('does not chase noise with more columns than rows, and still finds a signal there', async () => {
  const [noise] = await valuesOf(
    'linear',
    tableOf(80, 400, (_, random) => randomNormal(random)),
  )
  const [signal] = await valuesOf(
    'linear',
    tableOf(150, 400, ([a], random) => 3 * a + randomNormal(random)),
  )
  expect(noise).toBeGreaterThan(-0.15)
  expect(signal).toBeGreaterThan(0.6)
})

it('carries a line on for as far again as the rows reach, and no further', async () => {
  const run = createRun()
  const model = await learnerNamed('linear').fit(datasetOf({ x: range(11) }, range(11)), [0], 0, run)
  const predictions = await model.predictDataset(datasetOf({ x: [15, 9999, -9999] }, [0, 1, 2]), run)
  expect(largestDifference(predictions, [15, 20, -10])).toBeLessThan(1e-4)
})

it('follows a curve that a line cannot', async () => {
  // sin(2x) has a variance of 1/2, and the noise one of 1/8.
  const data = tableOf(1500, 3, ([a], random) => Math.sin(2 * a) + Math.sqrt(1 / 8) * randomNormal(random))
  const [[linear], [additive]] = await Promise.all(['linear', 'additive'].map((name) => valuesOf(name, data)))
  expect(linear).toBeLessThan(0.2)
  expect(Math.abs(additive - 0.8)).toBeLessThan(0.05)
})

it('does not take a group’s many rows for as many draws', async () => {
  const few = tableOf(30, 20, (_, random) => randomNormal(random))
  const repeated = (values) => range(600).map((row) => values[row % 30])
  const columns = Object.fromEntries(few.features.map(({ name, values }) => [name, repeated(values)]))
  const groups = Int32Array.from(repeated(range(30)))
  const [value] = await valuesOf('linear', datasetOf(columns, repeated(few.target.values), { groups }))
  expect(value).toBeGreaterThan(-0.4)
})

it('finds the share of one column that another repeats', () => {
  const likeness = pairwiseLikeness(sampleOfAll(tableOf(20_000, 3, number)), range(3))
  expect(largestDifference([likeness(0, 1), likeness(2, 0)], [0.5 ** 2, 0.5 ** 4])).toBeLessThan(0.015)
  const [town, region] = [4, 2].map((count) => range(40).map((row) => `place ${row % count}`))
  const nested = pairwiseLikeness(sampleOfAll(datasetOf({ town, region }, range(40))), range(2))
  // The region is one of the three ways in which four towns differ.
  expect(largestDifference([nested(1, 0), nested(0, 1)], [1, 1 / 3])).toBeLessThan(1e-4)
})

describe('the blend', () => {
  const noisy = (rows, spreads) => {
    const random = createRandom(2)
    const data = datasetOf({ x: range(rows) }, range(rows))
    return blendWeights(data, [
      spreads.map((spread) => data.target.values.map((y) => y + spread * randomNormal(random))),
    ])
  }

  it('weighs independent errors by their precisions', () => {
    const weights = noisy(20_000, [1, Math.SQRT2, Math.SQRT2])
    expect(largestDifference(weights, [0.5, 0.25, 0.25])).toBeLessThan(0.03)
    expect(sum(weights)).toBeCloseTo(1, 12)
  })

  it.each([60, 3000])('weighs %i counts as a search of every blend does', (rows) => {
    const random = createRandom(4)
    const rates = Float64Array.from(range(rows), () => Math.exp(1 + randomNormal(random)))
    const values = rates.map((rate) => Math.max(0, Math.round(rate + Math.sqrt(rate) * randomNormal(random))))
    const guesses = [0.2, 0.3, 0.4, 2].map((spread) =>
      rates.map((rate) => rate * Math.exp(spread * randomNormal(random))),
    )
    const blends = range(7 ** 4)
      .map((code) => range(4).map((digit) => (Math.floor(code / 7 ** digit) % 7) / 6))
      .filter((weights) => Math.abs(sum(weights) - 1) < 1e-9)
    const deviances = blends.map((weights) =>
      sum(
        values.map((count, row) => {
          const rate = sum(guesses.map((own, member) => weights[member] * own[row]))
          return rate - count + (count && count * Math.log(count / rate))
        }),
      ),
    )
    const odds = deviances.map((deviance) => Math.exp((rows / 2) * (1 - deviance / Math.min(...deviances))))
    const expected = range(4).map(
      (member) => sum(blends.map((weights, at) => odds[at] * weights[member])) / sum(odds),
    )
    const found = blendWeights({ rows, weights: null, target: { task: 'count', values } }, [guesses])
    expect(largestDifference(found, expected)).toBeLessThan(0.011)
  })

  it('gives a final model the weights that it had in the folds in use', async () => {
    const data = tableOf(300, 3, ([a, b], random) => a + Math.sign(a * b) + randomNormal(random))
    const [run, shuffle] = [createRun(), { folds: makeFolds(data, 3, 7), seed: 7 }]
    const outOfFold = await Promise.all(
      members.map(
        async (member) => (await crossFitAll(member, { data, ...shuffle, subsets: [[0, 1]] }, run))[0],
      ),
    )
    const { stored } = await learnerNamed('auto').fit(data, [0, 1], 0, run, { shuffle })
    const expected = blendWeights(data, [outOfFold]).filter((weight) => weight > 0)
    expect(
      largestDifference(
        blendOf(stored).map(({ weight }) => weight),
        expected,
      ),
    ).toBeLessThan(1e-4)
  })

  it('leaves out a member that only harms', () => expect(noisy(2000, [1, 1, 50])[2]).toBe(0))

  it.each([
    ['a line', ([a, b]) => a + b],
    ['a product', ([a, , , d]) => Math.sign(a * d)],
  ])('keeps up with its best member on %s', async (_, truth) => {
    const data = tableOf(500, 5, (row, random) => truth(row) + 0.5 * randomNormal(random))
    const scores = await Promise.all(['auto', 'linear', 'boosted'].map((name) => valuesOf(name, data)))
    const [blend, ...members] = scores.map(mean)
    expect(blend).toBeGreaterThan(Math.max(...members) - 0.003)
    expect(blend).toBeGreaterThan(Math.min(...members) + 0.01)
  })
})
