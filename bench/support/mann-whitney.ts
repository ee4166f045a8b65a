import { ranksOf } from '../../src-main/compute/correlation.ts'
import { sampleVariance, sum } from '../../src-main/compute/statistics.ts'

/** Twice the normal tail beyond z, by Simpson's rule, which keeps its digits far out in the tail. */
function twoTails(z: number): number {
  const [steps, step] = [2000, 0.005]
  let total = 0
  for (let i = 0; i <= steps; i++)
    total += (i === 0 || i === steps ? 1 : 2 + 2 * (i % 2)) * Math.exp(-((z + i * step) ** 2) / 2)
  return (2 * total * step) / 3 / Math.sqrt(2 * Math.PI)
}

/** The two-sided p-value in the normal approximation, corrected for ties and continuity, as SciPy's. */
export function mannWhitney(xs: number[], ys: number[]): number {
  const ranks = ranksOf([...xs, ...ys])
  const excess = sum(ranks.subarray(0, xs.length)) - (xs.length * (ranks.length - 1)) / 2
  const spread = Math.sqrt((xs.length * ys.length * sampleVariance(ranks)) / ranks.length)
  return twoTails(Math.max(0, Math.abs(excess) - 0.5) / spread)
}
