// The default selection on real tables, beside the analyst's pick and abess on the same sealed rows.
// npm run bench -- league [--table NAME]… [--folder DIR]. Exits with 1 if the whole league misses a target.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { gunzipSync } from 'node:zlib'
import Papa from 'papaparse'
import { packagePath } from '../src-main/compute/locations.ts'
import { mean, range } from '../src-main/compute/statistics.ts'
import { peerHas, runPeer } from './support/peer.ts'
import { csvOf, select, workbench } from './support/selecting.ts'

type Played = Record<'score' | 'columns' | 'cpuSeconds', number>
type Peers = Record<string, { target: string; rounds: number; pick: Omit<Played, 'cpuSeconds'> }>

const { values: options } = parseArgs({
  options: {
    table: { type: 'string', multiple: true },
    folder: { type: 'string', default: packagePath('..', 'shared', 'league') },
  },
})
const peers: Peers = JSON.parse(readFileSync(join(options.folder, 'peers.json'), 'utf8'))

const runsPeers = peerHas('sklearn', 'lightgbm', 'pandas', 'abess')
if (!runsPeers)
  console.log('No peer is run: set WINNOW_PYTHON to a Python with scikit-learn, LightGBM, pandas and abess.')
const unplayed: Played = { score: NaN, columns: NaN, cpuSeconds: NaN }

async function playRound(name: string, round: number) {
  const text = gunzipSync(readFileSync(join(options.folder, `${name}.csv.gz`))).toString()
  const [names, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data
  const { third, ...columns } = Object.fromEntries(names.map((one, at) => [one, rows.map((row) => row[at])]))
  const file = csvOf({ ...columns, sealed: third.map((part) => Number(Number(part) === round)) })
  const { target } = peers[name]
  const { branch, holdout, whole } = await select(file, { target, testColumn: 'sealed' })
  const [{ kept }] = holdout.metrics.filter(({ metric }) => metric === 'r2')
  const { r2 } = branch.steps[branch.recommendation.position - 1]?.after ?? branch.start
  const { pick, abess } = runsPeers
    ? runPeer<Record<'pick' | 'abess', Played>>('league', file, target)
    : { pick: unplayed, abess: unplayed }
  const winnow = { score: kept.value, columns: holdout.kept.length, cpuSeconds: whole.cpuSeconds }
  return { winnow, pick, abess, curve: r2 }
}

const rounded = (row: object) =>
  Object.fromEntries(
    Object.entries(row).map(([key, value]) => [
      key,
      typeof value === 'number' ? Number(value.toFixed(3)) : value,
    ]),
  )

const results = []
for (const name of options.table ?? Object.keys(peers)) {
  const { rounds: count, pick: stored } = peers[name]
  const rounds: Awaited<ReturnType<typeof playRound>>[] = []
  for (const round of range(count)) rounds.push(await playRound(name, round))
  const [winnow, pick, abess] = (['winnow', 'pick', 'abess'] as const).map((player) => {
    const meanOf = (figure: keyof Played) => mean(rounds.map((round) => round[player][figure]))
    return { score: meanOf('score'), columns: meanOf('columns'), cpuSeconds: meanOf('cpuSeconds') }
  })
  const optimism = mean(rounds.map(({ curve }) => curve)) - winnow.score
  results.push({ winnow, stored, pick, abess, optimism })
  console.log(`\n${name}: the curve less the sealed score is ${optimism.toFixed(3)}`)
  const players = {
    Winnow: winnow,
    'the pick, as stored': stored,
    ...(runsPeers && { 'the pick': pick, abess }),
  }
  const rows = Object.entries(players).map(([player, figures]) => ({ player, ...rounded(figures) }))
  console.table(rows, ['player', 'score', 'columns', 'cpuSeconds'])
}
await workbench.close()

const geometricMean = (values: number[]) => Math.exp(mean(values.map(Math.log)))
const atLeast = (figure: string, value: number, least: number) => ({
  figure,
  value,
  target: `${least} or more`,
  met: value >= least,
})

const leads = results.map(({ winnow, stored }) => winnow.score - stored.score)
const share = geometricMean(results.map(({ winnow, stored }) => winnow.columns / stored.columns))
const optimism = mean(results.map((result) => result.optimism))
const speeds = results.map(({ winnow, pick }) => pick.cpuSeconds / winnow.cpuSeconds)
const figures = [
  atLeast('mean lead over the stored pick', mean(leads), 0.02),
  atLeast('worst table', Math.min(...leads), -0.03),
  { figure: 'share of its columns', value: share, target: '0.6 or less', met: share <= 0.6 },
  {
    figure: 'curve less sealed score',
    value: optimism,
    target: 'within 0.02',
    met: Math.abs(optimism) <= 0.02,
  },
  ...(runsPeers
    ? [
        atLeast('speed beside the pick', geometricMean(speeds), 1),
        atLeast('slowest table', Math.min(...speeds), 0.5),
      ]
    : []),
]
console.table(figures.map(rounded))
if (runsPeers) {
  const beside = (['pick', 'abess'] as const).map((peer) => ({
    'beside, in this run': peer,
    lead: mean(results.map((result) => result.winnow.score - result[peer].score)),
    'share of columns': geometricMean(results.map((result) => result.winnow.columns / result[peer].columns)),
    speed: geometricMean(results.map((result) => result[peer].cpuSeconds / result.winnow.cpuSeconds)),
  }))
  console.table(beside.map(rounded))
}
if (!options.table && figures.some(({ met }) => !met)) process.exitCode = 1
