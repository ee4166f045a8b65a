// Imports a generated CSV file beside pandas. Usage: npm run bench -- import [ROWS] [COLUMNS]
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRandom, randomIndex, randomNormal } from '../src-main/compute/random.ts'
import { mean, range } from '../src-main/compute/statistics.ts'
import { columnNamed, everyRow, valuesAt } from '../src-main/table/columns.ts'
import { readTableFile } from '../src-main/table/read/index.ts'
import { Workbench } from '../src-main/workbench/workbench.ts'
import { peerHas, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

const [rows = 1_000_000, columns = 30] = process.argv.slice(2).map(Number)
const folder = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
const file = join(folder, 'table.csv')

/** Of every six columns four are decimals, one is a count and one is a category. */
function writeTable(): void {
  const random = createRandom(1)
  const regions = ['north', 'south', 'east', 'west', 'central']
  function cellIn(column: number): string | number {
    if (column % 6 === 4) return randomIndex(random, 5000)
    if (column % 6 === 5) return regions[randomIndex(random, regions.length)]
    return Math.round(randomNormal(random) * 10 ** (4 + (column % 3))) / 1e4
  }
  const features = range(columns - 1)
  let text = `${features.map((column) => `x${column}`)},y\n`
  for (let row = 0; row < rows; row++) {
    const cells = features.map(cellIn)
    text += `${cells},${(Number(cells[0]) + randomNormal(random)).toFixed(3)}\n`
    if (text.length < 1e5 && row < rows - 1) continue
    appendFileSync(file, text)
    text = ''
  }
}

interface Times {
  seconds: number
  cpuSeconds: number
}

const show = (work: string, { seconds, cpuSeconds }: Times, remark = '') =>
  console.log(`${work.padEnd(40)} ${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} CPU s  ${remark}`)
const peak = () => `peak ${(process.resourceUsage().maxRSS / 1e6).toFixed(2)} GB`

writeTable()
console.log(`${rows} rows, ${columns} columns, ${(statSync(file).size / 1e6).toFixed(0)} MB`)

const workbench = new Workbench({ emit() {}, folders: { projects: folder, settings: folder } })
const { call } = workbench
show('Import into a project file', await timed(() => call('project.create', { from: { file } })), peak())
const setup = { target: 'y', sampleRows: 20_000, learner: 'linear', shapley: 'off' } as const
show('Checks, on a sample of 20,000 rows', await timed(() => call('project.configure', setup)), peak())
show('Checks, on all rows', await timed(() => call('project.configure', { sampleRows: null })), peak())
await workbench.close()

const ours = await timed(() => readTableFile(file))
show('Read into typed columns', ours)
if (peerHas('pandas')) {
  const theirs = runPeer<Times & { mean: number }>('import', file)
  const { table } = ours.result
  const difference = Math.abs(mean(valuesAt(columnNamed(table, 'y'), everyRow(table.rows))) - theirs.mean)
  show('pandas.read_csv', theirs, `the means of y differ by ${difference.toExponential(0)}`)
  const ratio = (measure: keyof Times) => (theirs[measure] / ours[measure]).toFixed(2)
  console.log(
    `Winnow reads at ${ratio('seconds')}× the speed of pandas (${ratio('cpuSeconds')}× by CPU time).`,
  )
} else console.log('Set WINNOW_PYTHON to a Python with pandas to compare.')
