import { sum } from '../compute/statistics.ts'
import { costOfDraw, planShapley } from '../importance/plan.ts'
import { longestShortlist } from '../learners/sample.ts'
import { ladderStep, roundSize } from './screening.ts'
import { shapleyForecastFor } from './shapley-forecast.ts'
import { goesInRounds, ordersFromFit, type Search } from './suggest.ts'

/** The folds repeat the path's work on fewer rows, which comes to about twice as much again. */
const withFolds = 3
const usuallyUsed = 20

export interface StepWork {
  /** Before the step. */
  columns: number
  /** In the units of `Estimator.cost`. */
  work: number
}

/** About what each step costs from `left` columns to the end. Fits that serve several subsets make the real figures lower. */
export function workOfSteps(search: Search, left: number): StepWork[] {
  const { problem, ordering, race, forecasts } = search
  const { estimator, repeats } = problem
  // A fit's cost falls less than its columns do, since those that stay are the ones that keep it busy.
  const ofUsed = estimator.cost(Math.min(problem.data.variables.length, usuallyUsed))
  const busier = (columns: number) => (1 + ofUsed / estimator.cost(Math.min(columns, usuallyUsed))) / 2
  const steps: StepWork[] = []
  let hasEverySubset = false
  for (let columns = left; columns > 1;) {
    const [isRound, fromFit] = [goesInRounds(search, columns), ordersFromFit(search, columns)]
    const refitsEach = ordering === 'sobol' && !race && !fromFit && !isRound
    const ordered = fromFit ? 1 / repeats[0].folds.length : withFolds * (refitsEach ? columns : 1)
    const scored = repeats.length + (forecasts ? 2 : 0)
    let work = (ordered + scored) * estimator.cost(Math.min(columns, longestShortlist))
    if (!isRound && !hasEverySubset) {
      const shapley = ordering === 'shapley' ? 'all' : forecasts && shapleyForecastFor(problem, columns)
      if (shapley === 'chosen') work += 2 * columns * costOfDraw(estimator, columns)
      if (shapley === 'all') {
        const plan = planShapley(estimator, columns)
        work += (ordering === 'shapley' ? withFolds : 1) * plan.work
        hasEverySubset = plan.kind === 'exact' && plan.orders === 0
      }
    }
    steps.push({ columns, work: work * busier(columns) })
    columns -= !isRound ? 1 : fromFit ? ladderStep(columns) : roundSize(columns, columns)
  }
  return steps
}

export const workIn = (steps: StepWork[]): number => sum(steps.map(({ work }) => work))
