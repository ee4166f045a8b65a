import { describe, expect, test } from 'vitest'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { score } from '../../src-main/evaluation/scores.ts'
import { classTarget } from '../../src-main/targets/classification.ts'
import { guessesFor, guessFrom, kindOf, rowLosses } from '../../src-main/targets/kinds.ts'
import { applyLink } from '../../src-main/targets/link.ts'
import { numberTarget } from '../../src-main/targets/regression.ts'
import { metricsFor } from '../../src-shared/catalog/metrics.ts'
import { requireTask, targetCatalog } from '../../src-shared/catalog/targets.ts'
import { amountTarget, countTarget, gradeTarget } from '../support/targets.ts'

const rows = 60
const random = createRandom(1)
const draw = (value: () => number) => Float64Array.from(range(rows), value)
const classOf = (classes: number) => () => Math.floor(classes * random() ** 2)
const uneven = draw(() => 0.5 + random())
const weights = uneven.map((weight) => weight / mean(uneven))

const examples = {
  'a number': numberTarget(draw(() => 40 + 7 * randomNormal(random))),
  'two classes': classTarget(['a', 'b'], draw(classOf(2))),
  'a count': countTarget(
    draw(classOf(6)),
    draw(() => 0.1 + random()),
  ),
  'an amount': amountTarget(draw(() => 5 * Math.exp(randomNormal(random)))),
  'an amount with zeros': amountTarget(draw(() => 5 * Math.max(0, randomNormal(random)))),
  grades: gradeTarget(['a', 'b', 'c', 'd'], draw(classOf(4))),
  'three classes': classTarget(['a', 'b', 'c'], draw(classOf(3))),
}

// Their losses are not a row's own, so the same checks take another form in the files of their names.
const testedApart = ['survival', 'several']

test('every kind of target has an example here', () => {
  expect(new Set([...Object.values(examples).map(({ task }) => task), ...testedApart])).toEqual(
    new Set(Object.keys(targetCatalog)),
  )
})

describe.each(Object.entries(examples))('%s', (_, target) => {
  const data = { rows, target, weights }
  const training = kindOf(target).training(target, Int32Array.from(range(rows)), weights)
  const { start, link, centre, scale } = training
  const guess = guessFrom(data)
  function lossAt(row: number, scores: Float64Array) {
    const [gradient, curvature] = [scores.slice(), scores.slice()]
    return { loss: training.loss(row, scores, gradient, curvature), gradient, curvature }
  }

  test('the gradient and curvature are those of the fitting loss, by central differences', () => {
    const step = 1e-4
    for (const row of range(rows)) {
      const scores = Float64Array.from(start, () => 2 * randomNormal(random))
      const { loss, gradient, curvature } = lossAt(row, scores)
      scores.forEach((own, k) => {
        const [below, above] = [-step, step].map((move) => lossAt(row, scores.with(k, own + move)).loss)
        expect(gradient[k]).toBeCloseTo((above - below) / (2 * step), 6)
        expect(curvature[k]).toBeCloseTo((above - 2 * loss + below) / step ** 2, 5)
      })
    }
  })

  test('a fit starts from the guess, where the fitting loss is least', () => {
    const scores = Float64Array.from(start, (own) => centre + scale * own)
    applyLink(link, scores, start.length, training.cuts).values.forEach((value, k) =>
      expect(value).toBeCloseTo(guess[k], 10),
    )
    const gradients = range(rows).map((row) => lossAt(row, Float64Array.from(start)).gradient)
    for (const k of start.keys())
      expect(sum(gradients.map((gradient, row) => weights[row] * gradient[k]))).toBeCloseTo(0, 10)
  })

  test('no other constant loses less than the guess, and the skill is the share of that loss saved', () => {
    const lossOf = (constant: Float64Array) =>
      sum(rowLosses(data, guessesFor(rows, constant)).map((loss, row) => loss * weights[row]))
    for (const k of guess.keys())
      for (const move of [-0.05, 0.05]) {
        const other = guess.with(k, guess[k] + move)
        const skill = score(targetCatalog[target.task].skillMetric, data, guessesFor(rows, other))
        expect(skill).toBeLessThan(0)
        expect(skill).toBeCloseTo(1 - lossOf(other) / lossOf(guess), 10)
      }
  })

  test('the metrics that its record names suit it', () => {
    const named = Object.entries(targetCatalog[target.task]).filter(
      ([key, name]) => /Metric$/.test(key) && name,
    )
    expect(metricsFor(target)).toEqual(expect.arrayContaining(named.map(([, name]) => name)))
  })
})

test('a learner or estimator refuses, by name, a kind of target that it does not declare', () => {
  const record = { label: 'Lines', tasks: ['regression'] } as const
  expect(() => requireTask(record, examples['two classes'])).toThrow(
    '"Lines" does not take a classification target',
  )
  expect(() => requireTask(record, examples['a number'])).not.toThrow()
})
