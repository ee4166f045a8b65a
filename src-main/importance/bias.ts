// From what an estimator achieves on these rows to an interval for the true index. The value itself is never moved.
import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { sum } from '../compute/statistics.ts'
import { valuesOf, type Estimator } from './estimator.ts'
import { estimateContrasts, termsOf, type Contrast } from './sobol.ts'

/** How far each end of an interval moves outwards. */
export interface Allowance {
  below: number
  above: number
}

const isInteraction = ({ minus }: Contrast) => minus.length > 1

export async function allowancesFor(
  estimator: Estimator,
  contrasts: readonly Contrast[],
  run: Run,
): Promise<Allowance[]> {
  const terms = termsOf(contrasts)
  const subsets = terms.map(({ subset }) => subset)
  const values = await valuesOf(estimator, subsets, run)
  const shortfalls = await estimator.shortfalls(subsets, run)
  const places = Map.groupBy(terms.keys(), (term) => terms[term].contrast)
  return contrasts.map((contrast, index) => {
    const own = places.get(index) ?? []
    const shift = sum(own.map((term) => terms[term].sign * shortfalls[term]))
    const [below, above] = [Math.max(-shift, 0), Math.max(shift, 0)]
    if (isInteraction(contrast))
      return { below: below + estimator.blindSpot / 2, above: above + estimator.blindSpot / 2 }
    // What a refit really loses on these rows stands, even if more rows would let other columns make up for it.
    return {
      below: estimator.folds ? 0 : below,
      above: above + estimator.blindSpot * Math.min(1 - values[own[0]], 1),
    }
  })
}

/** For a share of the variance, whose true value lies between 0 and 1 whatever the estimate. */
export const widenedShare = ({ value, low, high }: Estimate, { below, above }: Allowance): Estimate => ({
  value,
  low: low - below,
  high: Math.min(Math.max(high, 0) + above, Math.max(value, 1)),
})

export async function estimateIndices(
  estimator: Estimator,
  contrasts: readonly Contrast[],
  run: Run,
  stage?: string,
): Promise<Estimate[]> {
  const estimates = await estimateContrasts(estimator, contrasts, run, stage)
  const allowances = await allowancesFor(estimator, contrasts, run)
  return estimates.map((estimate, index) => {
    const { below, above } = allowances[index]
    if (!isInteraction(contrasts[index])) return widenedShare(estimate, allowances[index])
    return { value: estimate.value, low: estimate.low - below, high: estimate.high + above }
  })
}
