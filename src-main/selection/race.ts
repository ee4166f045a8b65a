import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { lossesWithout } from '../importance/sobol.ts'
import type { Subset } from '../models/learner.ts'
import type { Selector } from './selector.ts'

/** Fixed, so that the result does not depend on the number of threads. */
const runnersPerHeat = 2

/**
 * Total indices along one path, estimated again only for the players that may be the weakest. Removing j lowers the
 * total of i by at most the total of j, so an old estimate gives a floor for the new one.
 */
export class Race {
  #known = new Map<number, { value: number; floor: number }>()

  /** Leaves out players that cannot be the weakest, and stops as soon as one is found to cost nothing. */
  async totals(
    { estimator }: Selector,
    players: Subset,
    choices: Subset,
    run: Run,
  ): Promise<Map<number, Estimate>> {
    const last = (player: number) => this.#known.get(player) ?? { value: -Infinity, floor: -Infinity }
    const fresh = new Map<number, Estimate>()
    let waiting = choices.toSorted((a, b) => last(a).value - last(b).value || 0)
    let weakest = Infinity
    while (waiting.length > 0) {
      const unknown = waiting.filter((player) => !this.#known.has(player))
      const heat = unknown.length > 0 ? unknown : waiting.slice(0, runnersPerHeat)
      const removals = heat.map((player) => [player])
      for (const [place, total] of (await lossesWithout(estimator, players, removals, run)).entries()) {
        fresh.set(heat[place], total)
        this.#known.set(heat[place], { value: total.value, floor: total.low })
        weakest = Math.min(weakest, total.value)
      }
      waiting =
        weakest <= 0 ? [] : waiting.filter((player) => !fresh.has(player) && last(player).floor < weakest)
    }
    for (const known of this.#known.values()) known.floor -= Math.max(weakest, 0)
    return fresh
  }
}
