// How the default selection's time grows with the classes: 5,000 rows of ten columns, of which five tell them apart.
// npm run bench -- classes [COUNT…] (5 and 50)
import { createRandom, randomIndex, randomNormal } from '../src-main/compute/random.ts'
import { range } from '../src-main/compute/statistics.ts'
import { csvOf, select, workbench } from './support/selecting.ts'

const results = []
for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5, 50]) {
  const random = createRandom(0)
  const classes = range(5000).map(() => randomIndex(random, count))
  const columns = range(10).map((column) => {
    const centres = range(count).map(() => (column < 5 ? randomNormal(random) : 0))
    return [`x${column}`, classes.map((own) => centres[own] + randomNormal(random))]
  })
  const file = csvOf({ ...Object.fromEntries(columns), y: classes.map((own) => `class ${own}`) })
  const { holdout, cpuSeconds } = await select(file, { target: 'y' })
  results.push({ classes: count, kept: holdout.kept.join(' '), 'CPU s': cpuSeconds.toFixed(1) })
}
await workbench.close()
console.table(results)
