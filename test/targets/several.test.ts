import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as ort from 'onnxruntime-web'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { createRandom, randomNormal, randomPoisson } from '../../src-main/compute/random.ts'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { score } from '../../src-main/evaluation/scores.ts'
import { crossFitAll } from '../../src-main/learners/cross-fit.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { exportOnnx } from '../../src-main/learners/onnx/export.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { predictionsByPart } from '../../src-main/targets/parts.ts'
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import { winnow } from '../support/cli.ts'
import { createRun } from '../support/run.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { build, tableOf } from '../support/tables.ts'
import { createWorkbench } from '../support/workbench.ts'

ort.env.wasm.numThreads = 1

/** Each target follows one column, on a scale of its own. */
function simulated(seed: number) {
  const random = createRandom(seed)
  const [a, b, c, idle] = range(4).map(() => range(301).map(() => randomNormal(random)))
  const noisy = (value: number) => value + 0.5 * randomNormal(random)
  return {
    ...{ a, b, c, idle },
    price: a.map((own) => 1e9 + 1000 * noisy(own)),
    colour: b.map((own) => ['red', 'green', 'blue'][[-0.5, 0.5].filter((cut) => noisy(own) > cut).length]),
    defects: c.map((own) => randomPoisson(random, Math.exp(0.8 * own))),
  }
}
const targets = { target: 'price', otherTargets: ['colour', 'defects'] }

test('each target is predicted as it would be alone, and the score is the mean of their own shares', async () => {
  const data = build(await tableOf(simulated(1)), targets).dataset
  const { parts } = data.target
  expect(parts.map(({ task }) => task)).toEqual(['regression', 'classification', 'count'])
  const request = { folds: makeFolds(data, 3, 0), subsets: [[0, 1, 2]], seed: 0 }
  const predict = async (target) =>
    (await crossFitAll(learnerNamed('auto'), { ...request, data: { ...data, target } }, createRun()))[0]
  const [together, ...alone] = await Promise.all([data.target, ...parts].map(predict))
  expect(predictionsByPart(parts, together)).toEqual(alone)
  const shares = parts.map((target, at) =>
    score(targetCatalog[target.task].skillMetric, { ...data, target }, alone[at]),
  )
  expect(Math.min(...shares)).toBeGreaterThan(0.2)
  expect(score('r2', data, together)).toBeCloseTo(mean(shares), 10)
})

test.each([
  ['several targets', targets, 5],
  ['survival', { target: 'price', event: 'sold', ignore: ['colour', 'defects'] }, 1],
])('the exported model of %s agrees with the stored one', async (_, setup, width) => {
  const columns = { ...simulated(1), sold: range(301).map((row) => Number(row % 4 > 0)) }
  const data = build(await tableOf(columns), setup).dataset
  const run = createRun()
  const model = await learnerNamed('auto').fit(data, [0, 1, 2], 0, run)
  const session = await ort.InferenceSession.create(exportOnnx(model.stored))
  const inputs = session.inputNames.map((name) => [
    name,
    new ort.Tensor('float64', Float64Array.from(columns[name]), [301, 1]),
  ])
  const { prediction } = await session.run(Object.fromEntries(inputs))
  expect(prediction.dims).toEqual([301, width])
  const errors = (await model.predictDataset(data, run)).map((own, at) =>
    Math.abs(prediction.data[at] / own - 1),
  )
  expect(Math.max(...errors)).toBeLessThan(1e-4)
})

test('several targets go from the ranking to a later check', async () => {
  const { call } = createWorkbench()
  await call('project.create', {
    from: { file: csvFile(simulated(1)) },
    setup: { ...targets, learner: 'linear' },
  })
  const { features } = await call('importance.compute', {})
  expect(features.filter(({ verdict }) => verdict === 'needed').map(({ name }) => name)).toEqual([
    'a',
    'b',
    'c',
  ])
  const { curves } = await call('importance.effect', { column: 'c', class: 'defects' })
  expect(curves[0].points.at(-1).modelled).toBeGreaterThan(5 * curves[0].points[0].modelled)
  const { learners } = await call('learnerScores.compute', {})
  expect(Math.min(...learners.map(({ scores }) => scores[0].value))).toBeGreaterThan(0.3)

  await call('selection.start', {})
  await call('selection.run', { until: 'recommendation' })
  const { holdout } = await call('selection.finish', {})
  expect(holdout.kept).toEqual(['a', 'b', 'c'])
  expect(holdout.targets.map(({ name }) => name)).toEqual(['price', 'colour', 'defects'])
  expect(holdout.metrics[0].kept.value).toBeCloseTo(
    mean(holdout.targets.map(({ metrics }) => metrics[0].kept.value)),
  )

  const { scores, selection } = await call('recheck.compute', { path: csvFile(simulated(2)) })
  expect(scores[0].kept.value).toBeGreaterThan(0.3)
  expect(selection?.kept).toEqual(['a', 'b', 'c'])
  const path = join(scratchFolder(), 'report.pdf')
  await call('report.pdf', { path })
  expect((await extractText(new Uint8Array(readFileSync(path)), { mergePages: true })).text).toContain(
    'The target defects',
  )

  const rows = { sample: 20 }
  const { meanAbsolute } = await call('rowShapley.compute', { rows, background: rows, class: 'defects' })
  expect(meanAbsolute.indexOf(Math.max(...meanAbsolute))).toBe(2)
  const { global } = await call('cxplain.compute', { method: 'granger', trainRows: 100 })
  const shares = Object.fromEntries(global.map(({ name, importance }) => [name, importance.value]))
  expect(Math.min(shares.a, shares.b, shares.c)).toBeGreaterThan(3 * shares.idle)
})

test('a second --target is a target too, and a learner that cannot take one of them says so', async () => {
  const rank = ['rank', csvFile(simulated(1)), '--shapley', 'off', '--json', '--target', 'price', '--target']
  const [both, twice, forest] = await Promise.all([
    winnow([...rank, 'colour', '--ignore', 'defects', '--learner', 'tree']),
    winnow([...rank, 'price']),
    winnow([...rank, 'defects', '--learner', 'forest']),
  ])
  expect(both.json.task).toBe('several')
  expect(both.json.features.map(({ name }) => name)).toEqual(['a', 'b', 'c', 'idle'])
  expect(twice.stderr).toContain('"price" cannot be both the target and another target')
  expect(forest.stderr).toContain('"Random forest" does not take a count target')
})
