import type { Explanation } from '../../src-shared/api/cxplain.ts'
import { range } from '../compute/statistics.ts'
import { summarise } from './attribution.ts'

const leadingWords = 100

/** Mean importance by name, once for each of several replicates: the members, or resamples of the rows. */
export class GlobalTally {
  #totals = new Map<string, Float64Array>()
  #weights: Float64Array

  constructor(replicates: number) {
    this.#weights = new Float64Array(replicates)
  }

  /** One row. A word that occurs twice in it counts twice. */
  add(names: readonly string[], shares: readonly ArrayLike<number>[], weights: ArrayLike<number>): void {
    for (let i = 0; i < shares.length; i++) this.#weights[i] += weights[i]
    names.forEach((name, feature) => {
      let totals = this.#totals.get(name)
      if (!totals) this.#totals.set(name, (totals = new Float64Array(shares.length)))
      for (let i = 0; i < shares.length; i++) totals[i] += weights[i] * shares[i][feature]
    })
  }

  /** With `firstIsWhole`, the first replicate is the estimate itself and not one more resample. */
  ranking(level: number, firstIsWhole = false): Explanation['global'] {
    const totals = [...this.#totals.values()]
    const means = range(this.#weights.length)
      .filter((i) => this.#weights[i] > 0)
      .map((i) => totals.map((total) => total[i] / this.#weights[i]))
    const { value, low, high } = summarise(means, level)
    return [...this.#totals.keys()].map((name, place) => ({
      name,
      importance: { value: (firstIsWhole ? means[0] : value)[place], low: low[place], high: high[place] },
    }))
  }
}

export const leading = (words: Explanation['global']): Explanation['global'] =>
  words.toSorted((a, b) => b.importance.value - a.importance.value).slice(0, leadingWords)
