// The default selection on real tables, beside the scores that other libraries had on the same sealed rows.
// npm run bench -- league [--table NAME]… [--folder DIR]. Exits with 1 if the whole league misses a target.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { gunzipSync } from 'node:zlib'
import Papa from 'papaparse'
import { packagePath } from '../src-main/compute/locations.ts'
import { mean, range } from '../src-main/compute/statistics.ts'
import { csvOf, select, workbench } from './support/selecting.ts'

type Peer = Record<'score' | 'columns', number>
type Peers = Record<string, { target: string; rounds: number; pick: Peer; lasso?: Peer; abess?: Peer }>

const { values: options } = parseArgs({
  options: {
    table: { type: 'string', multiple: true },
    folder: { type: 'string', default: packagePath('..', 'shared', 'league') },
  },
})
const peers: Peers = JSON.parse(readFileSync(join(options.folder, 'peers.json'), 'utf8'))

async function playRound(name: string, round: number) {
  const text = gunzipSync(readFileSync(join(options.folder, `${name}.csv.gz`))).toString()
  const [names, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data
  const { third, ...columns } = Object.fromEntries(names.map((one, at) => [one, rows.map((row) => row[at])]))
  const file = csvOf({ ...columns, sealed: third.map((part) => Number(Number(part) === round)) })
  const { branch, holdout, cpuSeconds } = await select(file, {
    target: peers[name].target,
    testColumn: 'sealed',
  })
  const [{ kept }] = holdout.metrics.filter(({ metric }) => metric === 'r2')
  const { r2 } = branch.steps[branch.recommendation.position - 1]?.after ?? branch.start
  return { score: kept.value, columns: holdout.kept.length, curve: r2, cpuSeconds }
}

const results = []
for (const name of options.table ?? Object.keys(peers)) {
  const { rounds: count, pick } = peers[name]
  const rounds: Awaited<ReturnType<typeof playRound>>[] = []
  for (const round of range(count)) rounds.push(await playRound(name, round))
  const meanOf = (figure: keyof (typeof rounds)[0]) => mean(rounds.map((round) => round[figure]))
  const [score, columns] = [meanOf('score'), meanOf('columns')]
  results.push({
    table: name,
    score,
    pick: pick.score,
    lead: score - pick.score,
    'over lasso': score - (peers[name].lasso?.score ?? NaN),
    'over abess': score - (peers[name].abess?.score ?? NaN),
    columns,
    "pick's": pick.columns,
    'curve − sealed': meanOf('curve') - score,
    'CPU s': meanOf('cpuSeconds'),
  })
}
await workbench.close()

const rounded = (row: object) =>
  Object.fromEntries(
    Object.entries(row).map(([key, value]) => [
      key,
      typeof value === 'number' ? Number(value.toFixed(3)) : value,
    ]),
  )
console.table(results.map(rounded))

const leads = results.map(({ lead }) => lead)
const share = Math.exp(mean(results.map((result) => Math.log(result.columns / result["pick's"]))))
const optimism = mean(results.map((result) => result['curve − sealed']))
const figures = [
  { figure: 'mean lead over the pick', value: mean(leads), target: '0.02 or more', met: mean(leads) >= 0.02 },
  {
    figure: 'worst table',
    value: Math.min(...leads),
    target: '-0.03 or more',
    met: Math.min(...leads) >= -0.03,
  },
  { figure: 'share of its columns', value: share, target: '0.6 or less', met: share <= 0.6 },
  {
    figure: 'curve less sealed score',
    value: optimism,
    target: 'within 0.02',
    met: Math.abs(optimism) <= 0.02,
  },
]
console.table(figures.map(rounded))
if (!options.table && figures.some(({ met }) => !met)) process.exitCode = 1
