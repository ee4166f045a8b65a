import { expect, test } from 'vitest'
import { createRandom, randomNormal, randomPoisson } from '../../src-main/compute/random.ts'
import { mean, range, sampleVariance, sum } from '../../src-main/compute/statistics.ts'
import { score, scoreRows } from '../../src-main/evaluation/scores.ts'
import { classTarget } from '../../src-main/targets/classification.ts'
import { diagnose, kindOf, rowLosses } from '../../src-main/targets/kinds.ts'
import { applyLink } from '../../src-main/targets/link.ts'

import type { RowScores } from '../../src-shared/scoring/row-scores.ts'
import { amountTarget, countTarget, gradeTarget } from '../support/targets.ts'

const of = (...values: number[]) => Float64Array.from(values)
const rowsOf = (target, weights: Float64Array | null = null) => ({
  rows: target.values.length,
  target,
  weights,
})

const counts = of(0, 2, 1, 0, 7, 3)
const exposure = of(0.5, 1, 2, 0.25, 3, 1)
const rates = of(0.4, 1.5, 0.9, 0.6, 2, 2.5)
const weights = of(1, 2, 1, 3, 1, 0.5)
const claims = rowsOf(countTarget(counts, exposure), weights)

test("deviance explained is scikit-learn's d2_tweedie_score, at the powers 1, 1.5 and 2", () => {
  const explained = (target) => score('deviance-explained', rowsOf(target, weights), rates)
  expect(explained(claims.target)).toBeCloseTo(0.706789328, 7)
  expect(explained(amountTarget(counts))).toBeCloseTo(0.392441002, 7)
  expect(explained(amountTarget(of(0.2, 2, 1, 0.7, 70, 3)))).toBeCloseTo(-0.995727918, 7)
})

test("R² of a count is scikit-learn's r2_score of rate times exposure", () => {
  expect(score('r2', claims, rates)).toBeCloseTo(0.942217049, 7)
})

test('a later amount of 0, or a prediction of 0, leaves the gamma deviance finite', () => {
  const later = { ...amountTarget(of(0.5, 4)), values: of(0, 4) }
  const [zero, unforeseen] = rowLosses(rowsOf(later), of(1, 0))
  expect(zero).toBeCloseTo(2 * (0.5 - 1 - Math.log(0.5)), 12)
  expect(unforeseen).toBeLessThan(Infinity)
})

test('the ranked probability score is the mean squared error of the cumulative chances', () => {
  const graded = rowsOf(gradeTarget(['a', 'b', 'c'], of(0, 2)))
  const [near, far] = rowLosses(graded, of(0.6, 0.3, 0.1, 0.6, 0.3, 0.1))
  expect(near).toBeCloseTo((0.4 ** 2 + 0.1 ** 2) / 2, 12)
  expect(far).toBeCloseTo((0.6 ** 2 + 0.9 ** 2) / 2, 12)
})

test('a grade that training lacks gets no chance, and the others their shares', () => {
  const target = gradeTarget([...'abcde'], of(1, 1, 1, 3))
  const { link, cuts } = kindOf(target).training(target, Int32Array.of(0, 1, 2, 3), of(1, 1, 1, 1))
  applyLink(link, of(0), 1, cuts).values.forEach((chance, k) =>
    expect(chance).toBeCloseTo([0, 0.75, 0, 0.25, 0][k], 5),
  )
})

test('Gini is a sum over pairs of rows, and for 0 and 1 that of classes', () => {
  const overPairs = (order: Float64Array) =>
    sum(
      range(36).map((pair) => {
        const [a, b] = [pair % 6, Math.floor(pair / 6)]
        return (
          weights[a] *
          weights[b] *
          Math.sign(order[a] - order[b]) *
          (counts[a] * exposure[b] - counts[b] * exposure[a])
        )
      }),
    )
  const tied = rates.with(0, 0.9)
  const perfect = counts.map((count, row) => count / exposure[row])
  expect(score('gini', claims, tied)).toBeCloseTo(overPairs(tied) / overPairs(perfect), 12)

  const flags = of(0, 1, 0, 1, 1, 0)
  const chances = Float64Array.from([...tied].flatMap((rate) => [1 - rate / 3, rate / 3]))
  const ofClasses = score('gini', rowsOf(classTarget(['no', 'yes'], flags), weights), chances) as number
  expect(score('gini', rowsOf(countTarget(flags), weights), tied)).toBeCloseTo(ofClasses, 12)
})

test("the rows' influence on Gini foretells its spread over samples", () => {
  const random = createRandom(3)
  const draws = range(400).map(() => {
    const risks = Float64Array.from(range(300), () => Math.exp(0.6 * randomNormal(random) - 0.5))
    const years = risks.map(() => 0.2 + random())
    const target = countTarget(
      risks.map((rate, row) => randomPoisson(random, rate * years[row])),
      years,
    )
    return scoreRows('gini', rowsOf(target), risks) as RowScores
  })
  const foretold = mean(draws.map(({ byRow }) => sampleVariance(byRow) / byRow.length))
  expect(Math.sqrt(foretold / sampleVariance(draws.map(({ value }) => value)))).toBeCloseTo(1, 0.7)
})

test('the bands of the lift chart rise in prediction, and add up to the totals', () => {
  const bands = diagnose(claims, rates, 0.5).lift ?? []
  const total = (values: Float64Array) => sum(values.map((value, row) => value * weights[row]))
  const overBands = (part: string) => total(exposure) * sum(bands.map((band) => band.share * band[part]))
  expect(bands.map(({ expected }) => expected)).toEqual(bands.map(({ expected }) => expected).toSorted())
  expect(overBands('actual')).toBeCloseTo(total(counts), 12)
  expect(overBands('expected')).toBeCloseTo(total(rates.map((rate, row) => rate * exposure[row])), 12)
})
