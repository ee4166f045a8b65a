// Indices against their closed forms over several draws, and the time that exact effects of 20 columns take.
import { mean, range } from '../src-main/compute/statistics.ts'
import { totalIndices } from '../src-main/importance/sobol.ts'
import { estimatorOf, largestGap, variablesOf, rank, valuesOf } from '../test/importance/support.ts'
import { correlatedWorld, ishigamiWorld, normalWorld } from '../test/support/known-indices.ts'
import { createRun } from '../test/support/run.ts'
import { timed } from './support/timing.ts'

const draws = range(5)
const figures = (values) => values.map((value) => value.toFixed(3)).join(', ')

const found = []
for (const seed of draws) {
  const data = ishigamiWorld({ idle: 17 }).draw(5000, seed)
  const { totals } = await totalIndices(estimatorOf(data, { seed }), variablesOf(data), createRun())
  found.push(totals.map(({ value }) => value))
}
const worst = Math.max(
  ...found.map((totals) => largestGap(totals, [0.558, 0.442, 0.244, ...Array(17).fill(0)])),
)
const means = range(3).map((column) => mean(found.map((totals) => totals[column])))
console.log(
  `Ishigami with 17 idle columns: totals ${figures(means)} (true 0.558, 0.442, 0.244); largest error ${figures([worst])}`,
)
if (worst > 0.05) process.exitCode = 1

for (const estimator of ['learner', 'linear']) {
  const rankings = []
  for (const seed of draws) rankings.push(await rank(correlatedWorld.draw(5000, seed), { estimator, seed }))
  const parts = [
    rankings.map(({ explained }) => explained),
    ...['total', 'shapley'].map((index) => rankings.flatMap((ranking) => valuesOf(ranking, index))),
  ]
  console.log(
    `Correlation 0.9 by ${estimator}: v(all), total and effect ${figures(parts.map(mean))} (true 0.876, 0.008, 0.219)`,
  )
}

const twenty = normalWorld({ slopes: range(20), correlation: () => 0.3, noise: 50 }).draw(5000, 0)
const { seconds, cpuSeconds } = await timed(() => rank(twenty, { estimator: 'linear', shapley: 'exact' }))
console.log(
  `Ranking 5000 × 20 by linear, with exact effects: ${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} s of CPU`,
)
