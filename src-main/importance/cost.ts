import type { CostFacts } from '../../src-shared/importance-facts.ts'
import type { Estimator } from './estimator.ts'
import { planShapley, second } from './plan.ts'

export interface RankingOptions {
  /** Refit without each column in turn, however wide the table. */
  refitEach?: boolean
}

const narrowTable = 40
const mostWorkOnTotals = 30 * second
const fewestSingles = 20
const batchesOfTheRest = 5
/** Allowing for bias repeats the totals and the first-order indices on fewer rows. */
const withBias = 1.3

/** Throws `too-large` where the method asks for what cannot be done. */
export function planRanking(estimator: Estimator, { refitEach = false }: RankingOptions = {}): CostFacts {
  const { data, folds, method } = estimator
  const variables = data.variables.length
  const shapley = planShapley(estimator, variables)
  const affordable = Math.max(
    Math.floor(mostWorkOnTotals / (withBias * estimator.cost(variables))),
    fewestSingles,
  )
  const isBatched =
    !refitEach && folds && shapley.kind === 'off' && variables > Math.max(narrowTable, 3 * affordable)
  const singles = isBatched ? affordable : variables
  const batches = isBatched ? batchesOfTheRest : 0

  const large = singles + batches + 1
  const subsets = shapley.subsets || Math.min(large + variables + 1, 2 ** variables)
  const work = shapley.work + withBias * (large * estimator.cost(variables) + variables * estimator.cost(1))
  // A laptop is taken to have about four cores.
  const duration = work < 120 * second ? 'seconds' : work < 4 * 3600 * second ? 'minutes' : 'hours'
  const isShapleyWanted = method.shapley !== 'off'
  return {
    columns: variables,
    rows: data.rows,
    shapley: shapley.kind,
    subsets,
    duration,
    isShapleyWanted,
    singles,
    batches,
  }
}
