import { planShapley } from '../importance/plan.ts'
import { needsScreening } from './screening.ts'
import { shapleyForecastFor } from './shapley-forecast.ts'
import { ordersFromFit, type Search } from './suggest.ts'

/** The folds repeat the path's work on fewer rows, which comes to about twice as much again. */
const withFolds = 3

/**
 * About the most that the indices cost from `left` columns to the end of the path, in the units of `Estimator.cost`.
 * Screening is small beside them, and fits that serve several subsets make the real figure lower.
 */
export function workOfPath(search: Search, left: number): number {
  const { problem, ordering, screen, race } = search
  const { estimator, data } = problem
  let work = 0
  let hasEverySubset = false
  for (let columns = left; columns > 1 && !hasEverySubset; columns--) {
    if (screen && needsScreening(data.variables.length, columns)) continue
    const totals = ordering === 'sobol' && !race && !ordersFromFit(search, columns) ? columns : 1
    work += (withFolds * totals + 2 * problem.repeats.length) * estimator.cost(columns)
    const shapley = ordering === 'shapley' ? 'all' : shapleyForecastFor(problem, columns)
    if (shapley === 'chosen') work += 2 * columns * estimator.cost(columns / 2)
    if (shapley === 'all') {
      const plan = planShapley(estimator, columns)
      work += (ordering === 'shapley' ? withFolds : 1) * plan.work
      hasEverySubset = plan.kind === 'exact'
    }
  }
  return work
}
