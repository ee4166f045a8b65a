import studentQuantile from '@stdlib/stats-base-dists-t-quantile'
import { describe, expect, test } from 'vitest'
import { range, sigmoid } from '../../src-main/compute/statistics.ts'
import { calibrate } from '../../src-main/final-model/description/calibration.ts'
import { contrastsOf, refitUnpenalised } from '../../src-main/final-model/description/coefficients.ts'
import { classTarget } from '../../src-main/targets/classification.ts'
import { numberTarget } from '../../src-main/targets/regression.ts'
import { datasetOf } from '../support/datasets.ts'
import { amountTarget, countTarget, gradeTarget } from '../support/targets.ts'

// Made by arithmetic alone, so that statsmodels 0.15 could be given the same rows.
const rows = range(240)
const each = (of: (row: number) => number) => Float64Array.from(rows, of)
const u = (factor: number, row: number) => (((row + 1) ** 2 * factor) % 1009) / 1009
const [x, z] = [each((row) => 100 * u(37, row)), each((row) => u(211, row) + u(37, row) / 2)]
const c = rows.map((row) => 'aabc'[Math.floor(4 * u(101, row))])
const groups = Int32Array.from(rows, (row) => row / 6)
const weights = each((row) => 1 + (row % 4))
const exposure = each((row) => 0.5 + u(59, row))
const eta = each((row) => 0.02 * x[row] - z[row] + 0.6 * Number(c[row] === 'b') + ((groups[row] % 3) - 1) / 2)
const noise = each((row) => u(503, row))
const grades = each((row) => [1.5, 2.5, 3.5].filter((cut) => eta[row] + 4 * noise[row] >= cut).length)
const times = each((row) => Math.ceil((-20 * Math.log(0.001 + 0.999 * noise[row])) / Math.exp(eta[row])))
const survivalOf = (values: Float64Array) => ({
  task: 'survival',
  classes: null,
  values,
  extras: { event: each((row) => Number(u(701, row) < 0.75)) },
  constants: { horizon: 10 },
})
const targets = {
  number: numberTarget(each((row) => 5 * eta[row] + 6 * noise[row])),
  binary: classTarget(
    ['no', 'yes'],
    grades.map((grade) => Number(grade >= 2)),
  ),
  classes: classTarget(['p', 'q', 'r', 's'], grades),
  grades: gradeTarget(['1', '2', '3', '4'], grades),
  count: countTarget(
    each((row) => Math.floor(exposure[row] * Math.exp(eta[row]) * 4 * noise[row] ** 2)),
    exposure,
  ),
  amount: amountTarget(each((row) => Math.exp(eta[row]) * (0.05 + noise[row]))),
  survival: survivalOf(times),
  untied: survivalOf(each((row) => times[row] + row / 1000)),
}

const level = 0.95
const normal = 1e9
const dataOf = (target: keyof typeof targets, extras = {}, columns = {}) =>
  datasetOf({ x: [...x], z: [...z], c, ...columns }, rows, {
    target: { name: 'y', ...targets[target] },
    ...extras,
  })

function expectEstimate({ value, high }, [expected, standardError]: number[], freedom: number) {
  expect(value / expected).toBeCloseTo(1, 4)
  expect((high - value) / studentQuantile((1 + level) / 2, freedom) / standardError).toBeCloseTo(1, 3)
}

/** The first score's coefficients by name, as `x` or `c b`. */
async function refit(data) {
  const [{ coefficients, intercept }] = await refitUnpenalised.perform(data, level)
  const names = data.features
    .flatMap(contrastsOf)
    .map(({ name }) => `${name.column} ${name.level ?? ''}`.trim())
  return { intercept, ...Object.fromEntries(names.map((name, at) => [name, coefficients[at]])) }
}

describe('the unpenalised refit has the coefficients and standard errors of statsmodels', () => {
  test.each([
    [
      'OLS',
      'number',
      {},
      235,
      { x: [0.08881354, 0.00745585], 'c b': [3.397914, 0.442122], intercept: [2.894279, 0.509584] },
    ],
    ['WLS, HC1', 'number', { weights }, 239, { x: [0.0869004, 0.00886894], 'c b': [3.621725, 0.530207] }],
    [
      'WLS, by cluster',
      'number',
      { weights, groups },
      39,
      { z: [-4.173006, 0.845639], intercept: [2.933113, 0.696694] },
    ],
    ['Logit', 'binary', {}, normal, { x: [0.01606149, 0.00550455], intercept: [-0.5081038, 0.366027] }],
    [
      'Logit, by cluster',
      'binary',
      { groups },
      39,
      { x: [0.01606149, 0.00427923], 'c b': [0.6598028, 0.266906] },
    ],
    ['MNLogit', 'classes', {}, normal, { x: [-0.01975441, 0.00752632], intercept: [0.4328254, 0.516672] }],
    ['Poisson, scale X2', 'count', {}, 235, { x: [0.01565512, 0.00348074], intercept: [0.1552425, 0.2635] }],
    ['Poisson, by cluster', 'count', { groups }, 39, { z: [-0.4984208, 0.288138] }],
    ['Gamma', 'amount', {}, 235, { x: [0.01748737, 0.00196729], intercept: [-0.4966345, 0.133647] }],
    ['OrderedModel', 'grades', {}, normal, { x: [0.01317622, 0.00470842], 'c b': [0.7152532, 0.275996] }],
    [
      'PHReg, Efron',
      'survival',
      {},
      normal,
      { z: [-0.28795674, 0.27022508], 'c b': [0.59515251, 0.17688521] },
    ],
  ] as const)('%s', async (_, target, extras, freedom, expected) => {
    const found = await refit(dataOf(target, extras))
    for (const [name, figures] of Object.entries(expected)) expectEstimate(found[name], figures, freedom)
  })

  test('OrderedModel by cluster, but that it counts two more cuts as parameters', async () =>
    expectEstimate(
      (await refit(dataOf('grades', { groups }))).z,
      [-0.7502535, 0.463259 * Math.sqrt(233 / 235)],
      39,
    ))

  test('PHReg, with Lin and Wei’s sandwich worked out in numpy', async () =>
    expectEstimate((await refit(dataOf('untied', { groups }))).z, [-0.29217462, 0.32552397], 39))
})

describe('what the rows do not settle has no estimate', () => {
  test('a level of one class leaves the other terms as they are without its rows', async () => {
    const isRare = (row: number) => row < 20 && targets.binary.values[row] === 1
    const found = await refit(
      dataOf('binary', {}, { c: c.map((level, row) => (isRare(row) ? 'rare' : level)) }),
    )
    expect(found['c rare']).toBeNull()
    const without = await refit(dataOf('binary', { weights: each((row) => (isRare(row) ? 1e-9 : 1)) }))
    expect(found.x.value / without.x.value).toBeCloseTo(1, 4)
  })

  test('neither of two copies, though the others do', async () => {
    const found = await refit(dataOf('number', {}, { twice: [...x].map((value) => 2 * value + 1) }))
    expect([found.x, found.twice]).toEqual([null, null])
    expectEstimate(found.z, [-4.12777, 0.689988], 235)
  })

  test('no column, where one separates the classes', async () => {
    const fit = await refitUnpenalised.perform(
      dataOf('binary', {}, { z: rows.map((row) => eta[row] + 4 * noise[row]) }),
      level,
    )
    expect(fit?.[0].coefficients.filter(Boolean) ?? []).toEqual([])
  })

  test('a level of one row is no surer under weights than its noise allows', async () => {
    const { value, high } = (await refit(dataOf('number', { weights }, { c: c.with(7, 'lone') })))['c lone']
    expect(high - value).toBeGreaterThan(3)
  })
})

describe('calibration is that of statsmodels', () => {
  const scores = eta.map((score) => 1.5 * score - 0.3)
  const calibrationOf = async (target: keyof typeof targets, predictions: Float64Array) =>
    (await calibrate.perform(dataOf(target), { predictions, level }))[0][0]

  test('of chances: Logit, and a GLM with an offset', async () => {
    const chances = Float64Array.from([...scores].flatMap((score) => [sigmoid(-score), sigmoid(score)]))
    const { slope, intercept } = await calibrationOf('binary', chances)
    expectEstimate(slope, [0.78550819, 0.14146042], normal)
    expectEstimate(intercept, [-0.48761412, 0.14558888], normal)
  })

  test('of a number: OLS, and the mean error', async () => {
    const { slope, intercept } = await calibrationOf('number', scores)
    expectEstimate(slope, [3.23530067, 0.10642241], 238)
    expectEstimate(intercept, [4.85215477, 0.1996887], 239)
  })

  test('of a rate: Poisson, and the log of seen over expected', async () => {
    const { slope, intercept } = await calibrationOf('count', scores.map(Math.exp))
    expectEstimate(slope, [0.72965354, 0.06394786], 238)
    expect(intercept?.value).toBeCloseTo(-0.0456, 5)
  })

  test('of a hazard: PHReg, and SurvfuncRight', async () => {
    const { slope, intercept } = await calibrationOf(
      'survival',
      scores.map((score) => Math.exp(score) / 2),
    )
    expectEstimate(slope, [0.52781203, 0.07614948], normal)
    expect(intercept?.value).toBeCloseTo(-0.168581, 5)
  })
})
