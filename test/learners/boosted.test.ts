import { expect, it } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sigmoid } from '../../src-main/compute/statistics.ts'
import { placeFold, untestedPredictions } from '../../src-main/learners/cross-fit.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { boostedGains, boostedWith } from '../../src-main/learners/trees/boosted.ts'
import { defaultBoosting } from '../../src-main/learners/trees/boosting-settings.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { datasetOf } from '../support/datasets.ts'
import { largestDifference } from './mixed-table.ts'
import { explained, predictionsOf, valuesOf } from './scores.ts'

/** `targetOf` takes a row's values, the random stream and the row's index. */
function table(rows, seed, drawRow, targetOf, extras) {
  const random = createRandom(seed)
  const drawn = range(rows).map((row) => drawRow(random, row))
  const columns = Object.fromEntries(drawn[0].map((_, column) => [`x${column}`, drawn.map((x) => x[column])]))
  return datasetOf(
    columns,
    drawn.map((x, row) => targetOf(x, random, row)),
    extras,
  )
}

const uniforms = (count) => (random) => range(count).map(() => random())
const bits = (count) => (_, row) => range(count).map((bit) => (row >> bit) & 1)
const valueOf = async (data, learner = 'boosted', seed = 0) =>
  (await valuesOf(learner, data, undefined, seed))[0]

it.each(['tree', 'forest', 'boosted'])('%s learns a perfectly balanced XOR on any seed', async (learner) => {
  for (const seed of range(6)) {
    for (const label of [String, Number]) {
      const data = table(seed % 2 ? 400 : 100, seed, bits(2), ([a, b]) => label(a ^ b))
      expect(await valueOf(data, learner, seed)).toBeGreaterThan(0.99)
    }
  }
})

it('learns the parity of three columns', async () => {
  expect(await valueOf(table(400, 0, bits(4), ([a, b, c]) => String(a ^ b ^ c)))).toBeGreaterThan(0.99)
})

it.each([20, 200])('finds an XOR among %i columns, beside a strong effect', async (count) => {
  const data = table(
    1000,
    1,
    uniforms(count),
    (x, random) => 4 * x[0] + Number(x[7] > 0.5 !== x[13] > 0.5) + 0.1 * randomNormal(random),
  )
  // Without the XOR, 0.84 is the most.
  expect(await valueOf(data)).toBeGreaterThan(0.96)
})

it('credits both columns of an XOR with its gain', () => {
  const targetOf = (x, random) => 0.5 * x[0] + Number(x[7] > 0.5 !== x[13] > 0.5) + 0.1 * randomNormal(random)
  const data = table(1000, 1, uniforms(20), targetOf)
  const { gains } = boostedGains(sampleOf(data, makeFolds(data, 5, 0)[0]), range(20), 0)
  expect(Math.min(gains[7], gains[13])).toBeGreaterThan(2 * gains[0])
  expect(range(20).filter((feature) => gains[feature] > gains[0] / 5)).toEqual([0, 7, 13])
})

it.each([
  ['normal', 300, 20, (_, random) => randomNormal(random)],
  ['long-tailed', 300, 20, (_, random) => Math.exp(1.5 * randomNormal(random))],
  ['wide', 60, 500, (_, random) => randomNormal(random)],
  ['rare-class', 500, 20, (_, random) => String(random() < 0.04)],
])('scores about 0 on %s noise', async (_, rows, count, targetOf) => {
  const values = await Promise.all(
    range(6).map((seed) => valueOf(table(rows, seed, uniforms(count), targetOf))),
  )
  expect(Math.abs(mean(values))).toBeLessThan(0.06)
})

it.each(['tree', 'forest', 'boosted'])(
  '%s pays next to nothing for a noise category of 60 levels',
  async (learner) => {
    const drawRow = (random) => [random(), `branch ${randomIndex(random, 60)}`]
    const data = table(400, 2, drawRow, ([x], random) => 3 * x + 0.5 * randomNormal(random))
    const [both, alone, noise] = await valuesOf(learner, data, [[0, 1], [0], [1]])
    expect(alone).toBeGreaterThan(0.68)
    expect(alone - both).toBeLessThan(0.015)
    expect(noise).toBeGreaterThan(-0.03)
  },
)

it('is not changed by an exact copy, whichever of the two it is given', async () => {
  const drawRow = (random) => [random(), random()].flatMap((value) => [value, value])
  const data = table(300, 3, drawRow, (x, random) => x[0] + x[2] + 0.1 * randomNormal(random))
  const [all, ...others] = await predictionsOf('boosted', data, [
    [0, 1, 2, 3],
    [0, 2],
    [1, 3],
  ])
  for (const predictions of others) expect(predictions).toEqual(all)
})

it('gives calibrated probabilities', async () => {
  const chanceOf = (x) => sigmoid(5 * x[0] + 3 * x[1] - 5)
  const data = table(6000, 4, uniforms(5), (x, random) => String(random() < chanceOf(x)))
  const [shares] = await predictionsOf('boosted', data)
  for (const rows of Map.groupBy(range(data.rows), (row) => Math.floor(4 * shares[2 * row + 1])).values()) {
    const surprise = mean(rows.map((row) => data.target.values[row] - shares[2 * row + 1]))
    expect(Math.abs(surprise)).toBeLessThan(0.04)
  }
})

it('does not chase noise whose size depends on a column', async () => {
  const signal = (x) => 7 * Math.sin(6 * x[0]) ** 2
  const data = table(
    3000,
    5,
    uniforms(10),
    (x, random) => signal(x) + randomNormal(random) * (0.7 + 8 * x[1] ** 4),
  )
  const [all, alone] = await valuesOf('boosted', data, [range(10), [0]])
  expect(alone).toBeGreaterThan(0.35)
  expect(alone - all).toBeLessThan(0.02)
})

it('learns an effect that lies in a long tail, and one in ten rows', async () => {
  const normals = (random) => range(4).map(() => randomNormal(random))
  expect(await valueOf(table(500, 1, normals, ([x]) => Math.exp(2 * x)))).toBeGreaterThan(0.45)
  expect(await valueOf(table(10, 1, normals, ([x]) => x))).toBeGreaterThan(0.5)
})

it('is not misled by columns that only tell groups apart', async () => {
  const traits = range(60).map((group) => uniforms(6)(createRandom(group)))
  const groups = Int32Array.from(range(600), (row) => Math.floor(row / 10))
  const drawRow = (random, row) => [random(), ...traits[groups[row]].slice(1)]
  const data = table(600, 6, drawRow, ([x], _, row) => x + traits[groups[row]][0], { groups })
  // Half of the variance is the group's own, which no column shows.
  expect(await valueOf(data)).toBeGreaterThan(0.4)
})

/** A rare class that is half made of 25 tight clusters in the first two columns, and half scattered. */
function clusteredRareClass() {
  const centres = range(25).map((cluster) => uniforms(2)(createRandom(100 + cluster)))
  const drawRow = (random, row) =>
    uniforms(5)(random).map((x, column) =>
      row % 16 === 0 && column < 2 ? centres[(row / 16) % 25][column] + x / 500 : x,
    )
  return table(3200, 7, drawRow, (x, random, row) => String(row % 16 === 0 || random() < 0.1 * x[0]))
}

const withoutHeldOutTrees = boostedWith((...given) => ({ ...defaultBoosting(...given), heldOut: null }))

it('fences in small clusters of a rare class with the trees that held-out rows vouch for', () => {
  const data = clusteredRareClass()
  const [withThem, without] = [boostedWith(defaultBoosting), withoutHeldOutTrees].map((method) => {
    const predictions = untestedPredictions(data)
    for (const fold of makeFolds(data, 5, 0))
      placeFold(predictions, fold, method.predict(sampleOf(data, fold), range(5), 0).predictions)
    return explained(data, predictions)
  })
  expect(withThem).toBeGreaterThan(0.3)
  expect(withThem - without).toBeGreaterThan(0.05)
})

it('adds no such trees where there is nothing more to find, or where a group would vouch for itself', () => {
  const line = (x, random) => 3 * x[0] + randomNormal(random)
  const traits = range(100).map((group) => uniforms(3)(createRandom(group)))
  const groups = Int32Array.from(range(1000), (row) => row % 100)
  const ownEffect = (x, _, row) => 3 * x[0] + randomNormal(createRandom(1000 + groups[row]))
  for (const data of [
    table(1000, 8, uniforms(3), line),
    table(1000, 8, (_, row) => traits[groups[row]], ownEffect, { groups }),
  ]) {
    const changed = makeFolds(data, 10, 0).filter((fold) => {
      const [one, other] = [boostedWith(defaultBoosting), withoutHeldOutTrees].map(
        (method) => method.predict(sampleOf(data, fold), range(3), 0).predictions,
      )
      return largestDifference(one, other) > 0
    })
    expect(changed.length).toBeLessThanOrEqual(1)
  }
})

it('gives a weak flag far more gain than noise with many distinct values', () => {
  const drawRow = (random) => [random(), Number(random() < 0.5), ...uniforms(10)(random)]
  const [flags, noises] = [[], []]
  for (const seed of range(30)) {
    const data = table(1000, seed, drawRow, (x, random) => 3 * x[0] + 0.4 * x[1] + randomNormal(random))
    const { gains } = boostedGains(sampleOf(data, makeFolds(data, 5, 0)[0]), range(12), 0)
    flags.push(gains[1])
    noises.push(Math.max(...gains.subarray(2)))
  }
  expect(mean(flags)).toBeGreaterThan(4 * mean(noises))
})
