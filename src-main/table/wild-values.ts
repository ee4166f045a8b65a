// One mistyped value of the target can hold nearly all of its variance, and then decides every fit and every choice.
import { sharedFloat64 } from '../compute/shared-arrays.ts'
import { mean, quantileOfSorted, range } from '../compute/statistics.ts'
import type { Target } from './dataset.ts'

const fewestRows = 30
/** A wild value is at least this many times as far from the median as the next one. */
const leastLeap = 4
/** In units of the tail's usual leap. A tail that falls as a power leaps so far in about one table of 500. */
const rarestLeap = 9

export interface WildValues {
  /** Their rows among the target's. */
  places: number[]
  /** The range of the other values. */
  min: number
  max: number
}

/**
 * The few values that lie far beyond where the tail of the others would put them. However long a tail is, the log of the
 * leap from its k-th farthest value to the next, times k, has the same mean for every k: Hill's estimate.
 */
export function wildValuesOf({ task, values, extras }: Target): WildValues | null {
  // A follow-up time counts by its rank, and a large count may have a large exposure.
  if (!['regression', 'count', 'amount'].includes(task) || extras || values.length < fewestRows) return null
  const median = quantileOfSorted(values.toSorted(), 0.5)
  const distanceOf = (value: number) => Math.abs(value - median)
  const distances = values.map(distanceOf).sort().reverse()
  const tailLength = Math.min(25, Math.max(10, Math.floor(values.length / 10)))
  const leapAt = (rank: number) => rank * Math.log(distances[rank - 1] / distances[rank])
  const isWild = (count: number) =>
    distances[count - 1] >= leastLeap * distances[count] &&
    leapAt(count) > rarestLeap * mean(range(tailLength).map((next) => leapAt(count + 1 + next))) &&
    new Set(distances.subarray(count)).size > 2
  const count = range(Math.max(3, Math.floor(values.length / 100)) + 1).findLast(isWild)
  if (!count) return null
  const others = values.filter((value) => distanceOf(value) <= distances[count]).sort()
  const places = range(values.length).filter((place) => distanceOf(values[place]) > distances[count])
  return { places, min: others[0], max: others[others.length - 1] }
}

/** The same target, with each wild value at the nearer end of the others. */
export function withWildLimited(target: Target): Target {
  if (target.parts) {
    const parts = target.parts.map(withWildLimited)
    return { ...target, parts, values: parts[0].values }
  }
  const wild = wildValuesOf(target)
  if (!wild) return target
  const values = sharedFloat64(target.values.length)
  values.set(target.values)
  for (const place of wild.places) values[place] = Math.min(Math.max(values[place], wild.min), wild.max)
  return { ...target, values }
}
