import type { Cost } from '../../src-shared/api/importance.ts'
import { countOf, formatCount } from '../../src-shared/format.ts'
import type { Estimator } from './estimator.ts'
import { describeAllSubsets, planShapley, second, type ShapleyPlan } from './plan.ts'

export interface RankingOptions {
  /** Refit without each column in turn, however wide the table. */
  refitEach?: boolean
}

export interface RankingPlan {
  shapley: ShapleyPlan
  /** How many variables are removed one at a time. The rest go in batches. */
  singles: number
  batches: number
  cost: Cost
}

const narrowTable = 40
const mostWorkOnTotals = 30 * second
const fewestSingles = 20
const batchesOfTheRest = 5
/** Allowing for bias repeats the totals and the first-order indices on fewer rows. */
const withBias = 1.3

function describeShapley({ method }: Estimator, variables: number, { kind, subsets }: ShapleyPlan): string {
  const all = `${describeAllSubsets(variables)} subsets of the ${countOf(variables, 'column')}`
  if (kind === 'exact') return `Shapley effects are exact, from all ${all}.`
  if (kind === 'sampled')
    return `Shapley effects are sampled, from up to ${formatCount(subsets)} of the ${all}; their intervals allow for that.`
  return method.shapley === 'off'
    ? 'Shapley effects are turned off.'
    : `Shapley effects are left out, since even sampling them on ${countOf(variables, 'column')} would be slow; ask for sampled effects (--shapley sampled) to have them anyway.`
}

/** Throws `too-large` where the method asks for what cannot be done. */
export function planRanking(estimator: Estimator, { refitEach = false }: RankingOptions = {}): RankingPlan {
  const { data, folds } = estimator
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
  const batching = isBatched
    ? ` The table is wide, so only the ${singles} columns that the learner uses most are removed one at a time; the other ${formatCount(variables - singles)} go in ${batches} batches, and a batch's loss bounds each of its columns' (--refit-each removes every column singly).`
    : ''
  const text = describeShapley(estimator, variables, shapley) + batching
  const cost = {
    columns: variables,
    rows: data.rows,
    shapley: shapley.kind,
    subsets,
    duration,
    text,
  } as const
  return { shapley, singles, batches, cost }
}
