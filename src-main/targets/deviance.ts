// Counts and amounts: a mean that is never negative, under a log link, scored by a deviance of Tweedie's family.
import { exposureOf, liftBands } from '../../src-shared/scoring/lorenz.ts'
import { dot } from '../compute/matrices.ts'
import { highest } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import type { EncodedTarget, TargetKind } from './target-kind.ts'

/** The variance rises with this power of the mean: Poisson, compound Poisson–gamma, and gamma. */
type Power = 1 | 1.5 | 2

/** An analyst's own model may predict 0 or less, and one such row must not make the deviance infinite. */
const leastMean = 1e-12

/** The gamma deviance is the steadier under a long tail, but has no room for a zero. A later one counts as `least`. */
export function amountConstants(values: Float64Array): { power: Power; least: number } {
  const least = values.reduce((a, b) => Math.min(a, b))
  return { power: least > 0 ? 2 : 1.5, least }
}

const powerOf = ({ constants }: EncodedTarget) => (constants?.power ?? 1) as Power

function deviance(power: Power, actual: number, mean: number): number {
  if (power === 1) return 2 * (mean - actual + (actual > 0 ? actual * Math.log(actual / mean) : 0))
  if (power === 2) return 2 * (actual / mean - 1 - Math.log(actual / mean))
  const root = Math.sqrt(mean)
  return (4 * (Math.sqrt(actual) - root) ** 2) / root
}

/** The rate that has the least deviance, for any power. Only counts have an exposure. */
function meanRate(target: EncodedTarget, rows: Iterable<number>, weightOf: (row: number) => number): number {
  let [total, mass] = [0, 0]
  for (const row of rows) {
    total += weightOf(row) * target.values[row]
    mass += weightOf(row) * exposureOf(target, row)
  }
  return Math.max(total / mass, leastMean)
}

const rowsAboveZero = ({ values }: EncodedTarget) =>
  values.reduce((count, value) => count + Number(value > 0), 0)

/**
 * A prediction is a rate: the mean at an exposure of 1. A far value in a column would send it up without end, so it
 * stops at `headroom` times the largest that training saw.
 */
const devianceKind = (headroom: number): TargetKind => ({
  outputs: () => 1,
  outcome: (target, row) => target.values[row] / exposureOf(target, row),
  isSquaredError: false,
  needsPlainMember: true,
  strata: () => null,
  cases: rowsAboveZero,
  evenness: (_, target) => Math.min(1, (4 * rowsAboveZero(target)) / target.values.length),
  guess: (target, rows, weightOf) => Float64Array.of(meanRate(target, rows, weightOf)),

  rowLoss(target, predictions, row) {
    const actual = target.values[row] || Number(target.constants?.least ?? 0)
    const mean = Math.max(predictions[row], leastMean) * exposureOf(target, row)
    return deviance(powerOf(target), actual, mean)
  },

  diagnose: (data, predictions) => ({
    roc: [],
    calibration: [],
    confusion: null,
    residuals: [],
    lift: liftBands(data, predictions),
  }),

  training(target, rows, weights) {
    const power = powerOf(target)
    const exposures = Float64Array.from(rows, (row) => exposureOf(target, row))
    const given = valuesAt(target.values, rows)
    const rate = Math.max(dot(weights, given) / dot(weights, exposures), leastMean)
    // An amount's unit must not change how much is regularised. A count has none.
    const unit = power === 1 ? 1 : rate
    const actuals = given.map((value) => value / unit)
    const anscombe = (value: number) => value ** (1 - power / 3)
    return {
      values: actuals.map((actual, place) => anscombe(actual) - anscombe((exposures[place] * rate) / unit)),
      weights,
      link: 'capped-log',
      cuts: [headroom * Math.max(rate, highest(given.map((value, place) => value / exposures[place])))],
      centre: Math.log(unit),
      scale: 1,
      start: [Math.log(rate / unit)],
      classCount: 0,
      isDispersed: true,
      tweedie: { power, actuals, offsets: exposures.map(Math.log) },
      loss(place, scores, gradient, curvature) {
        const actual = actuals[place]
        const mean = exposures[place] * Math.exp(scores[0])
        const factor = power === 1 ? 1 : power === 2 ? 1 / mean : 1 / Math.sqrt(mean)
        gradient[0] = factor * (mean - actual)
        curvature[0] = factor * ((2 - power) * mean + (power - 1) * actual)
        return deviance(power, actual, mean) / 2
      },
    }
  },
})

export const count = devianceKind(2)
/** The next amount may well be many times the largest so far. */
export const amount = devianceKind(50)
