// The deletion test on tables and text: how far a prediction falls when a method's leading features are taken out.
// The default is chosen on 100 validation rows and reported on 100 others. `--only PATTERN` picks tables.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import Papa from 'papaparse'
import { packagePath } from '../src-main/compute/locations.ts'
import { createRandom, shuffle } from '../src-main/compute/random.ts'
import { mean, range, sampleVariance } from '../src-main/compute/statistics.ts'
import { formatTable } from '../src-main/hosts/cli/output.ts'
import { withWorkbench } from '../src-main/hosts/cli/workbench-client.ts'
import { scratchFolder } from '../test/support/scratch.ts'
import { peerHas, python, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

if (!peerHas('shap', 'onnxruntime', 'sklearn', 'pandas')) {
  console.log('Skipped: WINNOW_PYTHON must name a Python with shap, onnxruntime, scikit-learn and pandas.')
  process.exit()
}

const { values: options } = parseArgs({ options: { only: { type: 'string', default: '' } } })

const scoredRows = 100
const studies = [
  { name: 'pima-diabetes', target: 'Outcome', classes: true, onnx: 'pima-random-forest' },
  { name: 'concrete', target: 'strength', classes: false, onnx: 'concrete-xgboost' },
  { name: 'adult', target: 'income', classes: true, onnx: 'adult-pipeline' },
  { name: 'sms-spam', target: 'label', classes: true },
]

const methodsFor = ({ classes }) => ({
  Default: {},
  '--no-joint': { joint: false, loss: classes ? 'log-odds' : 'squared' },
  '--paper': { paper: true },
})

/** The explainers see neither the rows that choose between them nor those that are reported. */
function split(name, folder) {
  const text = readFileSync(packagePath('..', 'shared', 'data', `${name}.csv`), 'utf8')
  const [header, ...rows] = Papa.parse(text, { skipEmptyLines: true }).data
  shuffle(rows, createRandom(1))
  const parts = { validation: rows.splice(0, scoredRows), test: rows.splice(0, scoredRows), training: rows }
  return Object.entries(parts).map(([part, own]) => {
    const path = join(folder, `${part}.csv`)
    writeFileSync(path, Papa.unparse([header, ...own]))
    return path
  })
}

/** Adds the present explainer's ranking of each row to a job for the peer. */
async function rank(call, job, method) {
  await call('cxplain.apply', { file: job.table })
  const measure = method === 'Default'
  const { rows } = await call('cxplain.rows', { source: 'applied', from: 0, count: scoredRows, measure })
  job.rankings[method] = rows.map(({ value }) => value)
  if (measure) job.rankings['The default’s targets'] = rows.map(({ measured }) => measured.omega)
  if (!rows[0].words) return
  const contents = range(scoredRows).map((row) => call('cxplain.content', { source: 'applied', row }))
  job.words = rows.map(({ words }) => words)
  job.between = (await Promise.all(contents)).map(({ between }) => between)
}

const withError = (values) =>
  `${mean(values).toFixed(2)} ± ${Math.sqrt(sampleVariance(values) / values.length).toFixed(2)}`

for (const study of studies.filter(({ name }) => name.match(options.only))) {
  const { name, target, classes, onnx } = study
  const folder = scratchFolder()
  const [validation, test, training] = split(name, folder)
  const model = onnx ? packagePath('..', 'shared', 'models', `${onnx}.onnx`) : join(folder, 'model.pkl')
  if (!onnx) runPeer('explained_models', 'text', training, model)
  const jobs = [validation, test].map((table) => ({
    model,
    table,
    training,
    target,
    classes,
    rankings: {},
    kernel: table === test,
  }))
  const costs = {}
  await withWorkbench({}, async (call) => {
    await call('project.create', { from: { file: training }, setup: { target }, path: null })
    const words = [python, packagePath('resources', 'model-command', 'serve_sklearn.py'), model]
    await call('model.wrap', { from: onnx ? { file: model } : { command: { words } } })
    for (const [method, settings] of Object.entries(methodsFor(study))) {
      const trained = await timed(() => call('cxplain.compute', { ...settings, rows: 'all' }))
      const explaining = await timed(() => call('cxplain.rows', { from: 0, count: 5000 }))
      const { kl, constantKl } = trained.result.ensemble.fidelity
      costs[method] = [
        ((1000 * explaining.cpuSeconds) / explaining.result.rows.length).toPrecision(2),
        trained.cpuSeconds.toFixed(0),
        `${kl.toFixed(2)} (${constantKl.toFixed(2)})`,
      ]
      for (const job of jobs) await rank(call, job, method)
    }
  })
  const [chosenOn, { falls, kernelSeconds }] = jobs.map((job) => {
    writeFileSync(join(folder, 'job.json'), JSON.stringify(job))
    return runPeer('deletion', join(folder, 'job.json'))
  })
  costs.KernelSHAP = [(1000 * kernelSeconds).toFixed(0), '', '']
  const lines = Object.entries(falls).map(([method, own]) => [
    method,
    chosenOn.falls[method] ? mean(chosenOn.falls[method]).toFixed(2) : '',
    withError(own),
    withError(own.map((fall, row) => fall - falls.KernelSHAP[row])),
    ...(costs[method] ?? ['', '', '']),
  ])
  const headings = [
    'Validation',
    'Mean fall',
    'Less KernelSHAP’s',
    'CPU ms a row',
    'CPU s to train',
    'KL (constant)',
  ]
  console.log(`${formatTable([name, ...headings], lines)}\n`)
}
