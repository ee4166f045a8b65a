// How the Sobol indices' time and peak memory grow with threads, rows and columns. Each run is a process of its own.
import { execFileSync } from 'node:child_process'
import { createRandom, randomNormal } from '../src-main/compute/random.ts'
import { range } from '../src-main/compute/statistics.ts'
import { Workbench } from '../src-main/workbench/workbench.ts'
import { csvFile } from '../test/support/scratch.ts'

/** Five columns matter, however many there are. */
function table(rows, columns) {
  const random = createRandom(1)
  const x = range(columns).map(() => range(rows).map(() => Number(random().toFixed(4))))
  const signal = (row) =>
    10 * Math.sin(Math.PI * x[0][row] * x[1][row]) +
    20 * (x[2][row] - 0.5) ** 2 +
    10 * x[3][row] +
    5 * x[4][row]
  const y = range(rows).map((row) => (signal(row) + randomNormal(random)).toFixed(3))
  return csvFile({ ...Object.fromEntries(x.map((values, column) => [`x${column}`, values])), y })
}

async function rank(file, threads) {
  const workbench = new Workbench({ emit() {}, threads })
  await workbench.call('project.create', {
    from: { file },
    setup: { target: 'y', shapley: 'off' },
    path: null,
  })
  const started = performance.now()
  await workbench.call('importance.compute', { allRows: true, refitEach: true })
  const seconds = (performance.now() - started) / 1000
  await workbench.close()
  return { seconds: Number(seconds.toFixed(2)), 'peak MB': Math.round(process.resourceUsage().maxRSS / 1024) }
}

const [file, threads] = process.argv.slice(2)
if (file) console.log(JSON.stringify(await rank(file, Number(threads))))
else {
  const shapes = [
    [5000, 10, 2],
    [5000, 100, 2],
    [50_000, 10, 2],
    [50_000, 10, 1],
  ]
  console.table(
    shapes.map(([rows, columns, threads]) => {
      const words = [import.meta.filename, table(rows, columns), String(threads)]
      return {
        rows,
        columns,
        threads,
        ...JSON.parse(execFileSync(process.execPath, words, { encoding: 'utf8' })),
      }
    }),
  )
}
