// How long the analyst waits after accepting a suggestion: for its measured loss and the next suggestion together.
// npm run bench -- wizard-step [SECONDS…], the time taken to read each step (0 and 5).
import { setTimeout } from 'node:timers/promises'
import { mean } from '../src-main/compute/statistics.ts'
import { Workbench } from '../src-main/workbench/workbench.ts'
import { dataFile } from './support/selecting.ts'
import { timed } from './support/timing.ts'

async function walk(table, target, readingSeconds) {
  const workbench = new Workbench({ emit() {}, looksAhead: true })
  const { call } = workbench
  await call('project.create', { from: { file: dataFile(`${table}.csv`) }, setup: { target }, path: null })
  const start = await timed(() => call('selection.start', {}))
  const steps = []
  while (!(steps.at(-1) ?? start).result.branches[0].atEnd) {
    await setTimeout(1000 * readingSeconds)
    steps.push(await timed(() => call('selection.remove', {})))
  }
  await workbench.close()
  const waits = steps.map(({ seconds }) => seconds)
  return {
    table,
    'reading, s': readingSeconds,
    'start, s': start.seconds.toFixed(2),
    'mean step, s': mean(waits).toFixed(2),
    'slowest step, s': Math.max(...waits).toFixed(2),
  }
}

const summary = []
for (const [table, target] of Object.entries({ concrete: 'strength', adult: 'income' }))
  for (const seconds of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [0, 5])
    summary.push(await walk(table, target, seconds))
console.table(summary)
