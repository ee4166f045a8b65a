import { expect, it } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sampleVariance } from '../../src-main/compute/statistics.ts'
import { crossFitAll } from '../../src-main/learners/cross-fit.ts'
import { fittedModelOf } from '../../src-main/learners/fitted-model.ts'
import { maskedMembers, mlpSettings, mlpWith, planMlp } from '../../src-main/learners/mlp/mlp.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { storedModelSchema } from '../../src-main/learners/stored-model.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { predictEnsemble, trainEnsemble } from '../../src-main/networks/ensemble.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { describeOnBackend } from '../support/backends.ts'
import { datasetOf } from '../support/datasets.ts'
import { relativeError } from '../support/networks.ts'
import { createRun } from '../support/run.ts'

const learner = learnerNamed('mlp')

function mixedTable(rows) {
  const random = createRandom(5)
  const size = range(rows).map(() => (random() < 0.1 ? NaN : 1e9 + 1e3 * randomNormal(random)))
  const colour = range(rows).map(() => ['red', 'green', 'blue', null][randomIndex(random, 4)])
  const idle = range(rows).map(() => randomNormal(random))
  const effects = { red: 0, green: 2, blue: -1, null: 1 }
  const y = range(rows).map(
    (row) =>
      5e4 + 100 * (effects[colour[row]] + (Number.isNaN(size[row]) ? -2 : Math.abs(size[row] - 1e9) / 1e3)),
  )
  return { columns: { size, colour, idle }, y }
}

const outOfFold = (data, subsets, run = createRun(), folds = makeFolds(data, 3, 0)) =>
  crossFitAll(learner, { data, folds, subsets, seed: 0 }, run)
const explained = (y, predictions) =>
  1 - mean(y.map((value, row) => (value - predictions[row]) ** 2)) / sampleVariance(y)

it('learns from unscaled numbers, categories and gaps, and finds nothing in noise', async () => {
  const { columns, y } = mixedTable(600)
  const [all, idle] = await outOfFold(datasetOf(columns, y), [[0, 1, 2], [2]])
  expect(explained(y, all)).toBeGreaterThan(0.98)
  expect(Math.abs(explained(y, idle))).toBeLessThan(0.03)
})

it('learns a perfectly balanced XOR, and nothing from half of it', async () => {
  const [a, b] = [1, 2].map((bit) => range(200).map((row) => Number((row & bit) > 0)))
  const y = a.map((value, row) => value ^ b[row])
  const positive = (predictions) => y.map((_, row) => predictions[2 * row + 1])
  const [both, one] = await outOfFold(datasetOf({ a, b }, y.map(String)), [[0, 1], [0]])
  expect(explained(y, positive(both))).toBeGreaterThan(0.999)
  expect(Math.abs(explained(y, positive(one)))).toBeLessThan(0.06)
})

it('learns nothing from the rows that it is tested on', () => {
  const { columns, y } = mixedTable(120)
  const [fold] = makeFolds(datasetOf(columns, y), 3, 0)
  const [changed] = fold.test
  const predictOthers = (size, target) =>
    mlpWith(mlpSettings)
      .predict(sampleOf(datasetOf({ ...columns, size }, target), fold), [0, 1], 0)
      .predictions.slice(1)
  expect(predictOthers(columns.size.with(changed, -1e12), y.with(changed, 0))).toEqual(
    predictOthers(columns.size, y),
  )
})

it('weighs its rows', async () => {
  const y = range(400).map((row) => row % 2)
  const data = datasetOf({ same: y.map(() => 0.1) }, y, {
    weights: Float64Array.from(y, (value) => (value ? 900 : 100)),
  })
  const model = await learner.fit(data, [0], 0, createRun())
  expect((await model.predictDataset(data, createRun()))[0]).toBeCloseTo(0.9, 1)
})

it('predicts the same after it is stored as JSON', async () => {
  const { columns, y } = mixedTable(100)
  const data = datasetOf(
    columns,
    y.map((value) => ['low', 'middle', 'high'][Number(value > 5e4) + Number(value > 50_200)]),
  )
  const model = await learner.fit(data, [0, 1], 0, createRun())
  const restored = fittedModelOf(storedModelSchema.parse(JSON.parse(JSON.stringify(model.stored))))
  const predictions = await model.predictDataset(data, createRun())
  expect(await restored.predictDataset(data, createRun())).toEqual(predictions)
  expect(mean(data.target.values.map((label, row) => predictions[3 * row + label]))).toBeGreaterThan(0.8)
})

describeOnBackend('tensorflow', () => {
  it('gives each subset, as a masked member of one ensemble, the predictions that it has by itself', async () => {
    const { columns, y } = mixedTable(30)
    const data = datasetOf(
      columns,
      y.map((value) => value - 5e4),
    )
    const [subsets, folds] = [[[2], [1, 0], [0, 1, 2]], makeFolds(data, 3, 0).slice(0, 1)]
    const tested = (bySubset) => bySubset.flatMap((values) => [...folds[0].test].map((row) => values[row]))
    const run = createRun({ backend: 'tensorflow' })
    const batched = tested(await outOfFold(data, subsets, run, folds))
    const alone = tested(await outOfFold(data, subsets, createRun(), folds))
    expect(run.notices).toEqual([])
    expect(batched).not.toEqual(alone)
    expect(relativeError(batched, alone)).toBeLessThan(0.01)
  })
})

// SwiftShader would take a minute over the learner's whole schedule.
describeOnBackend('webgpu', () => {
  it('trains masked members as the CPU trains each subset by itself', async () => {
    const { columns, y } = mixedTable(30)
    const data = datasetOf(columns, y)
    const sample = sampleOf(data, makeFolds(data, 3, 0)[0])
    const brief = ({ problem }) => ({ ...problem, schedule: { ...problem.schedule, epochs: 6 } })
    const sets = [[2], [0, 1]]
    const whole = planMlp(sample, [0, 1, 2], 0)
    const run = createRun({ backend: 'webgpu' })
    const { ensemble, backend } = await trainEnsemble(
      brief(whole),
      maskedMembers(whole, [0, 1, 2], sets),
      run,
    )
    const batched = await predictEnsemble(ensemble, whole.testInputs, run)
    expect(backend).toBe('webgpu')
    for (const [member, set] of sets.entries()) {
      const plan = planMlp(sample, set, 0)
      const alone = await trainEnsemble(brief(plan), [plan.member], createRun())
      expect(
        relativeError(batched[member], (await predictEnsemble(alone.ensemble, plan.testInputs, run))[0]),
      ).toBeLessThan(1e-3)
    }
  })
})
