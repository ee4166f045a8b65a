// The soak test: `npm run bench -- kills [COUNT] [SEED]`.
import { survivesKills } from '../test/support/kills.ts'

const [count = 100, seed = 0] = process.argv.slice(2).map(Number)
const { kills, paths, stepsAtKill } = await survivesKills(count, seed)
console.log(`${kills} kills lost no finished step, and all ${paths} paths ended as the uninterrupted one.`)
console.table(
  Object.entries(Object.groupBy(stepsAtKill, String)).map(([steps, { length }]) => ({
    steps,
    kills: length,
  })),
)
