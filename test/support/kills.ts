import assert from 'node:assert/strict'
import { setTimeout } from 'node:timers/promises'
import { createRandom } from '../../src-main/compute/random.ts'
import { scratchFolder } from './scratch.ts'
import { smallTable } from './small-table.ts'
import { victims } from './victims.ts'

/** A step that was saved but never seen may be the best, against which the earlier ones' bands are drawn. */
const ownFigures = ({ after, ...step }) => ({ ...step, ...after, score: after.score.value, behindBest: null })

/**
 * Kills the engine or the app at seeded moments of an exclusion, `kills` times in all. After each kill the project must open
 * with every step that was seen before it, and each finished path must equal one that was never interrupted.
 */
export async function survivesKills(victim, kills, seed) {
  Object.assign(process.env, { WINNOW_PROJECTS: scratchFolder(), WINNOW_SETTINGS: scratchFolder() })
  const file = smallTable(['a', 'b', 'c', 'd', 'e', 'f'], 300)
  const random = createRandom(seed)
  const { call, kill, stop, interruption } = await victims[victim]()

  const stepsOf = (selection) => selection?.branches[0].steps ?? []
  const newProject = () => call('project.create', { from: { file }, setup: { target: 'y' } })

  let seen = []
  async function walk() {
    let selection = (await call('selection.get')) ?? (await call('selection.start'))
    while (!selection.branches[0].atEnd) seen = stepsOf((selection = await call('selection.remove')))
    return selection
  }

  try {
    await newProject()
    const started = performance.now()
    const expected = await walk()
    const duration = performance.now() - started
    const tally = { kills: 0, paths: 0, stepsAtKill: [] }

    for (let finished = true; tally.kills < kills || !finished;) {
      if (finished) {
        await newProject()
        seen = []
      }
      const walking = walk().catch((error) => error)
      const moment = tally.kills < kills ? [setTimeout(random() * duration, 'kill')] : []
      if ((await Promise.race([walking, ...moment])) === 'kill') await kill()
      const outcome = await walking
      finished = !(outcome instanceof Error)
      if (finished) {
        assert.deepEqual(outcome, expected)
        tally.paths++
        // The kill may have come just after the last answer.
        await call('project.state').catch(() => {})
        continue
      }
      assert.match(outcome.message, interruption)
      tally.kills++
      const kept = stepsOf(await call('selection.get'))
      const logged = (await call('project.log')).filter(({ text }) => text.startsWith('Removed'))
      assert.deepEqual(kept.slice(0, seen.length).map(ownFigures), seen.map(ownFigures))
      assert.equal(logged.length, kept.length)
      tally.stepsAtKill.push(kept.length)
    }
    return tally
  } finally {
    await stop()
  }
}
