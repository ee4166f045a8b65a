import { expect, it } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { levelMeansOf } from '../../src-main/learners/level-means.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { datasetOf } from '../support/datasets.ts'

function meansOf(levels, target, extras) {
  const data = datasetOf({ shop: levels.map((level) => `shop ${level}`) }, target, extras)
  const sample = sampleOf(data, { train: Int32Array.from(levels.keys()), test: new Int32Array() })
  return levelMeansOf(sample, 0)
}

const random = createRandom(0)
const shops = range(600).map(() => randomIndex(random, 100))
const sales = shops.map((shop) => (shop % 3) + randomNormal(random))

it('shrinks the means of a balanced design by 1 − 1 / F', () => {
  // The mean squares are 32 between and 2 within, and the variance is 70 / 6.
  const [{ byLevel }] = meansOf([0, 0, 1, 1, 2, 2], [-5, -3, -1, 1, 3, 5])
  const shrunken = (4 * (1 - 2 / 32)) / Math.sqrt(70 / 6)
  expect([...byLevel]).toEqual([-shrunken, 0, shrunken, 0].map((value) => expect.closeTo(value, 12)))
})

it('learns nothing from a level for each row', () => {
  const [{ byLevel, crossFitted }] = meansOf(range(600), sales)
  expect(new Set([...byLevel, ...crossFitted])).toEqual(new Set([0]))
})

it('hides from a row its own target, and that of its group', () => {
  const groups = Int32Array.from(shops.keys(), (row) => Math.floor(row / 20))
  const [before, after] = [false, true].map((flips) => {
    const labels = sales.map((value, row) => String(value > 1 !== (flips && groups[row] === 0)))
    return meansOf(shops, labels, { groups })[0].crossFitted
  })
  expect(after.subarray(0, 20)).toEqual(before.subarray(0, 20))
  expect(after.subarray(20)).not.toEqual(before.subarray(20))
})

it('follows the rows that weigh most', () => {
  const weights = Float64Array.from(shops.keys(), (row) => (row % 2 ? 100 : 1))
  const opposed = sales.map((value, row) => (row % 2 ? value : 2 - value))
  const [{ crossFitted }] = meansOf(shops, opposed, { weights })
  expect(mean(crossFitted.filter((_, row) => shops[row] % 3 === 2))).toBeGreaterThan(0.25)
})

it('gives each of several classes its own means', () => {
  const labels = shops.map((shop) => 'abc'[shop % 3])
  const byClass = meansOf(shops, labels)
  expect(byClass).toHaveLength(3)
  byClass.forEach(({ crossFitted }, k) =>
    expect(mean(crossFitted.filter((_, row) => shops[row] % 3 === k))).toBeGreaterThan(0.6),
  )
})
