// Exact per-row Shapley values of the pima forest beside shap's ExactExplainer, and the coverage of sampled values.
// Arguments: the rows to explain (100) and the background rows (50).
import { availableParallelism } from 'node:os'
import { Pool } from '../src-main/compute/pool.ts'
import { mean, range } from '../src-main/compute/statistics.ts'
import { formatTable } from '../src-main/hosts/cli/output.ts'
import { rowShapley } from '../src-main/importance/row-shapley/row-shapley.ts'
import { boundModel } from '../src-main/models/bound-model.ts'
import { readModelFiles } from '../src-main/models/model-files.ts'
import { planIntake } from '../src-main/models/plan-intake.ts'
import { fileSource } from '../src-main/models/source.ts'
import { takeTableRows } from '../src-main/table/columns.ts'
import { readTableFile } from '../src-main/table/read/index.ts'
import { packagePath } from '../src-main/compute/locations.ts'
import { createRun } from '../test/support/run.ts'
import { peerHas, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

const [rows = 100, backgroundRows = 50] = process.argv.slice(2).map(Number)
const modelPath = packagePath('..', 'shared', 'models', 'pima-random-forest.onnx')
const tablePath = packagePath('..', 'shared', 'data', 'pima-diabetes.csv')
const { table } = await readTableFile(tablePath)
const hasPeer = peerHas('shap', 'onnx', 'onnxruntime')
if (!hasPeer)
  console.log('shap was not found: set WINNOW_PYTHON to a Python that has it, with onnx and onnxruntime.')

async function explainerOn(pool) {
  const source = fileSource(await readModelFiles(modelPath), pool)
  const offer = { table, target: 'Outcome', ignored: [], unlikely: [], written: async () => new Map() }
  const { intake } = await planIntake(await source.describe(createRun().signal), offer, {})
  const model = boundModel(source, { ...intake, output: 'probabilities', classes: ['0', '1'], notes: [] })
  const request = {
    variables: model.inputs.map((name) => [name]),
    background: takeTableRows(table, range(table.rows).slice(-backgroundRows)),
    output: 1,
    level: 0.9,
    seed: 0,
  }
  return (count, { method = 'exact', ...changes } = {}) =>
    rowShapley(
      { ...request, method, model: { ...model, ...changes }, rows: takeTableRows(table, range(count)) },
      createRun({ pool }),
    )
}

const valuesOf = (result) => result.rows.flatMap(({ values }) => [...values])
const lines = []
let coverage = ''
for (const threads of new Set([1, availableParallelism()])) {
  const pool = new Pool(threads)
  const explain = await explainerOn(pool)
  const peer =
    hasPeer && runPeer('row_shapley', modelPath, tablePath, ...[rows, backgroundRows, threads].map(String))
  if (peer)
    lines.push([
      `shap ${peer.version}`,
      threads,
      peer.seconds.toFixed(3),
      peer.cpuSeconds.toFixed(3),
      '',
      '',
      '',
    ])
  let exact
  for (const [name, changes, warmRows] of [
    ['Winnow', {}, 64],
    ['Winnow, as for a model that is not trees', { subsetMeans: undefined }, 8],
  ]) {
    await explain(warmRows, changes)
    const { result, seconds, cpuSeconds } = await timed(() => explain(rows, changes))
    exact = valuesOf(result)
    const gap = peer && Math.max(...peer.values.flat().map((value, at) => Math.abs(value - exact[at])))
    const beside = peer
      ? [
          `${(peer.seconds / seconds).toFixed(1)}×`,
          `${(peer.cpuSeconds / cpuSeconds).toFixed(1)}×`,
          gap.toExponential(0),
        ]
      : ['', '', '']
    lines.push([name, threads, seconds.toFixed(3), cpuSeconds.toFixed(3), ...beside])
  }
  if (threads === availableParallelism()) {
    const sampled = await explain(Math.min(rows, 40), { method: 'sampled' })
    const margins = sampled.rows.flatMap((row) => [...row.margins])
    const errors = valuesOf(sampled).map((value, at) => Math.abs(value - exact[at]))
    const covered = mean(errors.map((error, at) => Number(error <= margins[at])))
    coverage = `Sampled: mean error ${mean(errors).toExponential(1)}; 90% intervals cover ${(100 * covered).toFixed(0)}% of ${errors.length} exact values.`
  }
  await pool.close()
}
console.log(`Exact Shapley values of ${rows} rows against ${backgroundRows} background rows, after a warm-up`)
console.log(
  formatTable(
    ['', 'Threads', 'Seconds', 'CPU seconds', 'Faster than shap by', 'in CPU time', 'Largest difference'],
    lines,
  ),
)
console.log(coverage)
