import { followUpOf } from './follow-up.ts'
import { perPredictedRow, ratioScore, type Outcomes, type RowScores } from './row-scores.ts'

/** A Fenwick tree of the weight at each rank of risk. */
class WeightByRank {
  #sums: Float64Array
  total = 0

  constructor(ranks: number) {
    this.#sums = new Float64Array(ranks + 1)
  }

  add(rank: number, weight: number): void {
    this.total += weight
    for (let at = rank + 1; at < this.#sums.length; at += at & -at) this.#sums[at] += weight
  }

  #below(rank: number): number {
    let total = 0
    for (let at = rank; at > 0; at -= at & -at) total += this.#sums[at]
    return total
  }

  /** Equal ranks count half. */
  under(rank: number): number {
    return (this.#below(rank) + this.#below(rank + 1)) / 2
  }
}

/**
 * Harrell's C: of the pairs in which one row is known to have had its event first, the share in which that row has the
 * higher risk. A row that is censored at the time of an event outlived it, and two events at one time are no pair.
 */
export function concordance(data: Outcomes, risks: Float64Array): RowScores {
  const { rows, target, weights } = data
  const { times, events } = followUpOf(target)
  const order = Int32Array.from(risks.keys()).filter((row) => !Number.isNaN(risks[row]))
  const ranks = new Int32Array(rows)
  order.sort((a, b) => risks[a] - risks[b])
  order.forEach((row, at) => (ranks[row] = risks[row] === risks[order[at - 1]] ? ranks[order[at - 1]] : at))

  const byTime = (a: number, b: number) => times[a] - times[b] || events[b] - events[a]
  const runs: number[][] = []
  order.sort(byTime).forEach((row, at) => {
    if (at > 0 && byTime(order[at - 1], row) === 0) runs[runs.length - 1].push(row)
    else runs.push([row])
  })

  const [agreeing, pairs] = [new Float64Array(rows), new Float64Array(rows)]
  const [earlierEvents, later] = [new WeightByRank(rows), new WeightByRank(rows)]
  for (const run of runs) {
    for (const row of run) {
      agreeing[row] = earlierEvents.total - earlierEvents.under(ranks[row])
      pairs[row] = earlierEvents.total
    }
    for (const row of run) earlierEvents.add(ranks[row], events[row] * (weights?.[row] ?? 1))
  }
  for (const run of runs.reverse()) {
    for (const row of run) {
      agreeing[row] += events[row] * later.under(ranks[row])
      pairs[row] += events[row] * later.total
    }
    for (const row of run) later.add(ranks[row], weights?.[row] ?? 1)
  }
  const ofPredicted = (byRow: Float64Array) => perPredictedRow(data, risks, (row) => byRow[row])
  const { value, byRow } = ratioScore(data, ofPredicted(agreeing), ofPredicted(pairs))
  // A row's influence on a mean over pairs is twice its part in that mean.
  return { value, byRow: byRow.map((part) => 2 * part - value) }
}
