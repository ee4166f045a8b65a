import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range, sigmoid, softmaxRows, sum } from '../../src-main/compute/statistics.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { predictAdditive } from '../../src-main/learners/scores.ts'
import { treeSettings } from '../../src-main/learners/tree/learner.ts'
import { treeWith } from '../../src-main/learners/tree/tree.ts'
import { binsOf, edgesFor } from '../../src-main/learners/trees/bins.ts'
import { boostedWith } from '../../src-main/learners/trees/boosted.ts'
import { datasetOf } from '../support/datasets.ts'
import { largestDifference } from './mixed-table.ts'
import { plainBoosting } from './plain-boosting.ts'

const everyRow = (data) => Int32Array.from(range(data.rows))
const onAllRows = (data) => sampleOf(data, { train: everyRow(data), test: everyRow(data) })

/** Ten numbers, so that histograms span two blocks, half of them with gaps. Uneven weights keep splits from tying. */
function randomTable(seed, rows, classes, withCategory) {
  const random = createRandom(seed)
  const draw = (column) => (column % 2 && random() < 0.15 ? NaN : randomIndex(random, 2 + 3 * column))
  const columns = Object.fromEntries(
    range(10).map((column) => [`x${column}`, range(rows).map(() => draw(column))]),
  )
  if (withCategory) columns.kind = range(rows).map(() => ['a', 'b', 'c', 'd', null][randomIndex(random, 5)])
  const scores = range(rows).map(
    (row) => (columns.x9[row] || 30) / 20 + Number(columns.kind?.[row] === 'b') + randomNormal(random),
  )
  const target = classes
    ? scores.map((score, row) => `c${row < classes ? row : Math.abs(Math.floor(score)) % classes}`)
    : scores
  return datasetOf(columns, target, { weights: Float64Array.from(range(rows), () => 1 + random() / 2) })
}

/** Every way to split rows on a feature, as tests of a value. */
function splitsOf({ values, levels }, rows) {
  if (levels)
    return range(32).map((mask) => (value) => ((mask >> (Number.isNaN(value) ? 4 : value)) & 1) === 1)
  const cuts = new Set(rows.map((row) => values[row]))
  return [...cuts].flatMap((cut) => [(value) => value <= cut, (value) => !(value > cut)])
}

function bestPartition(data, rows, meritOf) {
  let best = { merit: -Infinity }
  for (const feature of data.features) {
    for (const goesLeft of splitsOf(feature, rows)) {
      const sides = [true, false].map((side) => rows.filter((row) => goesLeft(feature.values[row]) === side))
      const merit = sides.every(({ length }) => length > 0) ? sum(sides.map(meritOf)) : -Infinity
      if (merit > best.merit) best = { merit, sides }
    }
  }
  return best
}

function slowBoosting(data, { rounds, rate, depth }) {
  const { weights, target } = data
  const all = range(data.rows)
  const total = (rows, valueOf) => sum(rows.map((row) => weights[row] * valueOf(row)))
  const outputs = target.classes?.length > 2 ? target.classes.length : 1
  const truth = (row, k) => (outputs > 1 ? Number(target.values[row] === k) : target.values[row])
  const means = range(outputs).map((k) => total(all, (row) => truth(row, k)) / sum(weights))
  const start = means.map((mean) =>
    outputs > 1 ? Math.log(mean) : target.classes ? Math.log(mean / (1 - mean)) : mean,
  )
  const scores = Float64Array.from(all.flatMap(() => start))
  const fittedNow = () =>
    outputs > 1 ? softmaxRows(scores.slice(), outputs) : target.classes ? scores.map(sigmoid) : scores.slice()
  for (let round = 0; round < rounds; round++) {
    const fitted = fittedNow()
    for (const k of range(outputs)) {
      const at = (row) => fitted[row * outputs + k]
      const residual = (rows) => total(rows, (row) => truth(row, k) - at(row))
      const curvature = (rows) => total(rows, (row) => (target.classes ? at(row) * (1 - at(row)) : 1))
      const grow = (rows, levels) => {
        const { sides } =
          levels > 0 ? bestPartition(data, rows, (side) => residual(side) ** 2 / curvature(side)) : {}
        if (sides) return sides.forEach((side) => grow(side, levels - 1))
        const step = residual(rows) / curvature(rows)
        for (const row of rows) scores[row * outputs + k] += rate * step
      }
      grow(all, depth)
    }
  }
  const fitted = [...fittedNow()]
  return target.classes?.length === 2 ? fitted.flatMap((share) => [1 - share, share]) : fitted
}

it.each([0, 2, 3])('boosting with %i classes agrees with an exhaustive search', (classes) => {
  const settings = { ...plainBoosting, rounds: 2, depth: 3, minLeaf: 1, ridge: 0 }
  const method = boostedWith(() => settings)
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 90, max: 130 }), (seed, rows) => {
      const data = randomTable(seed, rows, classes, true)
      const features = range(data.features.length)
      const expected = slowBoosting(data, settings)
      expect(
        largestDifference(method.predict(onAllRows(data), features, 0).predictions, expected),
      ).toBeLessThan(1e-5)
      const columns = data.features.map(({ values }) => values)
      const { values } = predictAdditive(method.fit(onAllRows(data), features, 0), columns, rows)
      expect(largestDifference(values, expected)).toBeLessThan(1e-5)
    }),
    { numRuns: 4, seed: 1, endOnFailure: true },
  )
})

it.each([0, 2, 3])('every split of a deep tree with %i classes is the best there is', (classes) => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const data = randomTable(seed, 150, classes, false)
      const { weights, target } = data
      const outputs = classes
        ? range(classes).map((k) => target.values.map((value) => +(value === k)))
        : [target.values]
      const meritOf = (rows) =>
        sum(outputs.map((values) => sum(rows.map((row) => weights[row] * values[row])) ** 2)) /
        sum(rows.map((row) => weights[row]))
      const [{ splits }] = treeWith(treeSettings).fit(onAllRows(data), range(10), 0).trees
      function check(node, rows) {
        if (node < 0) return expect(new Set(rows.map((row) => target.values[row])).size).toBe(1)
        const { feature, rule, gapsLeft, left, right } = splits[node]
        const { values } = data.features[feature]
        const goesLeft = (row) => (Number.isNaN(values[row]) ? gapsLeft : values[row] <= rule)
        const sides = [rows.filter(goesLeft), rows.filter((row) => !goesLeft(row))]
        expect(sum(sides.map(meritOf))).toBeCloseTo(bestPartition(data, rows, meritOf).merit, 4)
        check(left, sides[0])
        check(right, sides[1])
      }
      check(0, range(data.rows))
    }),
    { numRuns: 4, seed: 2, endOnFailure: true },
  )
})

it('bins a value by counting the edges below it, and learns the edges from training rows alone', () => {
  const values = fc.array(fc.oneof(fc.double({ noDefaultInfinity: true }), fc.nat(3), fc.constant(NaN)), {
    minLength: 4,
    maxLength: 700,
    size: 'max',
  })
  fc.assert(
    fc.property(values, fc.integer({ min: 2, max: 255 }), (x, bins) => {
      const data = datasetOf({ x }, range(x.length))
      const [train, test] = [everyRow(data).slice(0, -2), everyRow(data).slice(-2)]
      const edges = edgesFor(data.features[0].values.slice(0, -2), train, bins)
      expect(edges.length).toBeLessThan(bins)
      const expected = x.map((value) =>
        Number.isNaN(value) ? 0 : 1 + edges.filter((edge) => edge < value).length,
      )
      expect([...binsOf(sampleOf(data, { train, test }), 0, bins)]).toEqual(expected)
    }),
    { numRuns: 60, seed: 3 },
  )
})
