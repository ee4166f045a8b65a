import type { Estimate } from '../../src-shared/estimate.ts'
import { addScaled } from '../compute/matrices.ts'
import type { Run } from '../compute/run.ts'
import { without } from '../compute/without.ts'
import type { Subset } from '../learners/learner.ts'
import { baselineErrors, errorsOf, valuesOf, type Estimator } from './estimator.ts'
import { ratioInterval } from '../evaluation/intervals.ts'

/** Σ v(plus) − Σ v(minus) */
export interface Contrast {
  plus: Subset[]
  minus: Subset[]
}

export const valueOf = (subset: Subset): Contrast => ({ plus: [subset], minus: [] })

/** What is lost when `removed` leaves `variables`: for one variable, its Sobol total index. */
export const lossOf = (variables: Subset, removed: Subset): Contrast => ({
  plus: [variables],
  minus: [without(variables, removed)],
})

/** The Möbius transform of v at a pair. */
export const interactionOf = (first: number, second: number): Contrast => ({
  plus: [[first, second]],
  minus: [[first], [second]],
})

export const termsOf = (contrasts: readonly Contrast[]) =>
  contrasts.flatMap(({ plus, minus }, contrast) => [
    ...plus.map((subset) => ({ contrast, subset, sign: 1 })),
    ...minus.map((subset) => ({ contrast, subset, sign: -1 })),
  ])

/** Paired intervals for what this estimator achieves on a table of this size. */
export async function estimateContrasts(
  estimator: Estimator,
  contrasts: readonly Contrast[],
  run: Run,
  stage?: string,
): Promise<Estimate[]> {
  const baseline = await baselineErrors(estimator, run)
  const terms = termsOf(contrasts)
  const subsets = terms.map(({ subset }) => subset)
  const errors = await errorsOf(estimator, subsets, run, { stage })
  const sums = contrasts.map(() => new Float64Array(baseline.length))
  terms.forEach(({ contrast, sign }, term) => {
    const explained = baseline.map((error, block) => error - errors[term][block])
    addScaled(sums[contrast], explained, sign)
  })
  return sums.map((explained) => ratioInterval(explained, baseline, estimator.method.level, estimator))
}

/** v(variables), and what a refit would lose without each of them. */
export async function totalIndices(
  estimator: Estimator,
  variables: Subset,
  run: Run,
): Promise<{ explained: Estimate; totals: Estimate[] }> {
  const contrasts = [valueOf(variables), ...variables.map((variable) => lossOf(variables, [variable]))]
  const [explained, ...totals] = await estimateContrasts(estimator, contrasts, run, 'Sobol total indices')
  return { explained, totals }
}

export const lossesWithout = (
  estimator: Estimator,
  variables: Subset,
  removals: readonly Subset[],
  run: Run,
): Promise<Estimate[]> =>
  estimateContrasts(
    estimator,
    removals.map((removed) => lossOf(variables, removed)),
    run,
    'Sobol total indices',
  )

export const subsetValues = (estimator: Estimator, subsets: readonly Subset[], run: Run): Promise<number[]> =>
  valuesOf(estimator, subsets, run, { stage: 'Scoring sets of columns' })
