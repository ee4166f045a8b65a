import { meanScore, perPredictedRow, type Outcomes, type RowScores } from './row-scores.ts'

/** How long each row was followed, and whether that ended in the event (1) or was censored (0). */
export interface FollowUp {
  times: Float64Array
  events: Float64Array
}

export const followUpOf = ({ values, extras }: Outcomes['target']): FollowUp => ({
  times: values,
  events: extras?.event as Float64Array,
})

export const horizonOf = ({ constants }: Outcomes['target']): number => constants?.horizon as number

/** A survival model predicts the cumulative hazard by the horizon. This is the chance of the event by then. */
export const riskOf = (hazard: number): number => -Math.expm1(-hazard)

/** The weight of the rows that are followed until at least `time`, and of those that end then. */
export interface RiskSet {
  time: number
  atRisk: number
  events: number
  censored: number
}

/** One for each time at which any of `rows` ends, earliest first. */
export function riskSets(
  { times, events }: FollowUp,
  rows: Iterable<number>,
  weightOf: (row: number) => number,
): RiskSet[] {
  const sets: RiskSet[] = []
  let atRisk = 0
  for (const row of Int32Array.from(rows).sort((a, b) => times[b] - times[a])) {
    if (sets.at(-1)?.time !== times[row]) sets.push({ time: times[row], atRisk, events: 0, censored: 0 })
    const set = sets[sets.length - 1]
    set.atRisk = atRisk += weightOf(row)
    set[events[row] ? 'events' : 'censored'] += weightOf(row)
  }
  return sets.filter((set) => set.atRisk > 0).reverse()
}

/** The share that is free of the event after each time. */
export function kaplanMeier(sets: readonly RiskSet[]): { time: number; surviving: number }[] {
  let surviving = 1
  return sets.map(({ time, atRisk, events }) => ({ time, surviving: (surviving *= 1 - events / atRisk) }))
}

/**
 * Graf's Brier score: the squared error of the chance of the event by the horizon. A row that is censored earlier counts
 * for nothing, and the others for 1 over their chance of not being censored, by Kaplan–Meier.
 */
export function brierAtHorizon(data: Outcomes, hazards: Float64Array): RowScores {
  const { times, events } = followUpOf(data.target)
  const horizon = horizonOf(data.target)
  const predicted = Int32Array.from(hazards.keys()).filter((row) => !Number.isNaN(hazards[row]))
  const followedTo = new Map<number, number>()
  let followed = 1
  for (const set of riskSets({ times, events }, predicted, (row) => data.weights?.[row] ?? 1)) {
    if (set.time > horizon) break
    followedTo.set(set.time, followed)
    if (set.censored > 0 && set.time < horizon) followed *= 1 - set.censored / (set.atRisk - set.events)
  }
  const isKnown = followed > 1e-9
  const errors = perPredictedRow(data, hazards, (row) => {
    if (!isKnown) return NaN
    const risk = riskOf(hazards[row])
    if (events[row] && times[row] <= horizon) return (1 - risk) ** 2 / (followedTo.get(times[row]) ?? 1)
    return times[row] >= horizon ? risk ** 2 / followed : 0
  })
  return meanScore(data, errors)
}
