import { describe, expect, it } from 'vitest'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { crossFitAll } from '../../src-main/learners/cross-fit.ts'
import { fittedModelOf } from '../../src-main/learners/fitted-model.ts'
import { storedModelSchema } from '../../src-main/learners/stored-model.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { permutationLosses } from '../../src-main/learners/permutation-loss.ts'
import { takeRows } from '../../src-main/table/dataset.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { builtInNames, largestDifference, mixedDataset, mixedTable, tasks } from './mixed-table.ts'
import { everyVariable, explained, predictionsOf } from './scores.ts'

const run = createRun()
const rowsFrom = (start, end) => Int32Array.from(range(end).slice(start))

async function holdout(name, data, trainRows) {
  const folds = [{ train: rowsFrom(0, trainRows), test: rowsFrom(trainRows, data.rows) }]
  const [all] = await crossFitAll(
    learnerNamed(name),
    { data, folds, subsets: [everyVariable(data)], seed: 0 },
    run,
  )
  return all.subarray((all.length / data.rows) * trainRows)
}

describe.each(builtInNames)('%s', (name) => {
  const learner = learnerNamed(name)

  it.each(tasks)('learns %s from gaps, levels and dates, and predicts the same once stored', async (task) => {
    const data = mixedDataset(mixedTable(900, 1), task)
    const tested = takeRows(data, rowsFrom(700, 900))
    const crossFitted = await holdout(name, data, 700)
    expect(explained(tested, crossFitted)).toBeGreaterThan(
      task === 'regression' ? 0.6 : name === 'tree' ? 0.08 : 0.2,
    )

    const { stored } = await learner.fit(takeRows(data, rowsFrom(0, 700)), everyVariable(data), 0, run)
    const restored = fittedModelOf(storedModelSchema.parse(JSON.parse(JSON.stringify(stored))))
    const unit = task === 'regression' ? 1e5 : 1
    expect(largestDifference(await restored.predictDataset(tested, run), crossFitted) / unit).toBeLessThan(
      1e-5,
    )
  })

  it('does not look at the test rows', async () => {
    const data = mixedDataset(mixedTable(300, 1), 'two classes')
    const spoilt = takeRows(data, range(300))
    spoilt.target.values.fill(0, 200)
    for (const { values } of spoilt.features) values.fill(3, 250)
    expect((await holdout(name, spoilt, 200)).slice(0, 100)).toEqual(
      (await holdout(name, data, 200)).slice(0, 100),
    )
  })

  it('follows row weights in any unit, and ignores rows of weight 0', async () => {
    const x = range(1000).map((row) => row % 2)
    const y = range(1000).map((row) => (row % 10 >= 8 ? 1e6 : row % 10 < 4 ? x[row] * 10 : x[row] * 20))
    for (const unit of [1e-6, 1e6]) {
      const weights = Float64Array.from(
        range(1000),
        (row) => unit * (row % 10 >= 8 ? 0 : row % 10 < 4 ? 3 : 1),
      )
      const [atZero, atOne] = await holdout(name, datasetOf({ x }, y, { weights }), 990)
      expect(atZero).toBeCloseTo(0, 0)
      expect(atOne).toBeCloseTo(12.5, 0)
    }
  })

  it('keeps its precision for a target far from zero', async () => {
    const x = range(400).map((row) => row % 2)
    const data = datasetOf(
      { x },
      x.map((value) => 1e12 + value),
    )
    expect(explained(data, (await predictionsOf(name, data))[0])).toBeGreaterThan(0.999)
  })

  it.each([
    ['a class that training never saw', { x: [1, 2, 3, 4, 5, 6] }, ['a', 'b', 'a', 'b', 'a', 'c']],
    ['one class in training', { x: [1, 2, 3, 4] }, ['a', 'a', 'a', 'b']],
    ['one training row', { x: [1, 2] }, ['a', 'b']],
    [
      'columns that are empty or constant in training',
      { x: [NaN, NaN, NaN, 1], k: [null, null, null, 'u'], c: [1, 1, 1, 2] },
      ['a', 'b', 'a', 'b'],
    ],
    [
      'more levels than bins',
      { k: range(400).map((row) => `level ${row}`) },
      range(400).map((row) => 'abc'[row % 3]),
    ],
  ])('gives probabilities for %s', async (_, columns, target) => {
    const shares = await holdout(name, datasetOf(columns, target), target.length - 1)
    expect(Math.min(...shares)).toBeGreaterThanOrEqual(0)
    expect(sum(shares)).toBeCloseTo(1, 5)
  })

  it('predicts a target that is constant in training', async () => {
    expect((await holdout(name, datasetOf({ x: [1, 2, 3, 4] }, [0.1, 0.1, 0.1, 9]), 3))[0]).toBeCloseTo(
      0.1,
      5,
    )
  })

  it('finds the same permutation losses by its shortcut as by predicting anew', async () => {
    const data = mixedDataset(mixedTable(200, 1), 'four classes')
    const model = await learner.fit(data, [0, 1, 2], 0, run)
    const quick = await permutationLosses(model, data, [0, 1, 2, 3], 5, run)
    const slow = await permutationLosses({ ...model, stored: null }, data, [0, 1, 2, 3], 5, run)
    quick.forEach((losses, variable) => expect(largestDifference(losses, slow[variable])).toBeLessThan(1e-9))
    expect(mean(quick[0])).toBeGreaterThan(0.01)
    expect(quick[3].every((loss) => loss === 0)).toBe(true)
  })
})
