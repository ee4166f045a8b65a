import studentQuantile from '@stdlib/stats-base-dists-t-quantile'
import type { Estimate } from '../../src-shared/estimate.ts'
import { range, sum } from '../compute/statistics.ts'
import type { Dataset } from '../table/dataset.ts'
import { makeBlocks, sumByBlock, type Blocks } from './blocks.ts'

/**
 * Out-of-fold errors are not independent, because each fold's test rows train the other folds' models. This is the
 * factor on their variance: 1 + test rows / training rows at five folds, checked by bench/coverage.ts.
 */
export const refittingInflation = 1.25

/** Half the width of a two-sided Student interval. */
export const marginOf = (variance: number, samples: number, level: number): number =>
  studentQuantile((1 + level) / 2, samples - 1) * Math.sqrt(variance)

export const withMargin = (value: number, margin: number): Estimate => ({
  value,
  low: value - margin,
  high: value + margin,
})

/**
 * One estimate from several on disjoint rows: their mean by rows, whose margins add as squares. Where they disagree,
 * the interval is stretched to meet each of theirs, so that what one part has shown is not averaged away.
 */
export function poolEstimates(parts: { estimate: Estimate; rows: number }[]): Estimate {
  const total = sum(parts.map(({ rows }) => rows))
  const shares = (of: (estimate: Estimate) => number) =>
    parts.map(({ estimate, rows }) => (of(estimate) * rows) / total)
  const value = sum(shares((one) => one.value))
  const low = value - Math.hypot(...shares((one) => one.value - one.low))
  const high = value + Math.hypot(...shares((one) => one.high - one.value))
  return {
    value,
    low: Math.min(low, ...parts.map(({ estimate }) => estimate.high)),
    high: Math.max(high, ...parts.map(({ estimate }) => estimate.low)),
  }
}

/** What the spread between blocks must be read with. */
export interface Sampling extends Pick<Blocks, 'weightShares'> {
  /** The factor by which dependence between rows' errors raises the variance of their sum. */
  inflation: number
}

/**
 * A heavy block pulls the ratio towards its own and so hides its error, which is scaled back up. The degrees of freedom
 * are Satterthwaite's. With equal weights this is the usual margin.
 */
function weightedMargin(variances: Float64Array, shares: Float64Array, level: number): number {
  const concentration = sum(shares.map((share) => share ** 2))
  const shown = shares.map((share) => Math.max(1 - 2 * share + concentration, Number.EPSILON))
  const blocks = concentration ** 2 / sum(shares.map((share) => share ** 4))
  return marginOf(
    sum(variances.map((variance, block) => variance / shown[block])),
    Math.max(2, blocks),
    level,
  )
}

/** Σ above / Σ below over independent blocks, by the delta method. */
export function ratioInterval(
  above: Float64Array,
  below: Float64Array,
  level: number,
  { inflation, weightShares }: Sampling,
): Estimate {
  const blocks = above.length
  const scale = sum(below)
  const value = sum(above) / scale
  const squares = above.map((part, block) => (part - value * below[block]) ** 2)
  return withMargin(
    value,
    weightShares
      ? weightedMargin(
          squares.map((square) => (inflation * square) / scale ** 2),
          weightShares,
          level,
        )
      : marginOf((inflation * sum(squares) * blocks) / (blocks - 1) / scale ** 2, blocks, level),
  )
}

export interface PairedOptions {
  /** The figures are out of fold, not from one model on rows that it never saw. */
  refitted?: boolean
  /** Gives the differences as a share of these per-row errors, and not as a mean. */
  relativeTo?: Float64Array
}

/** The weighted mean of per-row differences, allowing for groups and serial dependence. NaN rows are left out. */
export function pairedInterval(
  data: Pick<Dataset, 'rows' | 'groups' | 'times' | 'weights'>,
  differences: Float64Array,
  level: number,
  { refitted = false, relativeTo }: PairedOptions = {},
): Estimate {
  const scored = range(data.rows).filter((row) => !Number.isNaN(differences[row]))
  const blocks = makeBlocks(data, scored)
  return ratioInterval(
    sumByBlock(blocks, differences, data.weights),
    sumByBlock(blocks, relativeTo ?? new Float64Array(data.rows).fill(1), data.weights),
    level,
    { ...blocks, inflation: refitted ? refittingInflation : 1 },
  )
}
