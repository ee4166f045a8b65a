import * as fc from 'fast-check'
import { afterAll, describe, expect, it } from 'vitest'
import { Pool } from '../../src-main/compute/pool.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { crossFit, crossFitAll, crossFitKey } from '../../src-main/learners/cross-fit.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { builtInNames, mixedDataset, mixedTable } from './mixed-table.ts'
import { predictionsOf } from './scores.ts'

const oneThread = new Pool(1)
afterAll(() => oneThread.close())

const data = mixedDataset(mixedTable(150, 1), 'two classes')
const subsets = [[0, 1, 2, 3], [2, 0], [1], []]
const boosted = learnerNamed('boosted')

/** A run that counts the fits that reach its pool. */
function countingRun() {
  const { pool } = createRun()
  const run = createRun({ fits: 0 })
  run.pool = {
    size: pool.size,
    run(task, context, input, signal) {
      run.fits += input.featureSets?.length ?? 1
      return pool.run(task, context, input, signal)
    },
  }
  return run
}

describe.each(builtInNames)('%s', (name) => {
  it('gives the same bits for any threads, batch and column order', async () => {
    const together = await predictionsOf(name, data, subsets)
    const last = data.features.length - 1
    const reversed = {
      ...data,
      features: data.features.toReversed(),
      variables: data.variables.map(({ name, features }) => ({
        name,
        features: features.map((at) => last - at),
      })),
    }
    for (const [index, subset] of subsets.entries()) {
      const [alone] = await predictionsOf(
        name,
        reversed,
        [subset.toReversed()],
        0,
        createRun({ pool: oneThread }),
      )
      expect(alone).toEqual(together[index])
    }
  })
})

it('serves a second request from the cache, bit for bit, unless told not to keep it', async () => {
  const run = countingRun()
  const fresh = await predictionsOf('boosted', data, subsets, 0, run)
  const fits = run.fits
  expect(await predictionsOf('boosted', structuredClone(data), subsets, 0, run)).toEqual(fresh)
  expect([fits > 0, run.fits]).toEqual([true, fits])

  const request = { data, folds: makeFolds(data, 5, 1), subsets, seed: 0 }
  await crossFitAll(boosted, request, run, { keep: ({ length }) => length === 1 })
  expect(subsets.map((subset) => run.cache.has(crossFitKey(boosted, request, subset)))).toEqual([
    false,
    false,
    true,
    false,
  ])
})

it('keys the cache by all that a result depends on', () => {
  const request = { data, folds: makeFolds(data, 5, 0), seed: 0 }
  const changed = (values) => values.map((value, row) => (row === 9 ? 1 - (value || 0) : value))
  const keys = [
    crossFitKey(learnerNamed('tree'), request, [0]),
    crossFitKey(boosted, request, [0, 1]),
    ...[
      {},
      { seed: 1 },
      { folds: makeFolds(data, 5, 1) },
      { data: { ...data, weights: data.target.values } },
      { data: { ...data, groups: data.tableRows } },
      { data: { ...data, target: { ...data.target, values: changed(data.target.values) } } },
      {
        data: {
          ...data,
          features: data.features.map((feature) => ({ ...feature, values: changed(feature.values) })),
        },
      },
    ].map((change) => crossFitKey(boosted, { ...request, ...change }, [0])),
  ]
  expect(new Set(keys).size).toBe(keys.length)
})

it('predicts the weighted training mean without columns, and NaN for untested rows', async () => {
  const small = datasetOf({ x: [1, 2, 3, 4] }, [1, 5, 100, 200], { weights: Float64Array.of(3, 1, 1, 1) })
  const folds = [{ train: Int32Array.of(0, 1), test: Int32Array.of(3) }]
  const [empty, full] = await crossFitAll(
    boosted,
    { data: small, folds, subsets: [[], [0]], seed: 0 },
    createRun(),
  )
  expect([...empty]).toEqual([NaN, NaN, NaN, 2])
  expect([...full].map(Number.isNaN)).toEqual([true, true, true, false])
})

it('reuses a fit only where a new one would give the same bits', async () => {
  let [asked, fitted] = [0, 0]
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.constantFrom(9, 38), fc.boolean(), async (seed, count, hasClasses) => {
      const random = createRandom(seed)
      const x = range(count).map((column) =>
        range(200).map(() => (column % 3 ? random() : Math.round(random()))),
      )
      const y = range(200).map(
        (row) => 2 * x[1][row] + x[2][row] / 2 + (x[0][row] ^ x[3][row]) + 0.4 * randomNormal(random),
      )
      const table = datasetOf(
        { ...x },
        hasClasses ? y.map((value) => 'abc'[Number(value > 1) + Number(value > 2)]) : y,
      )
      const without = (...dropped) => range(count).filter((column) => !dropped.includes(column))
      const many = [...range(9).map((column) => without(column)), without(4, 5, 6), without(1, 7, 8)]
      const folds = makeFolds(table, 2, seed)
      const run = countingRun()
      const together = await crossFitAll(boosted, { data: table, folds, subsets: many, seed }, run)
      asked += many.length * folds.length
      fitted += run.fits
      for (const [index, subset] of many.entries()) {
        const [alone] = await crossFitAll(
          boosted,
          { data: table, folds: [...folds], subsets: [subset], seed },
          createRun(),
        )
        expect(Buffer.compare(Buffer.from(alone.buffer), Buffer.from(together[index].buffer))).toBe(0)
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 20), seed: 1, endOnFailure: true },
  )
  expect(fitted).toBeLessThan(0.8 * asked)
})

it('weighs a fold again only where a new fit could differ, and predicts from that fit too', async () => {
  const random = createRandom(2)
  const [a, b, c, d] = range(4).map(() => range(200).map(() => randomNormal(random)))
  const table = datasetOf(
    { a, b, c, d },
    b.map((value, row) => Number(value > 0) + 2 * Number(d[row] > 0)),
  )
  const requestOf = (folds, subset) => ({ data: table, folds, seed: 1, subsets: folds.map(() => subset) })
  const [folds, run] = [makeFolds(table, 2, 0), countingRun()]
  await boosted.weigh([requestOf(folds, [3, 2, 1, 0])], run)
  const reused = await boosted.weigh([requestOf(folds, [3, 1])], run)
  const predicted = await crossFitAll(boosted, { ...requestOf(folds), subsets: [[1, 3]] }, run)
  expect(run.fits).toBe(2)
  expect(reused).toEqual(await boosted.weigh([requestOf([...folds], [3, 1])], run))
  expect(predicted).toEqual(
    await crossFitAll(boosted, { ...requestOf([...folds]), subsets: [[1, 3]] }, createRun()),
  )
  await boosted.weigh([requestOf(folds, [3, 2])], run)
  expect(run.fits).toBe(6)
})

it('reports progress, and stops when cancelled with what is done in the cache', async () => {
  const controller = new AbortController()
  const reports = []
  const run = createRun({
    pool: oneThread,
    signal: controller.signal,
    progress: (report) => reports.push(report),
  })
  const all = range(15).map((mask) => range(4).filter((variable) => ((mask + 1) >> variable) & 1))
  const request = { data, folds: makeFolds(data, 5, 0), subsets: all, seed: 0 }
  const work = crossFit(boosted, request, run, () => reports.length === 2 && controller.abort(), {
    stage: 'Fitting',
  })
  await expect(work).rejects.toThrow(/abort/i)
  expect(reports).toEqual([1, 2, 3].map((done) => ({ stage: 'Fitting', done, total: 15 })))
  expect(run.cache.size).toBe(3)
})
