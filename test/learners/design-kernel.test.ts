// The SIMD passes over a design, beside plain dense algebra and the targets' own losses.
import * as fc from 'fast-check'
import { Matrix } from 'ml-matrix'
import { expect, it } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { levelBasis, numberBasis } from '../../src-main/learners/smooth/basis.ts'
import { Design } from '../../src-main/learners/smooth/design.ts'
import { misfitAt, plainMisfit } from '../../src-main/learners/smooth/misfit.ts'
import { classification, classTarget } from '../../src-main/targets/classification.ts'
import { amount, count } from '../../src-main/targets/deviance.ts'
import { largestDifference } from './mixed-table.ts'

const drawn = (length, draw) => Float64Array.from(range(length), draw)

/** Slopes alone are multiplied column by column, and the others block by block once the rows are many. */
function randomDesign(random, rows, isStraight) {
  const weights = drawn(rows, () => 0.5 + random())
  const number = (bends, gaps) => {
    const values = drawn(rows, () => (random() < gaps ? NaN : randomNormal(random)))
    return numberBasis(values, weights, bends)
  }
  const category = (levels) =>
    levelBasis(
      range(levels),
      drawn(rows, () => (random() < 0.1 ? NaN : randomIndex(random, levels + 1))),
    )
  const columns = isStraight
    ? range(7).map(() => number(0, 0))
    : [number(0, 0), number(0, 0.2), number(5, 0), number(5, 0.2), category(2), category(40)]
  const blocks = columns.map(({ basis, positions }, feature) => ({
    feature,
    basis,
    positions: () => positions,
  }))
  return { design: new Design(rows, blocks), weights }
}

function dense({ rows, blocks }) {
  const heightAt = (heights, position) =>
    heights[position | 0] + (position % 1) * (heights[(position | 0) + 1] - heights[position | 0])
  const columns = blocks.flatMap(({ basis, positions }) =>
    basis.columns.map((heights) => Array.from(positions(), (position) => heightAt(heights, position))),
  )
  return new Matrix([range(rows).fill(1), ...columns]).transpose()
}

const designs = fc.tuple(fc.nat(), fc.integer({ min: 5, max: 600 }), fc.boolean())
const forEachDesign = (check) =>
  fc.assert(
    fc.property(designs, ([seed, rows, isStraight]) => {
      const random = createRandom(seed)
      check({ random, ...randomDesign(random, rows, isStraight) })
    }),
    { seed: 1, numRuns: 16, endOnFailure: true },
  )

it('multiplies as a dense matrix does', () =>
  forEachDesign(({ random, design, weights }) => {
    const x = dense(design)
    const expectSame = (found, expected) =>
      expect(largestDifference(found, expected.to1DArray())).toBeLessThan(1e-9)
    const coefficients = drawn(design.width, () => randomNormal(random))
    expectSame(design.times(coefficients), x.mmul(Matrix.columnVector(coefficients)))
    expectSame(design.transposedTimes(weights), x.transpose().mmul(Matrix.columnVector(weights)))
    expectSame(design.products(weights).values, x.transpose().mmul(x.clone().mulColumnVector([...weights])))
  }))

it.each([
  [2, 0.3],
  [2, 300],
  [5, 0.3],
  [5, 300],
])('gives the log loss of %i classes at coefficients of about %d', (classes, size) =>
  forEachDesign(({ random, design, weights }) => {
    const truth = classTarget(
      range(classes).map(String),
      drawn(design.rows, () => randomIndex(random, classes)),
    )
    const target = classification.training(truth, Int32Array.from(range(design.rows)), weights)
    const point = drawn(design.width * target.start.length, () => size * randomNormal(random))
    const [found, expected] = [misfitAt(target, design, point), plainMisfit(target, design, point)]
    expect(found.loss / expected.loss).toBeCloseTo(1, 12)
    expect(largestDifference(found.gradient, expected.gradient)).toBeLessThan(1e-9)
    expect(largestDifference(found.curvatures, expected.curvatures)).toBeLessThan(1e-11)
  }),
)

it.each([
  ['counts with exposure', count, 1],
  ['amounts with zeros', amount, 1.5],
  ['positive amounts', amount, 2],
])('gives the deviance of %s, up to a constant', (_, kind, power) =>
  forEachDesign(({ random, design, weights }) => {
    const truth = {
      values: drawn(design.rows, () => (power < 2 ? randomIndex(random, 4) : 0.1 + 5 * random())),
      constants: { power },
      ...(kind === count && { extras: { exposure: drawn(design.rows, () => 0.1 + random()) } }),
    }
    const target = kind.training(truth, Int32Array.from(range(design.rows)), weights)
    const [one, other] = range(2).map(() => {
      const point = drawn(design.width, () => 0.2 * randomNormal(random))
      return { found: misfitAt(target, design, point), expected: plainMisfit(target, design, point) }
    })
    expect(one.found.loss - other.found.loss).toBeCloseTo(one.expected.loss - other.expected.loss, 8)
    expect(largestDifference(one.found.gradient, one.expected.gradient)).toBeLessThan(1e-8)
    expect(largestDifference(one.found.curvatures, one.expected.curvatures)).toBeLessThan(1e-10)
    expect(one.found.dispersion / one.expected.dispersion).toBeCloseTo(1, 10)
  }),
)
