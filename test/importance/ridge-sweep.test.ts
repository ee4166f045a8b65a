import { Matrix, solve } from 'ml-matrix'
import { expect, test } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { valuesOf } from '../../src-main/importance/estimator.ts'
import { sumErrors } from '../../src-main/importance/estimators/ridge-walk.ts'
import { planShapley } from '../../src-main/importance/plan.ts'
import { shapleyEffects } from '../../src-main/importance/shapley.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { constrained } from '../../src-main/learners/monotone.ts'
import { takeRows } from '../../src-main/table/dataset.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { estimatorOf, largestGap, normalColumns, watched } from './support.ts'

const values = ({ effects }) => effects.map(({ value }) => value)

test('the walk sums the test errors of a ridge solved for every subset, whole or in branches', () => {
  const random = createRandom(1)
  const [training, tested] = [30, 12].map((rows) =>
    Matrix.rand(rows, 9, { random }).setColumn(1, range(rows).fill(1)),
  )
  const penalised = training.transpose().mmul(training).add(Matrix.eye(9).mul(0.3))
  const plain = (matrix) => ({ rows: 9, columns: 9, values: Float64Array.from(matrix.to1DArray()) })
  const columns = [[2], [3, 4, 5], [], [6, 7], [8]]
  const moments = { training: plain(penalised), tested: plain(tested.transpose().mmul(tested)), columns }
  const [inside, outside] = range(2).map(() => range(6).map(random))
  const expected = columns.map(() => 0)
  for (const mask of range(32)) {
    const members = range(5).filter((variable) => mask & (1 << variable))
    const used = [1, ...members.flatMap((variable) => columns[variable])]
    const slopes = solve(penalised.selection(used, used), penalised.selection(used, [0]))
    const error = tested.subMatrixColumn(used).mmul(slopes).sub(tested.getColumnVector(0)).norm() ** 2
    for (const variable of range(5))
      expected[variable] += error * (members.includes(variable) ? inside : outside)[members.length]
  }
  const sumsOf = (...decided) => sumErrors(moments, { decided, inside, outside })
  expect(largestGap(expected, sumsOf())).toBeLessThan(1e-10)
  const branches = [sumsOf(false), sumsOf(true, false), sumsOf(true, true)]
  expect(
    largestGap(
      expected,
      range(5).map((at) => sum(branches.map((sums) => sums[at]))),
    ),
  ).toBeLessThan(1e-10)
})

/** With a proxy that its cause makes idle, a copy, gaps, a curve, a category and uneven weights. */
function awkwardTable(rows, noise) {
  const random = createRandom(4)
  const [cause, blur, curved, holed, weak, idle, error] = range(7).map(normalColumns(rows, 2))
  const kind = range(rows).map(() => 'abcd'[randomIndex(random, 4)])
  const target = range(rows).map(
    (row) =>
      1e6 +
      2 * cause[row] +
      curved[row] ** 2 +
      holed[row] +
      0.3 * weak[row] +
      2 * (kind[row] === 'b') +
      noise * error[row],
  )
  const proxy = cause.map((value, row) => value + 0.3 * blur[row])
  const gappy = holed.map((value) => (random() < 0.1 * noise ? NaN : value))
  const weights = Float64Array.from(range(rows), () => Math.exp(0.5 * randomNormal(random)))
  return datasetOf({ cause, proxy, curved, gappy, weak, weak2: weak, idle, kind, kind2: kind }, target, {
    weights,
  })
}

test.each([
  ['linear', 1],
  ['additive', 1],
  ['additive', 0],
])('%s with noise of %d has the effects that a refit of every subset gives', async (name, noise) => {
  const [data, run] = [awkwardTable(1000, noise), createRun()]
  const learner = watched(learnerNamed(name))
  const estimator = estimatorOf(data, { shapley: 'exact', folds: 2 }, learner)
  const swept = values(await shapleyEffects(estimator, range(9), run))
  expect(new Set(learner.fitted.map((subset) => subset.toSorted().join())).size).toBeLessThan(120)
  const refitted = values(await shapleyEffects({ ...estimator, sweep: undefined }, range(9), run))
  expect(largestGap(swept, refitted)).toBeLessThan(0.002)
  expect(sum(swept)).toBeCloseTo((await valuesOf(estimator, [range(9)], run))[0], 10)
  expect(swept[4]).toBeCloseTo(swept[5], 6)
})

test('a sweep is planned for a number on enough rows without directions, and for nothing else', () => {
  const columns = Object.fromEntries(
    range(16)
      .map(normalColumns(5000))
      .map((own, at) => [`x${at}`, own]),
  )
  const number = datasetOf(columns, columns.x0)
  const classes = datasetOf(
    columns,
    columns.x0.map((value) => (value > 0 ? 'yes' : 'no')),
  )
  const few = takeRows(number, range(200))
  const additive = learnerNamed('additive')
  const directed = constrained(additive, { target: 'y', monotone: [{ column: 'x0', direction: 'up' }] })
  const kindOf = (data, learner = additive) => planShapley(estimatorOf(data, {}, learner), 16).kind
  expect([kindOf(number), kindOf(classes), kindOf(few), kindOf(number, directed)]).toEqual([
    'exact',
    'sampled',
    'sampled',
    'sampled',
  ])
})
