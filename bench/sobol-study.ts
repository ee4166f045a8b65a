// The study of the paper that proposes Sobol total indices for exclusion: five tables, three learners, both orders.
// npm run bench -- sobol-study [--table NAME] [--adult-rows 2000] [--budget 256]
import { parseArgs } from 'node:util'
import type { Branch } from '../src-shared/api/selection.ts'
import { formatIndex } from '../src-shared/format.ts'
import { defaultSetup } from '../src-shared/setup.ts'
import { createRandom, randomNormal } from '../src-main/compute/random.ts'
import { mean, range, sum } from '../src-main/compute/statistics.ts'
import { createEstimator } from '../src-main/importance/estimators.ts'
import { shapleyEffects } from '../src-main/importance/shapley.ts'
import { totalIndices } from '../src-main/importance/sobol.ts'
import { learnerNamed } from '../src-main/learners/learners.ts'
import { datasetOf } from '../test/support/datasets.ts'
import { createRun } from '../test/support/run.ts'
import { dataFile, workbench } from './support/selecting.ts'
import { timed } from './support/timing.ts'

const tables = {
  concrete: { file: 'concrete.csv', target: 'strength' },
  'auto-mpg': { file: 'auto-mpg.csv', target: 'mpg', ignore: ['car_name'] },
  pima: { file: 'pima-diabetes.csv', target: 'Outcome' },
  wine: { file: 'wine.csv', target: 'class' },
  adult: { file: 'adult.csv', target: 'income' },
}

const { values: options } = parseArgs({
  options: {
    table: { type: 'string', multiple: true, default: [...Object.keys(tables), 'timing'] },
    'adult-rows': { type: 'string', default: '2000' },
    budget: { type: 'string', default: '256' },
  },
})

const curveOf = ({ start, steps }: Branch) =>
  [start, ...steps.map(({ after }) => after)].map(({ accuracy, r2 }) => accuracy ?? r2)

async function studyTable(name: keyof typeof tables) {
  const { call } = workbench
  const { file, ...roles } = tables[name]
  const sampleRows = name === 'adult' ? Number(options['adult-rows']) : null
  const rows = []
  console.log(`\n${name}: accuracy or R² from all columns down to one`)
  for (const learner of ['linear', 'tree', 'forest'] as const) {
    const setup = { ...roles, learner, sampleRows, budget: Number(options.budget) }
    await call('project.create', { from: { file: dataFile(file) }, setup, path: null })
    const branches: Branch[] = []
    for (const ordering of ['shapley', 'sobol'] as const) {
      // One step at a time, as in the paper, where no column comes back.
      let branch = (await call('selection.start', { ordering })).branches[branches.length]
      while (!branch.atEnd) branch = (await call('selection.remove', {})).branches[branches.length]
      branches.push(branch)
      const order = [...branch.steps.flatMap(({ removed }) => removed), ...branch.kept]
      console.log(`${learner.padEnd(7)}${ordering.padEnd(8)}${curveOf(branch).map(formatIndex).join(' ')}`)
      console.log(`${''.padEnd(15)}${order.join(', ')}`)
    }
    const errorOf = (method: 'sobol' | 'shapley') =>
      formatIndex(mean(branches.map(({ forecastError }) => forecastError[method] ?? NaN)))
    const [byShapley, bySobol] = branches.map((branch) => formatIndex(mean(curveOf(branch))))
    rows.push({
      table: name,
      learner,
      'Sobol forecast error': errorOf('sobol'),
      'Shapley forecast error': errorOf('shapley'),
      'mean score, Sobol order': bySobol,
      'mean score, Shapley order': byShapley,
    })
  }
  return rows
}

/** Every column acts, so that no fit can stand for another. */
async function timeIndices(rows: number, columns: number) {
  const random = createRandom(1)
  const values = range(columns).map(() => range(rows).map(() => randomNormal(random)))
  const target = range(rows).map((row) => sum(values.map((column) => column[row])) + randomNormal(random))
  const data = datasetOf(Object.fromEntries(values.map((column, place) => [`x${place}`, column])), target)
  const secondsOf = async (compute: typeof totalIndices | typeof shapleyEffects) => {
    const estimator = createEstimator(data, { ...defaultSetup, shapley: 'exact' }, learnerNamed('tree'), 0)
    const { cpuSeconds } = await timed<unknown>(() => compute(estimator, range(columns), createRun()))
    return Number(cpuSeconds.toFixed(2))
  }
  return {
    rows,
    columns,
    'Sobol, CPU s': await secondsOf(totalIndices),
    'Shapley, CPU s': await secondsOf(shapleyEffects),
  }
}

const summary = []
for (const name of options.table)
  if (name !== 'timing') summary.push(...(await studyTable(name as keyof typeof tables)))
if (summary.length > 0) console.table(summary)
await workbench.close()

if (options.table.includes('timing')) {
  await timeIndices(2000, 6)
  const times = []
  for (const rows of [1000, 4000, 16000]) times.push(await timeIndices(rows, 8))
  for (const columns of [4, 6, 10, 12]) times.push(await timeIndices(1000, columns))
  console.log('\nEvery index of one table, with the tree learner')
  console.table(times)
}
