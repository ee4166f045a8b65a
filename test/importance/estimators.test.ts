// Each fast estimator against a slow and obvious twin.
import { Matrix, pseudoInverse } from 'ml-matrix'
import { describe, expect, test } from 'vitest'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { shapleyEffects } from '../../src-main/importance/shapley.ts'
import { subsetValues } from '../../src-main/importance/sobol.ts'
import { describeOnBackend } from '../support/backends.ts'
import { datasetOf } from '../support/datasets.ts'
import { normalWorld, shapleyByDefinition } from '../support/known-indices.ts'
import { createRun } from '../support/run.ts'
import { estimatorOf, largestGap, normalColumns, variablesOf, rank, valuesOf } from './support.ts'

const rows = 90
const draw = normalColumns(rows)
const [u, v, w, noise] = range(4).map(draw)
const columns = {
  v,
  u,
  sum: u.map((value, row) => 1e6 + 1000 * (value + v[row])),
  gappy: w.map((value, row) => (row % 7 === 0 ? NaN : value)),
  kind: range(rows).map((row) => (row % 11 === 0 ? null : 'abc'[row % 3])),
}
const amounts = range(rows).map((row) => u[row] + w[row] ** 2 + (row % 3) + noise[row])
const classes = amounts.map((amount) => (amount < 1 ? 'low' : amount < 3 ? 'middle' : 'high'))
const weights = Float64Array.from(range(rows), (row) => row % 4)
const groups = Int32Array.from(range(rows), (row) => row / 3)

const subsetsOf = (count) => range(2 ** count).map((mask) => range(count).filter((i) => mask & (1 << i)))
const oneHot = (values) =>
  [...new Set(values)].map((level) => Array.from(values, (value) => +Object.is(value, level)))
const targetsOf = ({ target }) => (target.classes ? oneHot(target.values) : [[...target.values]])
const gapsOf = (values) => Array.from(values, (value) => +Number.isNaN(value))
const weightedSum = (data, values) => sum(values.map((value, row) => value * (data.weights?.[row] ?? 1)))

function scaled(values) {
  const present = values.filter((value) => !Number.isNaN(value))
  const spread = Math.sqrt(mean(present.map((value) => (value - mean(present)) ** 2)))
  return Array.from(values, (value) => (Number.isNaN(value) ? 0 : (value - mean(present)) / spread))
}

function leastSquaresError(data, subset) {
  const design = subset
    .map((variable) => data.features[variable])
    .flatMap(({ levels, values }) => (levels ? oneHot(values) : [scaled(values), gapsOf(values)]))
  const root = (column) => column.map((value, row) => value * Math.sqrt(data.weights?.[row] ?? 1))
  const x = new Matrix([Array(data.rows).fill(1), ...design].map(root)).transpose()
  const y = new Matrix(targetsOf(data).map(root)).transpose()
  return x.mmul(pseudoInverse(x, 1e-8).mmul(y)).sub(y).norm() ** 2
}

function neighbourError(data, subset) {
  const squares = subset
    .map((variable) => data.features[variable])
    .map(({ levels, values }) => {
      const [z, gaps] = [scaled(values), gapsOf(values)]
      return (i, j) =>
        levels ? 2 * +!Object.is(values[i], values[j]) : (z[i] - z[j]) ** 2 + 2 * +(gaps[i] !== gaps[j])
    })
  const targets = targetsOf(data)
  const errors = range(data.rows).map((i) => {
    const others = range(data.rows).filter((j) => (data.groups ? data.groups[i] !== data.groups[j] : i !== j))
    const distances = others.map((j) => sum(squares.map((square) => square(i, j))))
    const least = Math.min(...distances)
    const nearest = others.filter((_, place) => distances[place] === least)
    const error = sum(targets.map((y) => (y[i] - mean(nearest.map((j) => y[j]))) ** 2))
    return (error * nearest.length) / (nearest.length + 1)
  })
  return weightedSum(data, errors)
}

function equalRowsError(data, subset) {
  const keys = range(data.rows).map((row) =>
    subset.map((variable) => data.features[variable].values[row]).join(),
  )
  const errors = targetsOf(data).flatMap((y) =>
    [...new Set(keys)].map((key) => {
      const within = keys.map((other) => +(other === key))
      const centre =
        weightedSum(
          data,
          y.map((value, row) => value * within[row]),
        ) / weightedSum(data, within) || 0
      return weightedSum(
        data,
        y.map((value, row) => within[row] * (value - centre) ** 2),
      )
    }),
  )
  return sum(errors)
}

const tables = {
  amounts: (own) => datasetOf(own, amounts),
  'weighted classes': (own) => datasetOf(own, classes, { weights }),
  'grouped amounts': (own) => datasetOf(own, amounts, { groups }),
}
const discrete = {
  kind: columns.kind,
  sign: u.map(Math.sign),
  gaps: columns.gappy.map((value) => value * 0 + 1),
}

async function expectTwin(estimator, data, errorOf, tolerance, run = createRun()) {
  const subsets = subsetsOf(data.variables.length)
  const baseline = errorOf(data, [])
  const expected = subsets.map((subset) => 1 - errorOf(data, subset) / baseline)
  expect(Math.max(...expected)).toBeGreaterThan(0.1)
  expect(
    largestGap(await subsetValues(estimatorOf(data, { estimator }), subsets, run), expected),
  ).toBeLessThan(tolerance)
  expect(run.notices).toEqual([])
}

describe.each(Object.keys(tables))('on %s with gaps, categories and collinear columns', (table) => {
  test('linear', () => expectTwin('linear', tables[table](columns), leastSquaresError, 1e-9))
  test('neighbours', () => expectTwin('neighbours', tables[table](columns), neighbourError, 1e-5))
  test('groups', () => expectTwin('groups', tables[table](discrete), equalRowsError, 1e-12))
})

describeOnBackend('webgpu', () => {
  test.each(Object.keys(tables))('neighbours agree with the twin on %s', (table) =>
    expectTwin('neighbours', tables[table](columns), neighbourError, 1e-5, createRun({ backend: 'webgpu' })),
  )

  test('exact Shapley effects by neighbours are those of the CPU', async () => {
    const data = normalWorld({ slopes: range(11), correlation: () => 0.3, noise: 5 }).draw(70, 1)
    const run = createRun({ backend: 'webgpu' })
    const [onGpu, onCpu] = await Promise.all(
      [run, createRun()].map((each) => rank(data, { estimator: 'neighbours' }, each)),
    )
    expect(largestGap(valuesOf(onGpu, 'shapley'), valuesOf(onCpu, 'shapley'))).toBeLessThan(1e-5)
    expect(run.notices).toEqual([])
  })
})

test('the sweep over all subsets gives the effects of the definition', async () => {
  const data = datasetOf({ ...columns, copy: u, flat: u.map(() => 1), a: draw(), b: draw() }, classes, {
    weights,
  })
  const estimator = estimatorOf(data, { estimator: 'linear' })
  const values = await subsetValues(estimator, subsetsOf(9), createRun())
  const expected = shapleyByDefinition(9, (subset) => values[sum(subset.map((i) => 2 ** i))])
  const { kind, effects } = await shapleyEffects(estimator, variablesOf(data), createRun())
  expect(kind).toBe('exact')
  expect(
    largestGap(
      effects.map(({ value }) => value),
      expected,
    ),
  ).toBeLessThan(1e-9)
})

test('linear is exact on 20 columns by default, and finds the shares of independent ones', async () => {
  const slopes = range(20).map((i) => i % 4)
  const ranking = await rank(normalWorld({ slopes, correlation: () => 0, noise: 1 }).draw(4000, 1), {
    estimator: 'linear',
  })
  expect(ranking).toMatchObject({ shapley: 'exact', subsets: 2 ** 20, learner: null })
  expect(sum(valuesOf(ranking, 'shapley'))).toBeCloseTo(ranking.explained, 9)
  expect(
    largestGap(
      valuesOf(ranking, 'shapley'),
      slopes.map((slope) => slope ** 2 / 71),
    ),
  ).toBeLessThan(0.015)
})

test('an estimator that does not suit the table says so', () => {
  const data = datasetOf(columns, amounts)
  expect(() => estimatorOf(data, { estimator: 'groups' })).toThrow(/100% of the rows are unique/)
  expect(() => estimatorOf(datasetOf({}, amounts))).toThrow(/No column is left/)
  const byCustomer = datasetOf({ customer: [...groups] }, amounts, { groups })
  expect(() => estimatorOf(byCustomer, { estimator: 'groups' })).toThrow(/unique to their group/)
  const codes = datasetOf({ u, code: range(rows).map(String) }, amounts)
  expect(() => estimatorOf(codes, { estimator: 'linear' })).toThrow(
    /91 coefficients \(89 for "code"\) to 90 rows/,
  )
  expect(estimatorOf(data, { estimator: 'neighbours' }).caveats).toEqual([
    { code: 'many-dimensions', columns: 5, rows, mostColumns: 2 },
  ])
  expect(estimatorOf(datasetOf({ u, v }, amounts), { estimator: 'neighbours' }).caveats).toEqual([])
})
