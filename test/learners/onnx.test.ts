import * as ort from 'onnxruntime-web'
import { describe, expect, it } from 'vitest'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { exportOnnx } from '../../src-main/learners/onnx/export.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { featureSpecsOf, makeFeatures } from '../../src-main/table/features.ts'
import { applyRepairs } from '../../src-main/table/repairs.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { amountTarget } from '../support/targets.ts'
import {
  builtInNames,
  largestDifference,
  mixedDataset,
  mixedTable,
  shopDataset,
  tasks,
} from './mixed-table.ts'

ort.env.wasm.numThreads = 1

async function runOnnx(stored, { rows, columns }) {
  const session = await ort.InferenceSession.create(exportOnnx(stored))
  const tensorOf = ({ values, codes, levels }) =>
    values
      ? new ort.Tensor('float64', values, [rows, 1])
      : new ort.Tensor(
          'string',
          Array.from(codes, (code) => levels[code] ?? ''),
          [rows, 1],
        )
  const given = columns.filter(({ name }) => session.inputNames.includes(name))
  const outputs = await session.run(
    Object.fromEntries(given.map((column) => [column.name, tensorOf(column)])),
  )
  await session.release()
  return Object.values(outputs)[0].data
}

const run = createRun()

describe.each(builtInNames)('the exported %s model', (name) => {
  it.each(tasks)('agrees with the stored one on new rows, for %s', async (task) => {
    const data = mixedDataset(mixedTable(600, 1), task)
    const model = await learnerNamed(name).fit(data, [0, 1, 2, 3], 0, run)
    const fresh = mixedTable(300, 2)
    fresh.columns[1].levels[7] = 'never seen'
    const { values } = await model.predict(fresh, run.signal)
    expect(new Set(values).size).toBeGreaterThan(10)
    expect(largestDifference(await runOnnx(model.stored, fresh), values)).toBeLessThan(1e-6)
  })
})

it.each(['count', 'amount', 'ordinal'])('exports the blend for a target of the task %s', async (task) => {
  const plain = mixedDataset(mixedTable(600, 1), task === 'ordinal' ? 'four classes' : 'regression')
  const values = plain.target.values.map((value) =>
    task === 'ordinal' ? value : Math.max(0, Math.round(value / 1e5)),
  )
  const data = {
    ...plain,
    target: { ...plain.target, task, values, ...(task === 'amount' && amountTarget(values)) },
  }
  const model = await learnerNamed('auto').fit(data, [0, 1, 2, 3], 0, run)
  const fresh = mixedTable(300, 2)
  const predicted = (await model.predict(fresh, run.signal)).values
  expect(new Set(predicted).size).toBeGreaterThan(10)
  expect(largestDifference(await runOnnx(model.stored, fresh), predicted)).toBeLessThan(1e-6)
})

it.each(builtInNames)('repairs raw cells inside the exported %s model', async (name) => {
  const rows = range(600)
  const day = 86_400_000
  const numbers = (valueOf) => Float64Array.from(rows, valueOf)
  const raw = {
    rows: rows.length,
    columns: [
      { kind: 'number', name: 'dose', values: numbers((row) => (row % 7 === 0 ? -999 : row % 11)) },
      { kind: 'number', name: 'height', values: numbers((row) => [780, 5, 150, 200, 170][row % 5]) },
      {
        kind: 'date',
        name: 'seen',
        values: numbers((row) => (row % 3 === 0 ? 0 : 20_000 + (row % 13)) * day),
      },
      { kind: 'category', name: 'ward', codes: Int32Array.from(rows, (row) => row % 4), levels: [...'abc?'] },
    ],
  }
  const repairs = [
    { kind: 'missing-codes', column: 'dose', codes: ['-999'] },
    { kind: 'valid-range', column: 'height', min: 150, max: 200 },
    { kind: 'missing-codes', column: 'seen', codes: ['1970-01-01'] },
    { kind: 'missing-codes', column: 'ward', codes: ['?'] },
    { kind: 'merge-classes', column: 'ward', classes: ['a', 'b'], into: 'ab' },
    { kind: 'row-filter', column: 'dose', comparison: '!=', value: '3' },
  ]
  const { table } = applyRepairs(raw, repairs)
  const features = makeFeatures(
    table,
    table.columns.flatMap((column) => featureSpecsOf(column, rows)),
  )
  const target = rows.map((row) => sum(features.map(({ values }) => (values[row] + 1) % 7 || -3)))
  const variables = features.map(({ name }, place) => ({ name, features: [place] }))
  const data = { ...datasetOf({}, target), features, variables }
  const model = await learnerNamed(name).fit(data, range(variables.length), 0, run)
  const { values } = await model.predict(table, run.signal)
  expect(largestDifference(await runOnnx(model.stored, raw), values)).toBeGreaterThan(1)
  expect(largestDifference(await runOnnx({ ...model.stored, repairs }, raw), values)).toBeLessThan(1e-6)
})

it.each(['tree', 'forest', 'boosted'])('exports the level means of a %s model', async (name) => {
  for (const targetOf of [(effect, x) => effect + x, (effect, x) => 'abc'[(effect > 0) + (effect + x > 1)]]) {
    const data = shopDataset(1000, 300, targetOf)
    const model = await learnerNamed(name).fit(data, [0, 1], 0, run)
    const [shop, x] = data.features
    const levels = [...shop.levels, 'never seen']
    const codes = Int32Array.from(range(data.rows), (row) => (row % (levels.length + 1)) - 1)
    const columns = [
      { kind: 'category', name: 'shop', codes, levels },
      { kind: 'number', name: 'x', values: x.values },
    ]
    const fresh = { rows: data.rows, columns }
    const { values } = await model.predict(fresh, run.signal)
    expect(model.stored.parameters.levelMeans.length).toBeGreaterThan(0)
    expect(largestDifference(await runOnnx(model.stored, fresh), values)).toBeLessThan(1e-6)
  }
})

it('finds the month and weekday of any date', async () => {
  const days = [
    ...range(3000).map((day) => day - 26_500),
    ...range(3000).map((day) => 9000 + day),
    47_540,
    47_541,
  ]
  const values = Float64Array.from(days.flatMap((day) => [day * 86_400_000, day * 86_400_000 - 1]))
  const table = { rows: values.length, columns: [{ kind: 'date', name: 'when', values }] }
  for (const datePart of ['days', 'month', 'weekday']) {
    const features = [{ name: datePart, column: 'when', levels: null, datePart }]
    const parameters = {
      kind: 'linear',
      link: 'identity',
      base: [0],
      terms: [{ centre: 0, slopes: [1], gap: [0] }],
    }
    const found = await runOnnx({ features, parameters, target: { name: 'y', classes: null } }, table)
    expect(largestDifference(found, makeFeatures(table, features)[0].values)).toBeLessThan(1e-9)
  }
})

it('reads a level in the other spellings that the stored model knows', async () => {
  const branch = range(60).map((row) => ['007', '012', '100'][row % 3])
  const model = await learnerNamed('tree').fit(datasetOf({ branch }, branch.map(Number)), [0], 0, run)
  const column = { kind: 'category', name: 'branch', codes: Int32Array.of(0, 1), levels: ['7', '012'] }
  expect(
    largestDifference(await runOnnx(model.stored, { rows: 2, columns: [column] }), [7, 12]),
  ).toBeLessThan(1e-4)
})

it('exports a model that learnt nothing, and refuses one without columns', async () => {
  const data = datasetOf({ flat: [1, 1, 1, 1] }, [1, 2, 3, 6])
  const { stored } = await learnerNamed('boosted').fit(data, [0], 0, run)
  const column = { kind: 'number', name: 'flat', values: Float64Array.of(5) }
  expect([...(await runOnnx(stored, { rows: 1, columns: [column] }))]).toEqual([3])
  const empty = await learnerNamed('boosted').fit(data, [], 0, run)
  expect(() => exportOnnx(empty.stored)).toThrow(/uses no column/)
})
