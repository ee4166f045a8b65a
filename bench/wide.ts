// The default selection on very wide or long tables, and how its progress is told.
// npm run bench -- wide [ROWSxCOLUMNS…], smallest first, since the peak of memory is the process's.
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRandom, randomNormal } from '../src-main/compute/random.ts'
import { range, sum } from '../src-main/compute/statistics.ts'
import { Workbench } from '../src-main/workbench/workbench.ts'
import { shareDone } from '../src-shared/api/events.ts'
import { timed } from './support/timing.ts'

const slopes = [2, 1.5, -1.5, 1]
const folder = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
const file = join(folder, 'table.csv')

function writeTable(rows: number, columns: number): void {
  const random = createRandom(1)
  writeFileSync(file, `${range(columns).map((column) => `x${column}`)},y\n`)
  for (let row = 0; row < rows; row++) {
    const x = range(columns).map(() => randomNormal(random))
    const y = sum(slopes.map((slope, column) => slope * x[column])) + 0.5 * randomNormal(random)
    appendFileSync(file, `${[...x, y].map((value) => value.toFixed(3))}\n`)
  }
}

const now = () => ({ at: performance.now() / 1000, cpu: sum(Object.values(process.cpuUsage())) / 1e6 })

async function measure() {
  const moves: (ReturnType<typeof now> & { stage: string; share: number; secondsLeft: number | null })[] = []
  const workbench = new Workbench({
    emit(event) {
      if (event.kind !== 'job' || !event.job.progress) return
      const { progress, secondsLeft } = event.job
      if (shareDone(progress) !== moves.at(-1)?.share)
        moves.push({ ...now(), stage: progress.stage, share: shareDone(progress), secondsLeft })
    },
  })
  const { call } = workbench
  const { result, seconds, cpuSeconds } = await timed(async () => {
    await call('project.create', { from: { file }, setup: { target: 'y' }, path: null })
    await call('selection.start', {})
    await call('selection.run', { until: 'recommendation' })
    return (await call('selection.finish', {})).holdout
  })
  await workbench.close()
  const [still] = moves
    .slice(1)
    .map(({ cpu }, place) => ({ stage: moves[place].stage, cpu: cpu - moves[place].cpu }))
    .sort((a, b) => b.cpu - a.cpu)
  const end = moves.findLastIndex(({ stage }) => stage === 'Walking the path')
  const timeLeftAt = (wanted: number) => {
    const move = moves.find(({ stage, share }) => stage === moves[end].stage && share >= wanted)
    return `${move?.secondsLeft?.toFixed(0)} (${(moves[end + 1].at - (move?.at ?? NaN)).toFixed(0)})`
  }
  return {
    kept: result?.kept.join(' '),
    seconds: seconds.toFixed(0),
    'CPU s': cpuSeconds.toFixed(1),
    'peak, GB': (process.resourceUsage().maxRSS / 2 ** 20).toFixed(2),
    'longest standstill, CPU s': `${still.cpu.toFixed(1)} (${still.stage})`,
    'seconds left at each quarter, told (true)': [0.25, 0.5, 0.75].map(timeLeftAt).join(', '),
  }
}

for (const shape of process.argv.length > 2 ? process.argv.slice(2) : ['50000x20', '150x1500', '150x15000']) {
  const [rows, columns] = shape.split('x').map(Number)
  writeTable(rows, columns)
  console.log(shape, await measure())
}
rmSync(folder, { recursive: true })
