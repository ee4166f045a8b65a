import { planShapley } from '../importance/plan.ts'
import { needsScreening } from './screening.ts'
import { shapleyForecastFor } from './shapley-forecast.ts'
import type { Search } from './suggest.ts'

/**
 * About the most that the indices cost from `left` columns to the end of the path, in the units of `Estimator.cost`.
 * Screening is small beside them, and fits that serve several subsets make the real figure lower.
 */
export function workOfPath({ problem, ordering, screen, race }: Search, left: number): number {
  const { estimator, data } = problem
  let work = 0
  let hasEverySubset = false
  for (let columns = left; columns > 1 && !hasEverySubset; columns--) {
    if (screen && needsScreening(data.variables.length, columns)) continue
    const totals = ordering === 'sobol' && !race ? columns : 2
    work += totals * estimator.cost(columns)
    const shapley = ordering === 'shapley' ? 'all' : shapleyForecastFor(problem, columns)
    if (shapley === 'chosen') work += 2 * columns * estimator.cost(columns / 2)
    if (shapley === 'all') {
      const plan = planShapley(estimator, columns)
      work += plan.work
      hasEverySubset = plan.kind === 'exact'
    }
  }
  return work
}
