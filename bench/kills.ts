// The soak test, on the engine and then on the app: `npm run bench -- kills [COUNT] [SEED]`.
import { survivesKills } from '../test/support/kills.ts'
import { victims } from '../test/support/victims.ts'

const [count = 100, seed = 0] = process.argv.slice(2).map(Number)
for (const victim of Object.keys(victims)) {
  const { kills, paths, stepsAtKill } = await survivesKills(victim, count, seed)
  console.log(
    `${kills} kills of the ${victim} lost no finished step, and all ${paths} paths ended as the uninterrupted one.`,
  )
  console.table(
    Object.entries(Object.groupBy(stepsAtKill, String)).map(([steps, { length }]) => ({
      steps,
      kills: length,
    })),
  )
}
