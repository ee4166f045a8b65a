import { join } from 'node:path'
import { expect, test } from 'vitest'
import { indexOfLargest, range, sigmoid, sum } from '../../src-main/compute/statistics.ts'
import { withMixedRows } from '../../src-main/cxplain/lesson.ts'
import { tableSubject } from '../../src-main/cxplain/subjects.ts'
import { measureEffects, omegaOf } from '../../src-main/cxplain/targets.ts'
import { explainModel } from '../../src-main/cxplain/explain.ts'
import { normalColumns, openTable, smallTable } from '../selection/tables.ts'
import { winnow } from '../support/cli.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { eachColumn, everyRowOf, measurementOf, modelOf, tableOf } from './fixtures.ts'

const closeTo = (values) => Array.from(values, (value) => expect.closeTo(value, 8))
const linear = { learner: 'linear', shapley: 'off' }

test('without labels, Δ is the fall in the log-odds of the likeliest class', async () => {
  const table = tableOf({ a: [3, 1, null], b: [-1, -4, 0] })
  const model = modelOf(['a', 'b'], ({ a, b }) => [0, (a ?? NaN) + b], ['no', 'yes'])
  const subject = tableSubject(everyRowOf(table), eachColumn(['a', 'b']), 'zero')
  const ablation = measurementOf(table, subject, model, [], { labels: null, loss: 'log-odds' })
  const effects = await measureEffects(ablation, [0, 1, 2], createRun())
  expect(effects.map((one) => one && [...one.delta])).toEqual([closeTo([3, -1]), closeTo([-1, 4]), null])
})

test('mixed rows keep a group whole, and have the targets of their own cells', async () => {
  const table = tableOf({ a: [1, 2, 3], twin: [1, 2, 3], b: [10, 20, 30] })
  const model = modelOf(['a', 'twin', 'b'], ({ a, twin, b }) => a + twin + b)
  const features = [{ name: 'pair', columns: ['a', 'twin'] }, ...eachColumn(['b'])]
  const subject = tableSubject(everyRowOf(table), features, 'zero')
  const ablation = measurementOf(table, subject, model, [], { labels: null, loss: 'absolute' })
  const examples = [0, 2].map((row) => ({ row, omega: Float64Array.of(1 / 6, 5 / 6), weight: 1 + row }))
  const lesson = await withMixedRows({ table, examples }, 40, { subject, ablation, seed: 0 }, createRun())
  const [a, twin, b] = lesson.table.columns.map(({ values }) => values)
  expect(twin).toEqual(a)
  expect(new Set(range(40).map((row) => a[row] + b[row]))).toEqual(new Set([11, 13, 31, 33]))
  expect(lesson.examples.map(({ omega }) => [...omega])).toEqual(
    range(40).map((row) => closeTo(omegaOf(Float64Array.of(2 * a[row], b[row])))),
  )
})

test.each(['sample', 'mean'])(
  'a weight counts as so many copies of its row, with the %s mask',
  async (mask) => {
    const { strong, weak, y } = smallTable(1, 30)
    const kind = range(30).map((row) => (row < 20 ? 'common' : 'heavy'))
    const weights = range(30).map((row) => (row < 20 ? 1 : 5))
    async function globalOf(rows, own) {
      const take = (values) => rows.map((row) => values[row])
      const table = tableOf({ strong: take(strong), weak: take(weak), kind: take(kind) })
      const model = modelOf(['strong', 'weak', 'kind'], (row) => row.strong + row.weak ** 2 + row.kind.length)
      const population = { ...everyRowOf(table), weightOf: (row) => own?.[row] ?? 1 }
      const subject = tableSubject(population, eachColumn(model.inputs), mask)
      const ablation = measurementOf(table, subject, model, take(y))
      const data = { ...datasetOf({}, take(y)), weights: own }
      const request = { subject, ablation, data, ensemble: null, mostRows: null, level: 0.9, seed: 0 }
      return (await explainModel(request, createRun())).global.map(({ importance }) => importance.value)
    }
    const copies = weights.flatMap((weight, row) => Array(weight).fill(row))
    expect(await globalOf(range(30), Float64Array.from(weights))).toEqual(
      closeTo(await globalOf(copies, null)),
    )
  },
)

test('the weight column decides which rows an explainer’s ranking speaks for', async () => {
  const { a, b } = normalColumns(['a', 'b'], 80, 1)
  const isFirst = (row) => row % 2 === 0
  const table = {
    a: a.map((value, row) => (isFirst(row) ? value : value / 20)),
    b: b.map((value, row) => (isFirst(row) ? value / 20 : value)),
  }
  const y = table.a.map((value, row) => value + table.b[row])
  for (const leader of [0, 1]) {
    const w = range(80).map((row) => (row % 2 === leader ? 50 : 1))
    const { call } = await openTable({ ...table, y, w }, { ...linear, weight: 'w' })
    const { global } = await call('cxplain.compute', { members: 1 })
    expect(global[leader].importance.value).toBeGreaterThan(0.7)
  }
})

test('a row comes with its prediction, also in a file without labels, and a second file has its own rows', async () => {
  const { a, b, noise } = normalColumns(['a', 'b', 'noise'], 100, 2)
  const y = range(100).map((row) => (sigmoid(3 * (a[row] + b[row]) + noise[row]) > 0.5 ? 'yes' : 'no'))
  const { call } = await openTable({ a, b, y }, linear)
  expect(await call('cxplain.compute', { members: 1 })).toMatchObject({
    against: 'prediction',
    joint: true,
    loss: 'log-odds',
  })
  const rowOf = async ({ key }) =>
    (await call('cxplain.rows', { source: 'applied', key, from: 0, count: 1, measure: true })).rows[0]
  const apply = (columns) => call('cxplain.apply', { file: csvFile(columns) })

  const first = await apply({ a: [1.5], b: [-0.5] })
  const yes = await rowOf(first)
  const no = await rowOf(await apply({ a: [0.5], b: [-1.5] }))
  expect(
    [yes, no].map(({ predicted, value, measured }) => [
      predicted.class,
      indexOfLargest(value),
      indexOfLargest(measured.omega),
    ]),
  ).toEqual([
    ['yes', 0, 0],
    ['no', 1, 1],
  ])
  expect(no.predicted.value).toBeGreaterThan(0.8)
  await expect(rowOf(first)).rejects.toThrow(/Another file has been opened/)

  await call('cxplain.compute', { members: 1, paper: true })
  expect(await rowOf({})).toMatchObject({ predicted: no.predicted, measured: null })
})

test('--paper learns granger’s Ω, and measuring Ω keeps the explainer for files without labels', async () => {
  const { y, ...columns } = smallTable(1, 60)
  const [file, project] = [csvFile({ ...columns, y }), join(scratchFolder(), 'kept.winnow')]
  const printed = async (...words) => (await winnow(['explain', ...words, '--rows', '0-9', '--json'])).json
  const explain = (...words) =>
    printed(file, '--target', 'y', '--learner', 'linear', '--project', project, ...words)
  const paper = await explain('--paper', '--members', '1')
  const granger = await explain('--method', 'granger')
  expect(paper).toMatchObject({ method: 'cxplain', against: 'label', joint: false })
  expect(paper.rows.flatMap(({ omega }) => omega ?? [])).toEqual(granger.rows.flatMap(({ value }) => value))

  const applied = await printed(project, '--apply', csvFile(columns))
  expect(applied.rows.map(({ value }) => value)).toEqual(paper.rows.map(({ value }) => value))
  expect(await printed(project, '--method', 'granger')).toEqual(granger)
})

test('stability and nested validation make the CXPlain order again on their own rows', async () => {
  const { call, act } = await openTable(smallTable(1, 120), linear)
  await call('cxplain.compute', { members: 1, trainRows: 96 })
  await act('start', { ordering: 'cxplain' })
  // With a column gone by hand, the places of the first ranking would name other columns.
  await act('remove', { columns: ['idle1'] })
  const { columns } = (await call('selection.stability', { resamples: 2 })).stability
  expect(Object.fromEntries(columns.map(({ name, share }) => [name, share]))).toMatchObject({
    strong: 1,
    weak: 1,
  })
  const { folds } = (await call('selection.nested', { folds: 2 })).nested
  for (const { kept } of folds) expect(kept).toEqual(expect.arrayContaining(['strong', 'weak']))
  expect(sum(folds.map(({ kept }) => kept.length))).toBeLessThan(8)
})
