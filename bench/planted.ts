// How often the default selection is exactly right on tables with a planted truth.
// npm run bench -- planted [--shape NAME] [--draws 10] [--from 0] [--race] [--verbose]
import { parseArgs } from 'node:util'
import { mean, range } from '../src-main/compute/statistics.ts'
import { mistakesIn, plantedSetup, plantedTable, shapes, type ShapeName } from './support/planted.ts'
import { csvOf, select, workbench } from './support/selecting.ts'

const { values: options } = parseArgs({
  options: {
    shape: { type: 'string', multiple: true, default: Object.keys(shapes) },
    draws: { type: 'string', default: '10' },
    from: { type: 'string', default: '0' },
    race: { type: 'boolean', default: false },
    verbose: { type: 'boolean', default: false },
  },
})

const summary = []
for (const shape of options.shape as ShapeName[]) {
  const results = []
  for (const draw of range(Number(options.draws)).map((offset) => Number(options.from) + offset)) {
    // Shapley forecasts do not steer a Sobol path, so leaving them out changes no choice.
    const setup = { ...plantedSetup(shape), shapley: 'off' } as const
    const { branch, holdout, cpuSeconds } = await select(csvOf(plantedTable(shape, draw)), setup, {
      race: options.race,
    })
    const { missed, extra } = mistakesIn(shape, holdout.kept)
    results.push({ missed: missed.length, extra: extra.length, cpuSeconds })
    if (options.verbose || missed.length + extra.length > 0)
      console.log(`${shape} ${draw}: missed [${missed}], extra [${extra}]. ${branch.recommendation.text}`)
  }
  summary.push({
    shape,
    'exactly right': `${results.filter(({ missed, extra }) => missed + extra === 0).length} of ${results.length}`,
    'missed a column': results.filter(({ missed }) => missed > 0).length,
    'kept an idle one': results.filter(({ extra }) => extra > 0).length,
    'CPU s a draw': Number(mean(results.map(({ cpuSeconds }) => cpuSeconds)).toFixed(1)),
  })
}
console.table(summary)
await workbench.close()
