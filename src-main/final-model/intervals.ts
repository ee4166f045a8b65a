// Conformal prediction intervals: quantiles of out-of-fold errors, each scaled by the usual error of like predictions.
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import { exposureOf } from '../../src-shared/scoring/lorenz.ts'
import { mean, range } from '../compute/statistics.ts'
import type { Truth } from '../evaluation/comparison.ts'
import { positionAmong } from '../learners/smooth/terms.ts'
import { withOwnPredictions } from '../targets/parts.ts'
import type { Part } from '../targets/target-kind.ts'

const fewestRowsPerBand = 60
const mostBands = 10

/** The ends for a row whose expected outcome is this. */
export type PredictionInterval = (expected: number) => [low: number, high: number]

interface Outcome {
  expected: number
  actual: number
}

const outcomesOf = (target: Part, predictions: Float64Array): Outcome[] =>
  range(predictions.length)
    .filter((row) => !Number.isNaN(predictions[row]))
    .map((row) => ({ expected: predictions[row] * exposureOf(target, row), actual: target.values[row] }))

/** A broken line through the bands' mean errors. Above the last band it goes on only if it rises. */
function usualError(bands: Outcome[][]): (expected: number) => number {
  const centres = bands.map((band) => mean(band.map(({ expected }) => expected)))
  const errors = bands.map((band) => mean(band.map(({ expected, actual }) => Math.abs(actual - expected))))
  const least = mean(errors) / 1000 || 1
  const last = bands.length - 1
  const rise = centres[last] > centres[0] ? (errors[last] - errors[0]) / (centres[last] - centres[0]) : 0
  return (expected) => {
    const position = positionAmong(centres, expected)
    const [below, above] = [errors[Math.floor(position)], errors[Math.ceil(position)]]
    const beyond = Math.max(0, rise) * Math.max(0, expected - centres[last])
    return Math.max(least, below + (position % 1) * (above - below) + beyond)
  }
}

/** A new value stays at or below this with a chance of `share`. Where there are too few for that, the largest. */
function conformalQuantile(values: number[], share: number): number {
  const rank = Math.min(values.length, Math.ceil((values.length + 1) * share))
  return Math.max(0, Float64Array.from(values).sort()[rank - 1] ?? 0)
}

function calibrate(outcomes: Outcome[], level: number): PredictionInterval {
  const sorted = outcomes.toSorted((a, b) => a.expected - b.expected)
  const count = Math.max(1, Math.min(mostBands, Math.floor(sorted.length / fewestRowsPerBand)))
  const edge = (band: number) => Math.round((band * sorted.length) / count)
  const bands = range(count).map((band) => sorted.slice(edge(band), edge(band + 1)))
  const errorAt = usualError(bands)
  const scaled = (some: Outcome[], sign = 1) =>
    some.map(({ expected, actual }) => (sign * (actual - expected)) / errorAt(expected))

  // Where zeros fill the lower tail, as of counts and claims, the interval starts at 0 and misses only above.
  const tail = (1 - level) / 2
  const floor = sorted.every(({ actual }) => actual >= 0) ? 0 : -Infinity
  const withZeros =
    1 + bands.findLastIndex((band) => mean(band.map(({ actual }) => Number(actual === floor))) > tail)
  const zerosUpTo = withZeros === count ? Infinity : (bands[withZeros - 1]?.at(-1)?.expected ?? -Infinity)
  const [nearZero, clear] = [true, false].map((isNear) =>
    sorted.filter(({ expected }) => expected <= zerosUpTo === isNear),
  )
  const aboveZero = conformalQuantile(scaled(nearZero), level)
  const [below, above] = [-1, 1].map((sign) => conformalQuantile(scaled(clear, sign), 1 - tail))
  return (expected) => {
    const error = errorAt(expected)
    const [low, high] =
      expected <= zerosUpTo
        ? [0, expected + aboveZero * error]
        : [expected - below * error, expected + above * error]
    return [Math.max(floor, low), Math.max(floor, high)]
  }
}

/** For each target that is a number, by its name. */
export const calibrateIntervals = (
  { truth, predictions }: { truth: Truth; predictions: Float64Array },
  level: number,
): Map<string, PredictionInterval> =>
  new Map(
    withOwnPredictions(truth.target, predictions)
      .filter(({ target }) => targetCatalog[target.task].predicts === 'number')
      .map((own) => [own.target.name, calibrate(outcomesOf(own.target, own.predictions), level)]),
  )

/** The share of the rows whose outcome lies in its interval, for each target that has intervals. */
export const coverageOf = (
  intervals: Map<string, PredictionInterval>,
  truth: Truth,
  predictions: Float64Array,
) =>
  withOwnPredictions(truth.target, predictions).flatMap((own) => {
    const interval = intervals.get(own.target.name)
    if (!interval) return []
    const isInside = outcomesOf(own.target, own.predictions).map(({ expected, actual }) => {
      const [low, high] = interval(expected)
      return Number(low <= actual && actual <= high)
    })
    return { target: own.target.name, share: mean(isInside) }
  })
