// The loss that scores a survival model. Censoring may depend on the columns, which would bias a Brier score.
import { riskSets, type FollowUp } from '../../../src-shared/scoring/follow-up.ts'
import { remembered } from '../../compute/remembered.ts'
import { range, sum } from '../../compute/statistics.ts'

/** With fewer, the baseline cannot follow a table with strong effects. Each more makes every share a little smaller. */
const mostPeriods = 8

/**
 * The follow-up, cut into periods with equally many events. Time is measured in the rows' own Nelson–Aalen hazard, so
 * that only the order of the times matters, as in Cox's model.
 */
const periodsOf = remembered((followUp: FollowUp) => {
  const sets = riskSets(followUp, followUp.times.keys(), () => 1).filter(({ events }) => events > 0)
  const total = sum(followUp.events)
  const lengths = [0]
  const steps = [{ time: -Infinity, period: 0, spent: 0 }]
  let seen = 0
  for (const { time, events, atRisk } of sets) {
    if (seen >= (lengths.length * total) / mostPeriods) lengths.push(0)
    const period = lengths.length - 1
    steps.push({ time, period, spent: (lengths[period] += events / atRisk) })
    seen += events
  }
  function stepAt(time: number) {
    let [low, high] = [0, steps.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if (steps[middle].time <= time) low = middle
      else high = middle - 1
    }
    return steps[low]
  }
  /** For any rows: the period in which each ends, and the time that it spent in that one. */
  const endsOf = remembered(({ times }: FollowUp) => Array.from(times, stepAt))
  return { lengths, endsOf }
})

/** Each takes a row of any follow-up, and the hazard that is predicted for it. */
export interface PiecewiseHazard {
  /** The events that it is expected to have. */
  expected(followUp: FollowUp, row: number, hazard: number): number
  /** The Poisson deviance of its events, summed over the periods that it entered. */
  deviance(followUp: FollowUp, row: number, hazard: number): number
}

/**
 * A baseline that is constant within each period, fitted to the rows that have one of `hazards`. As in the partial
 * likelihood, only the ratios of the hazards then count.
 */
export function piecewiseHazard(
  fitted: FollowUp,
  weights: Float64Array | null,
  hazards: Float64Array,
): PiecewiseHazard {
  const { lengths, endsOf } = periodsOf(fitted)
  const [counts, ending, exposures] = range(3).map(() => new Float64Array(lengths.length))
  endsOf(fitted).forEach(({ period, spent }, row) => {
    if (Number.isNaN(hazards[row])) return
    const weight = weights?.[row] ?? 1
    counts[period] += weight * fitted.events[row]
    ending[period] += weight * hazards[row]
    exposures[period] += weight * hazards[row] * spent
  })
  for (let period = lengths.length - 1, passing = 0; period >= 0; passing += ending[period--])
    exposures[period] += passing * lengths[period]
  const rates = counts.map((count, period) => count && count / exposures[period])
  const before = [0]
  rates.forEach((rate, period) => before.push(before[period] + rate * lengths[period]))

  return {
    expected(followUp, row, hazard) {
      const { period, spent } = endsOf(followUp)[row]
      return hazard * (before[period] + rates[period] * spent)
    },
    deviance(followUp, row, hazard) {
      const { period, spent } = endsOf(followUp)[row]
      const inLast = rates[period] * spent
      const surprise = followUp.events[row] && -1 - Math.log(hazard * (inLast || 1) || Number.MIN_VALUE)
      return 2 * (hazard * (before[period] + inLast) + surprise)
    },
  }
}
