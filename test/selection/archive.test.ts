import { expect, test, vi } from 'vitest'
import { Archive } from '../../src-main/evaluation/archive.ts'
import { standingOf } from '../../src-main/evaluation/comparison.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { createProblem } from '../../src-main/selection/problem.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { smallTable } from './tables.ts'

const { y, ...columns } = smallTable(1, 900)
const problem = createProblem(datasetOf(columns, y), learnerNamed('linear'), defaultSetup, 0)

test('a set is scored once, in whatever order its columns are named', async () => {
  const arrays = { put: vi.fn((values) => String(held.push(values) - 1)), get: (name) => held[name] }
  const held = []
  const archive = new Archive(problem.data, 0.5, arrays)
  await archive.evaluate(problem, [[], ['strong', 'weak'], ['strong']], createRun())
  await archive.evaluate(problem, [['weak', 'strong']], createRun())
  expect(arrays.put).toHaveBeenCalledTimes(3)
  const { low, high } = archive.gain(['weak', 'strong'], 0.9, ['strong'])
  expect(1.5 ** 2 / (3 ** 2 + 1.5 ** 2 + 1)).toSatisfy((share) => low < share && share < high)
})

test('each fold can have columns of its own', async () => {
  const columnsIn = (repeat, fold) => ((repeat + fold) % 2 ? ['strong'] : ['weak', 'echo'])
  const mixed = {
    byFold: problem.repeats.map(({ folds }, repeat) => folds.map((_, at) => columnsIn(repeat, at))),
  }
  const archive = new Archive(problem.data, 0.5)
  await archive.evaluate(problem, [[], mixed], createRun())
  expect(archive.predictions(mixed)).toHaveLength(2)
  for (const [repeat, shuffle] of problem.repeats.entries()) {
    const plain = new Archive(problem.data, 0.5)
    await plain.evaluate({ ...problem, repeats: [shuffle] }, [['strong'], ['weak', 'echo']], createRun())
    shuffle.folds.forEach(({ test: rows }, fold) => {
      const inFold = (predictions) => Array.from(rows, (row) => predictions[row])
      const [expected] = plain.predictions(columnsIn(repeat, fold))
      expect(inFold(archive.predictions(mixed)[repeat])).toEqual(inFold(expected))
    })
  }
})

test('a loss is measured in other folds than those that foretell it', async () => {
  const archive = new Archive(problem.data, 0.5)
  await archive.evaluate(problem, [['strong']], createRun())
  expect(archive.predictions(['strong'])).toHaveLength(1)
  expect(problem.repeats[0].folds).not.toEqual(problem.estimator.folds)
})

test.each([
  [-2, -1, null, 'better'],
  [-1, 1, null, 'within-noise'],
  [1, 2, null, 'worse'],
  [1, 2, 2, 'within-tolerance'],
  [-1, 3, 2, 'maybe-over-tolerance'],
  [3, 4, 2, 'over-tolerance'],
])('a loss of %d to %d, with the tolerance %s, is %s', (low, high, tolerance, standing) => {
  expect(standingOf({ value: (low + high) / 2, low, high }, tolerance)).toBe(standing)
})
