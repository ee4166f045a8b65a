// How long the analyst waits after accepting a suggestion: for its measured loss and the next suggestion together.
// npm run bench -- wizard-step
import { mean } from '../src-main/compute/statistics.ts'
import { dataFile, workbench } from './support/selecting.ts'
import { timed } from './support/timing.ts'

const { call } = workbench
const summary = []
for (const [table, target] of Object.entries({ concrete: 'strength', adult: 'income' })) {
  await call('project.create', { from: { file: dataFile(`${table}.csv`) }, setup: { target }, path: null })
  const start = await timed(() => call('selection.start', {}))
  const steps = []
  while (!(steps.at(-1) ?? start).result.branches[0].atEnd)
    steps.push(await timed(() => call('selection.remove', {})))
  summary.push({
    table,
    'start, s': start.seconds.toFixed(2),
    'mean step, s': mean(steps.map(({ seconds }) => seconds)).toFixed(2),
    'slowest step, s': Math.max(...steps.map(({ seconds }) => seconds)).toFixed(2),
    'slowest step, CPU s': Math.max(...steps.map(({ cpuSeconds }) => cpuSeconds)).toFixed(2),
  })
}
console.table(summary)
await workbench.close()
