// The default selection on the large public tables. npm run bench -- large-selections [madelon|arrhythmia|adult]
import { formatIndex } from '../src-shared/format.ts'
import { dataFile, select, workbench } from './support/selecting.ts'

const tables = {
  madelon: { file: 'madelon.csv.gz', target: 'class' },
  arrhythmia: { file: 'arrhythmia.csv', target: 'class' },
  adult: { file: 'adult.csv', target: 'income' },
}
const relevantInMadelon = [
  29, 49, 65, 106, 129, 154, 242, 282, 319, 337, 339, 379, 434, 443, 452, 454, 456, 473, 476, 494,
].map((column) => `V${column}`)

const asked = process.argv.slice(2)
const summary = []
for (const name of (asked.length > 0 ? asked : Object.keys(tables)) as (keyof typeof tables)[]) {
  const { file, target } = tables[name]
  const { holdout, seconds, cpuSeconds } = await select(dataFile(file), { target })
  const [{ all, kept, baseline }] = holdout.metrics.filter(({ metric }) => metric === 'accuracy')
  summary.push({
    table: name,
    kept: `${holdout.kept.length} of ${holdout.kept.length + holdout.dropped.length}`,
    ...(name === 'madelon' && {
      'noise kept': holdout.kept.filter((one) => !relevantInMadelon.includes(one)).length,
    }),
    'accuracy, kept': formatIndex(kept.value),
    all: formatIndex(all.value),
    majority: formatIndex(baseline),
    seconds: Math.round(seconds),
    'CPU s': Math.round(cpuSeconds),
  })
}
console.table(summary)
await workbench.close()
