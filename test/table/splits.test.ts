import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { makeFolds, splitHoldout } from '../../src-main/table/splits.ts'
import { datasetOf } from '../support/datasets.ts'

const tableOf = (target, extras) => datasetOf({}, target, extras)
const holds = (...given) => fc.assert(fc.property(...given), { seed: 1, numRuns: 150 })
const valuesAt = (values, rows) => Array.from(rows, (row) => values[row])
const codes = (most) => fc.array(fc.nat(most), { minLength: 6, maxLength: 80, size: 'max' })
const varied = (most) => codes(most).filter((values) => new Set(values).size > 1)
const foldCount = fc.integer({ min: 2, max: 10 })

function expectPartition({ train, test }, rows) {
  expect(Math.min(train.length, test.length)).toBeGreaterThan(0)
  expect([...train, ...test].sort((a, b) => a - b)).toEqual(range(rows))
}

test('folds test every row once, with each class spread evenly', () =>
  holds(codes(3), foldCount, fc.nat(), (classes, count, seed) => {
    const folds = makeFolds(tableOf(classes.map(String)), count, seed)
    for (const fold of folds) expectPartition(fold, classes.length)
    expect(folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual(range(classes.length))
    for (const level of range(4)) {
      const sizes = folds.map(({ test }) => test.filter((row) => classes[row] === level).length)
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1)
    }
  }))

test('a group stays on one side', () =>
  holds(varied(9), foldCount, fc.nat(), (groups, count, seed) => {
    const data = tableOf(
      range(groups.length).map((row) => 'ab'[row % 2]),
      { groups: Int32Array.from(groups) },
    )
    for (const fold of [...makeFolds(data, count, seed), splitHoldout(data, 0.2, seed)]) {
      expectPartition(fold, groups.length)
      expect(new Set(valuesAt(groups, fold.train)).isDisjointFrom(new Set(valuesAt(groups, fold.test)))).toBe(
        true,
      )
    }
  }))

test('training is strictly earlier than testing, and the holdout is all the latest rows', () =>
  holds(varied(20), foldCount, (times, count) => {
    const data = tableOf(times, { times: Float64Array.from(times) })
    const holdout = splitHoldout(data, 0.2, 0)
    const folds = makeFolds(data, count, 0)
    expectPartition(holdout, times.length)
    for (const { train, test } of [...folds, holdout]) {
      expect(Math.min(train.length, test.length)).toBeGreaterThan(0)
      expect(Math.max(...valuesAt(times, train))).toBeLessThan(Math.min(...valuesAt(times, test)))
    }
    const tested = folds.flatMap(({ test }) => [...test])
    expect(new Set(tested).size).toBe(tested.length)
  }))

test('with groups and times, tested groups are both new and later', () => {
  const groups = Int32Array.from(range(200), (row) => row / 5)
  const times = Float64Array.from(range(200), (row) => groups[row] + 2 * (row % 5))
  for (const { train, test } of makeFolds(
    tableOf(range(200), { groups, times, testOn: 'late-groups' }),
    4,
    0,
  )) {
    expect(Math.max(...valuesAt(times, train))).toBeLessThan(Math.min(...valuesAt(times, test)))
    expect(Math.max(...valuesAt(groups, train))).toBeLessThan(Math.min(...valuesAt(groups, test)))
  }
})

test('the holdout has its share of each class, and never the only row of one', () => {
  const classes = [...Array(160).fill('a'), ...Array(39).fill('b'), 'c']
  for (const seed of range(20)) {
    const sealed = valuesAt(classes, splitHoldout(tableOf(classes), 0.2, seed).test)
    expect(sealed).toHaveLength(40)
    expect([7, 8]).toContain(sealed.filter((name) => name === 'b').length)
    expect(sealed).not.toContain('c')
  }
})

test('groups are dealt so that a rare class reaches every fold, and the holdout gets its share', () => {
  const groups = Int32Array.from(range(400), (row) => row / 4)
  const data = tableOf(
    [...groups].map((group) => (group < 10 ? 'rare' : 'common')),
    { groups },
  )
  for (const seed of range(10)) {
    for (const { test } of makeFolds(data, 5, seed))
      expect(test.filter((row) => row < 40).length).toBeGreaterThan(0)
    expect(Math.abs(splitHoldout(data, 0.2, seed).test.length - 80)).toBeLessThanOrEqual(8)
  }
})

test('a sorted target is stratified, and another seed shuffles anew', () => {
  const data = tableOf(range(1000))
  const [first, second] = [1, 2].map((seed) => makeFolds(data, 5, seed))
  for (const { test } of first) expect(Math.abs(mean(test) - 499.5)).toBeLessThan(10)
  expect(first[0].test.filter((row) => second[0].test.includes(row)).length).toBeLessThan(70)
  expect(makeFolds(data, 5, 1)).toEqual(first)
})

test('what cannot be split is refused with its cause', () => {
  const [zeros, alternating] = [new Float64Array(8), Int32Array.from(range(8), (row) => row % 2)]
  expect(() => splitHoldout(tableOf([1, 2, 3]), 0.2, 0)).toThrow(/Only 3 usable rows/)
  expect(() => makeFolds(tableOf(range(8), { groups: new Int32Array(8) }), 5, 0)).toThrow(/in one group/)
  expect(() => makeFolds(tableOf(range(8), { times: zeros }), 5, 0)).toThrow(/the same time/)
  const panel = {
    testOn: 'late-groups',
    groups: alternating,
    times: Float64Array.from(range(8), (row) => row >> 1),
  }
  expect(() => makeFolds(tableOf(range(8), panel), 5, 0)).toThrow(/Every group begins at the same time/)
})
