import type { FollowUp } from '../../../src-shared/scoring/follow-up.ts'
import { remembered } from '../../compute/remembered.ts'
import { highest } from '../../compute/statistics.ts'

/** Keeps every risk set above 0, however far a step of a search overshoots. */
const leastLogRisk = -600
/** For rows without any event. */
const leastHazard = 1e-7

/** The rows by time, and where in that order each run of equal times begins. The last entry is the end. */
const runsOf = remembered((times: Float64Array) => {
  const order = Int32Array.from(times.keys()).sort((a, b) => times[a] - times[b])
  const firsts = [...order.keys()].filter((at) => at === 0 || times[order[at]] !== times[order[at - 1]])
  return { order, firsts: Int32Array.from([...firsts, order.length]) }
})

export interface Baseline {
  /** The events that each row is expected to have in its follow-up. Less its own, that is the gradient in its score. */
  expected: Float64Array
  /** For a row with an event: the log of the summed risk of the rows that might have had it. */
  logRiskSets: Float64Array
  /** Added to a score, it gives the log of the cumulative hazard by the horizon. */
  level: number
}

/** The baseline hazard that suits these log hazard ratios best, by Cox's partial likelihood with Efron's ties. */
export function efronBaseline(
  { times, events }: FollowUp,
  weights: Float64Array,
  scores: ArrayLike<number>,
  horizon: number,
): Baseline {
  const { order, firsts } = runsOf(times)
  const top = highest(scores)
  const runs = firsts.length - 1
  const [risks, atRisk] = [new Float64Array(times.length), new Float64Array(runs)]
  for (let run = runs - 1, total = 0; run >= 0; run--) {
    for (let at = firsts[run]; at < firsts[run + 1]; at++) {
      const row = order[at]
      risks[row] = Math.exp(Math.max(scores[row] - top, leastLogRisk))
      total += weights[row] * risks[row]
    }
    atRisk[run] = total
  }

  const [expected, logRiskSets] = [new Float64Array(times.length), new Float64Array(times.length)]
  let [hazard, byHorizon] = [0, 0]
  for (let run = 0; run < runs; run++) {
    let tied = 0
    let tiedWeight = 0
    let tiedRisk = 0
    for (let at = firsts[run]; at < firsts[run + 1]; at++) {
      const row = order[at]
      tied += events[row]
      tiedWeight += events[row] * weights[row]
      tiedRisk += events[row] * weights[row] * risks[row]
    }
    let step = 0
    let stepOfTied = 0
    let logRiskSet = top
    for (let gone = 0; gone < tied; gone++) {
      const left = atRisk[run] - (gone / tied) * tiedRisk
      step += tiedWeight / tied / left
      stepOfTied += ((1 - gone / tied) * tiedWeight) / tied / left
      logRiskSet += Math.log(left) / tied
    }
    for (let at = firsts[run]; at < firsts[run + 1]; at++) {
      const row = order[at]
      expected[row] = risks[row] * (hazard + (events[row] ? stepOfTied : step))
      logRiskSets[row] = logRiskSet
    }
    // Where no event comes by the horizon the first stands in, or every prediction would be 0.
    if (times[order[firsts[run]]] <= horizon || hazard === 0) byHorizon = hazard + step
    hazard += step
  }
  return { expected, logRiskSets, level: Math.log(byHorizon || leastHazard) - top }
}
