import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { lossesWithout } from '../importance/sobol.ts'
import type { Subset } from '../learners/learner.ts'
import type { SelectionProblem } from './problem.ts'

/** Fixed, so that the result does not depend on the number of threads. */
const runnersPerHeat = 2

/**
 * Total indices along one path, estimated again only for the variables that may be the weakest. Removing j lowers the
 * total of i by at most the total of j, so an old estimate gives a floor for the new one.
 */
export class Race {
  #known = new Map<number, { value: number; floor: number }>()

  /** Leaves out variables that cannot be the weakest, and stops as soon as one is found to cost nothing. */
  async totals(
    { estimator }: SelectionProblem,
    variables: Subset,
    choices: Subset,
    run: Run,
  ): Promise<Map<number, Estimate>> {
    const last = (variable: number) => this.#known.get(variable) ?? { value: -Infinity, floor: -Infinity }
    const fresh = new Map<number, Estimate>()
    let waiting = choices.toSorted((a, b) => last(a).value - last(b).value || 0)
    let weakest = Infinity
    while (waiting.length > 0) {
      const unknown = waiting.filter((variable) => !this.#known.has(variable))
      const heat = unknown.length > 0 ? unknown : waiting.slice(0, runnersPerHeat)
      const removals = heat.map((variable) => [variable])
      for (const [place, total] of (await lossesWithout(estimator, variables, removals, run)).entries()) {
        fresh.set(heat[place], total)
        this.#known.set(heat[place], { value: total.value, floor: total.low })
        weakest = Math.min(weakest, total.value)
      }
      waiting =
        weakest <= 0
          ? []
          : waiting.filter((variable) => !fresh.has(variable) && last(variable).floor < weakest)
    }
    for (const known of this.#known.values()) known.floor -= Math.max(weakest, 0)
    return fresh
  }
}
