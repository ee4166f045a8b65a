import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { range, sum } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { marginOf, withMargin } from '../evaluation/intervals.ts'
import type { Estimator } from '../importance/estimator.ts'
import { planShapley } from '../importance/plan.ts'
import { drawnOrder } from '../importance/sampled-shapley.ts'
import { estimateContrasts } from '../importance/sobol.ts'
import type { Subset } from '../learners/learner.ts'
import type { SelectionProblem } from './problem.ts'

/** A table with more columns gets Shapley forecasts only for the last steps, where they are exact and cheap. */
const mostColumnsSampled = 16
const columnsAlwaysExact = 6
const mostExactSubsets = 256
/** In the units of `Estimator.cost`: what an analyst will wait for in one step. */
const mostExactWork = 4000

/** Which Shapley effects are worth computing at a step whose column is chosen in another way. */
export function shapleyForecastFor(
  { estimator, data, method }: SelectionProblem,
  left: number,
): 'all' | 'chosen' | 'none' {
  if (method.shapley !== 'auto') return method.shapley === 'off' ? 'none' : 'all'
  const { kind, work } = planShapley(estimator, left)
  const isNarrow = data.variables.length <= mostColumnsSampled
  const isCheap = work <= mostExactWork || 2 ** data.variables.length <= mostExactSubsets
  if (kind === 'exact' && (left <= columnsAlwaysExact || (isNarrow && isCheap))) return 'all'
  return isNarrow ? 'chosen' : 'none'
}

/**
 * One variable's Shapley effect from one coalition of each size. Coalitions come in complementary pairs, so each of the
 * other variables is in exactly half of them.
 */
export async function sampleShapleyOf(
  estimator: Estimator,
  variables: Subset,
  chosen: number,
  run: Run,
): Promise<Estimate> {
  const others = without(variables, [chosen])
  const coalitions = range(variables.length).map((size) => {
    const pair = Math.min(size, others.length - size)
    const order = drawnOrder(estimator, others, pair)
    return size === pair ? order.slice(0, size) : order.slice(pair)
  })
  const joined = coalitions.map((coalition) => [...coalition, chosen])
  const contrasts = coalitions.map((coalition, size) => ({ plus: [joined[size]], minus: [coalition] }))
  const [total, ...gains] = await estimateContrasts(
    estimator,
    [{ plus: joined, minus: coalitions }, ...contrasts],
    run,
    'Sampled Shapley effect',
  )
  // With one draw in each stratum, neighbouring strata stand in for repeats.
  const count = gains.length
  const jumps = sum(gains.slice(1).map(({ value }, size) => (value - gains[size].value) ** 2))
  const samplingMargin = marginOf(jumps / (2 * (count - 1) * count), count, estimator.method.level)
  return withMargin(total.value / count, Math.hypot((total.high - total.value) / count, samplingMargin))
}
