import { describe, expect, test } from 'vitest'
import { createRandom } from '../../src-main/compute/random.ts'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { rowShapley } from '../../src-main/importance/row-shapley/row-shapley.ts'
import { boundModel } from '../../src-main/models/bound-model.ts'
import { readModelFiles } from '../../src-main/models/model-files.ts'
import { planIntake } from '../../src-main/models/plan-intake.ts'
import { fileSource } from '../../src-main/models/source.ts'
import { takeTableRows } from '../../src-main/table/columns.ts'
import { readOriginalCells, readSourceFile } from '../../src-main/table/read/index.ts'
import { collectWritten } from '../../src-main/workbench/model/model-table.ts'
import { Pool } from '../../src-main/compute/pool.ts'
import { createRun } from '../support/run.ts'
import { csvFile } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { expectClose, fixture, manifest, setupFor } from './support.ts'

const tableOf = (rows) => ({
  rows: rows.length,
  columns: rows[0].map((_, place) => ({
    kind: 'number',
    name: `x${place}`,
    values: Float64Array.from(rows, (row) => row[place]),
  })),
})

function modelOf(width, predictRow) {
  const model = {
    fingerprint: String(predictRow),
    inputs: range(width).map((place) => `x${place}`),
    classes: null,
    batches: [],
    async predict({ rows, columns }) {
      model.batches.push(rows)
      return {
        values: Float64Array.from(range(rows), (row) => predictRow(columns.map(({ values }) => values[row]))),
        logits: null,
      }
    },
  }
  return model
}

function randomRows(count, width, seed) {
  const random = createRandom(seed)
  return range(count).map(() => range(width).map(() => 2 * random() - 1))
}

const explain = (model, rows, background, more = {}, run = createRun()) =>
  rowShapley(
    {
      model,
      variables: model.inputs.map((name) => [name]),
      rows: tableOf(rows),
      background: tableOf(background),
      output: 0,
      method: 'auto',
      level: 0.9,
      seed: 0,
      ...more,
    },
    run,
  )

describe('exact values', () => {
  test('of a sum and a product follow the closed form', async () => {
    const background = [...randomRows(6, 4, 1), [0.5, 0, 0, 0]]
    const x = [0.5, -1, 2, 3]
    const { rows, base, method } = await explain(
      modelOf(4, ([a, b, c]) => 3 * a + b * c),
      [x],
      background,
    )
    const over = (part) => mean(background.map(part))
    const expected = [
      over(([a]) => 3 * (x[0] - a)),
      over(([, b, c]) => ((x[1] - b) * (x[2] + c)) / 2),
      over(([, b, c]) => ((x[2] - c) * (x[1] + b)) / 2),
      0,
    ]
    expect(method).toBe('exact')
    expectClose(rows[0].values, expected, 1e-12)
    expect(base + sum(rows[0].values)).toBeCloseTo(-0.5, 12)
  })

  test('treat a group of columns as one variable', async () => {
    const variables = [['x0', 'x1'], ['x2']]
    const { rows } = await explain(
      modelOf(3, ([a, b, c]) => a * b * c),
      [[1, 1, 1]],
      [[0, 0, 0]],
      { variables },
    )
    expectClose(rows[0].values, [0.5, 0.5], 1e-12)
  })

  test('hold one batch at a time, also when one row needs several', async () => {
    const model = modelOf(17, (cells) => cells[0] * cells[16] + cells[5])
    const { rows } = await explain(model, [Array(17).fill(1)], [Array(17).fill(0)], { method: 'exact' })
    expect(Math.max(...model.batches)).toBeLessThan(2 ** 17)
    expectClose(
      rows[0].values,
      range(17).map((place) => ({ 0: 0.5, 5: 1, 16: 0.5 })[place] ?? 0),
      1e-9,
    )
  })

  test('on 30 columns are refused at once, with the cost and the alternative', async () => {
    const model = modelOf(30, sum)
    await expect(
      explain(model, randomRows(1, 30, 1), randomRows(2, 30, 2), { method: 'exact' }),
    ).rejects.toThrow(/1,073,741,824 subsets.*sampled/)
    expect(model.batches).toEqual([])
  })

  test('leave out rows for which the model gives no prediction', async () => {
    const found = await explain(
      modelOf(2, sum),
      [
        [NaN, 1],
        [3, 4],
      ],
      [
        [1, 1],
        [2, NaN],
      ],
    )
    expect(found).toMatchObject({
      base: 2,
      backgroundRows: 1,
      rows: [null, { values: Float64Array.of(2, 3) }],
    })
  })
})

describe('sampled values', () => {
  const tangled = (x) => Math.max(x[0] * x[1] * x[2], x[3]) + Math.sin(2 * x[4] * x[5] + x[6] + x[0]) * x[7]
  const [rows, background] = [randomRows(16, 8, 3), randomRows(10, 8, 4)]

  test('add up exactly, and their 90% intervals cover the exact values about nine times in ten', async () => {
    const exact = await explain(modelOf(8, tangled), rows, background, { method: 'exact' })
    const sampled = await explain(modelOf(8, tangled), rows, background, { method: 'sampled' })
    const covered = sampled.rows.flatMap(({ values, margins, prediction }, row) => {
      expect(sampled.base + sum(values)).toBeCloseTo(prediction, 10)
      return Array.from(values, (value, variable) =>
        Number(Math.abs(value - exact.rows[row].values[variable]) <= margins[variable]),
      )
    })
    expect(mean(covered)).toBeGreaterThan(0.82)
    expect(mean(covered)).toBeLessThan(0.97)
  })

  test('are chosen past the budget, do not depend on the other rows, and resume from the cache', async () => {
    const wide = (x) => x[0] * x[1] * x[2] + x[29]
    const [two, others] = [randomRows(2, 30, 5), randomRows(4, 30, 6)]
    const run = createRun()
    const both = await explain(modelOf(30, wide), two, others, {}, run)
    expect(both.method).toBe('sampled')
    expect((await explain(modelOf(30, wide), two.slice(1), others)).rows[0]).toEqual(both.rows[1])
    const again = modelOf(30, wide)
    expect(await explain(again, two, others, {}, run)).toEqual(both)
    expect(again.batches).toEqual([6])
  })
})

describe('the short cut for trees gives what predicting every mixed row gives', () => {
  const pool = new Pool(1)
  const names = Object.keys(manifest).filter((name) => /^(forest|boosted|xgboost3|lightgbm)/.test(name))

  test.each(names)('%s', async (name) => {
    const expected = manifest[name]
    const { table, rows: cells } = await readOriginalCells(await readSourceFile(fixture(expected.table)), {})
    const written = (wanted) =>
      collectWritten(
        table,
        table.columns.map(({ name }) => name),
        cells,
        wanted,
      )
    const { signal } = createRun()
    const source = fileSource(await readModelFiles(fixture(name)), pool)
    const signature = await source.describe(signal)
    const { intake } = await planIntake(
      signature,
      { table, target: expected.target, ignored: setupFor(expected).ignore, unlikely: [], written },
      {},
    )
    const classes = expected.target === 'y' ? null : expected.predictions[0].map((_, place) => String(place))
    const model = boundModel(source, {
      ...intake,
      notes: [],
      classes,
      output: classes ? 'probabilities' : 'value',
    })
    const request = {
      variables: [model.inputs.slice(0, 2), ...model.inputs.slice(2).map((column) => [column])],
      rows: takeTableRows(table, [3, 4, 5]),
      background: takeTableRows(table, range(12)),
      output: 0,
      method: 'exact',
      level: 0.9,
      seed: 0,
    }
    let calls = 0
    const counted = { ...model, predict: (...given) => (calls++, model.predict(...given)) }
    const quick = await rowShapley({ ...request, model: counted }, createRun({ pool }))
    const slow = await rowShapley(
      { ...request, model: { ...model, subsetMeans: undefined } },
      createRun({ pool }),
    )
    expect(calls).toBe(1)
    const [found, wanted] = [quick, slow].map((result) => result.rows.map(({ values }) => [...values]))
    expectClose(found, wanted, 2e-6)
  })
})

test("a built-in learner explains another file's rows, whose categories are in another order", async () => {
  const { call } = createWorkbench()
  const rows = range(90)
  const shop = rows.map((row) => ['east', 'north', 'west'][row % 3])
  const size = rows.map((row) => (row * 7) % 10)
  const y = rows.map((row) => size[row] + (shop[row] === 'west' ? 10.5 : 0))
  await call('project.create', {
    from: { file: csvFile({ shop, size, y }) },
    setup: { target: 'y', task: 'regression', learner: 'linear' },
    path: null,
  })
  const apply = csvFile({ size: [4, 7], shop: ['west', 'north'] })
  const { features, rows: found } = await call('rowShapley.compute', { apply, background: [0] })
  expect(features).toEqual(['shop', 'size'])
  expect(found.map(({ cells }) => cells)).toEqual([
    ['west', 4],
    ['north', 7],
  ])
  const own = await call('rowShapley.compute', { rows: [2, 1], background: [0] })
  expect(found.map(({ value }) => value)).toEqual(own.rows.map(({ value }) => value))
  expect(found[0].value[0]).toBeGreaterThan(9)
  await expect(call('rowShapley.compute', { class: 'west' })).rejects.toThrow(/no class to explain/)
})
