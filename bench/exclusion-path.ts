// The whole exclusion path beside scikit-learn's backward SequentialFeatureSelector with LightGBM, on the same rows.
// npm run bench -- exclusion-path [--table planted|adult]
import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { parseArgs } from 'node:util'
import Papa from 'papaparse'
import { peerHas, runPeer } from './support/peer.ts'
import { plantedTable } from './support/planted.ts'
import { csvOf, dataFile, select, workbench } from './support/selecting.ts'

interface Result {
  seconds: number
  cpuSeconds: number
  kept: string[]
  score: number
}

function adult(): Record<string, unknown[]> {
  const [names, ...rows] = Papa.parse<string[]>(readFileSync(dataFile('adult.csv'), 'utf8').trim()).data
  return Object.fromEntries(names.map((name, column) => [name, rows.map((row) => row[column])]))
}

const tables = {
  planted: { target: 'y', read: () => plantedTable('friedman', 0) },
  adult: { target: 'income', read: adult },
}
const { values: options } = parseArgs({
  options: { table: { type: 'string', multiple: true, default: Object.keys(tables) } },
})

for (const name of options.table as (keyof typeof tables)[]) {
  const { target, read } = tables[name]
  const columns: Record<string, unknown[]> = read()
  const file = csvOf({ ...columns, sealed: columns[target].map((_, row) => Number(row % 5 === 0)) })
  const results = new Map<string, Result>()
  const { holdout, seconds, cpuSeconds } = await select(file, {
    target,
    testColumn: 'sealed',
    shapley: 'off',
  })
  const headline = holdout.metrics.find(({ metric }) => metric === (holdout.classes ? 'accuracy' : 'r2'))
  results.set('Winnow', { seconds, cpuSeconds, kept: holdout.kept, score: headline?.kept.value ?? NaN })
  // The peer has no rule for stopping, so it is scored on as many columns as Winnow kept.
  const given = [file, target, results.get('Winnow')?.kept.length, availableParallelism()].map(String)
  const peer = peerHas('sklearn', 'lightgbm', 'pandas')
    ? runPeer<Result>('sequential_selector', ...given)
    : null
  if (peer) results.set('SequentialFeatureSelector', peer)
  else console.log('No peer was run: set WINNOW_PYTHON to a Python with scikit-learn, LightGBM and pandas.')

  console.log(`\n${name}`)
  for (const [tool, { kept }] of results) console.log(`${tool} keeps ${kept.toSorted().join(', ')}`)
  console.table(
    [...results].map(([tool, { seconds, cpuSeconds, score }]) => ({
      tool,
      'test score': score.toFixed(3),
      seconds: seconds.toFixed(1),
      'CPU s': cpuSeconds.toFixed(1),
      ...(peer && {
        'faster by': (peer.seconds / seconds).toFixed(1),
        'in CPU': (peer.cpuSeconds / cpuSeconds).toFixed(1),
      }),
    })),
  )
}
await workbench.close()
