import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { testByTextbook } from '../../src-main/importance/textbook/tests.ts'
import { datasetOf } from '../support/datasets.ts'
import { named, normalColumns, rank } from './support.ts'
import { textbookTable } from './textbook-table.ts'

// Alone and given the others, from statsmodels: compare_f_test of OLS and WLS; for Logit and MNLogit the smaller of
// Wald's test and the likelihood ratio.
test.each([
  [
    'number',
    [
      [0.78392, 6.716e-17],
      [0.17097, 2.2008e-17],
      [0.034846, 0.01734],
      [0.0028723, 0.0093922],
    ],
  ],
  [
    'weighted',
    [
      [0.77676, 1.5468e-18],
      [0.14557, 3.9605e-19],
      [0.054943, 0.031093],
      [0.012011, 0.032985],
    ],
  ],
  [
    'two',
    [
      [0.21978, 8.4158e-11],
      [0.95319, 1.5412e-10],
      [0.21757, 0.20508],
      [0.062489, 0.1382],
    ],
  ],
  [
    'three',
    [
      [0.45479, 5.852e-13],
      [0.5987, 6.4897e-13],
      [0.5611, 0.52327],
      [0.0031224, 0.0089379],
    ],
  ],
])('the p-values for the target "%s" are those of statsmodels', (name, expected) => {
  const { columns, targets, weights } = textbookTable()
  const data = datasetOf(columns, targets[name] ?? targets.number, name === 'weighted' ? { weights } : {})
  const ratios = testByTextbook
    .perform(data, range(4))
    .flatMap(({ alone, givenOthers }, at) => [alone / expected[at][0], givenOthers / expected[at][1]])
  expect(ratios).toEqual(Array(8).fill(expect.closeTo(1, 2)))
})

test('a level that separates the classes is found, and a copy or a constant does no harm', () => {
  const [a] = range(1).map(normalColumns(300))
  const kind = a.map((_, row) => (row < 20 ? 'rare' : 'usual'))
  const y = a.map((_, row) => (row < 20 || row % 3 === 0 ? 'yes' : 'no'))
  const data = datasetOf({ a, again: a, still: a.map(() => 1), kind }, y)
  const [first, copy, still, found] = testByTextbook.perform(data, range(4))
  expect(Math.max(found.alone, found.givenOthers)).toBeLessThan(1e-8)
  expect(Math.min(first.alone, first.givenOthers, copy.givenOthers)).toBeGreaterThan(0.01)
  expect(still).toEqual({ alone: 1, givenOthers: 1 })
})

test('with more columns than rows each is tested alone', () => {
  const [y, ...columns] = range(31).map(normalColumns(20))
  const [{ alone, givenOthers }] = testByTextbook.perform(datasetOf({ ...columns }, y), [0])
  expect([alone > 0 && alone < 1, givenOthers]).toEqual([true, null])
})

test('the rows of one group are not separate evidence', () => {
  const [a, y] = range(2).map(normalColumns(30))
  const repeated = (values) => range(3000).map((row) => values[row % 30])
  const groups = Int32Array.from(repeated(range(30)))
  expect(testByTextbook.perform(datasetOf({ a: repeated(a) }, repeated(y), { groups }), [0])).toEqual(
    testByTextbook.perform(datasetOf({ a }, y), [0]),
  )
})

test.each([
  { learner: 'boosted' },
  { learner: 'tree' },
  { estimator: 'linear' },
  { estimator: 'neighbours' },
])('a faint effect that a regression finds is not denied under %j', async (settings) => {
  const [strong, faint, idle, noise] = range(4).map(normalColumns(2000, 5))
  const y = noise.map((value, row) => 6 * strong[row] + 0.12 * faint[row] + value)
  const ranking = await rank(datasetOf({ strong, faint, idle }, y), { ...settings, shapley: 'off' })
  expect(named(ranking, 'faint').verdict).toBe('unclear')
  if (settings.estimator === 'neighbours') return
  expect(named(ranking, 'idle').verdict).toBe('no-signal')
  expect(named(ranking, 'faint')).toMatchObject({
    weakSignal: true,
    sentence: expect.stringMatching(/^A regression finds it given the other columns \(p . 0\.000\d+\), but/),
  })
})
