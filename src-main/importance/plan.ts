import type { ShapleyKind } from '../../src-shared/api/importance.ts'
import { badSetup, tooLarge } from '../../src-shared/errors.ts'
import { countOf, formatCount } from '../../src-shared/format.ts'
import { message, remedy } from '../../src-shared/message.ts'
import { describeAllSubsets } from '../../src-shared/present/importance.ts'
import type { Estimator } from './estimator.ts'

export interface ShapleyPlan {
  kind: ShapleyKind
  /** The most that it evaluates. */
  subsets: number
  /** In the units of `Estimator.cost`. */
  work: number
  /** How many orders of the variables are walked, each forwards and backwards. An exact plan with any is a sweep. */
  orders: number
}

// Work is counted from the table's shape and never timed, so every machine makes the same choice.
export const second = 1000
const comfortableWork = 40 * second
const tolerableWork = 600 * second
const mostExactWork = 24 * 3600 * second

const mostExactVariables = 20
const mostSweptVariables = 26
/** Up to this many subsets, sampling saves too little to be worth its error. */
const alwaysExactSubsets = 256
const mostAutoExactSubsets = 2 ** 14

const fewestOrders = 5
const fewestAutoOrders = 16
const mostAutoOrders = 64

const off: ShapleyPlan = { kind: 'off', subsets: 0, work: 0, orders: 0 }

/** Every order shares the empty set, the full set, and those one step from either. */
const sharedSubsets = (variables: number) => 2 * variables + 2
const subsetsPerOrder = (variables: number) => 2 * Math.max(variables - 3, 1)

/** Of one sampled subset of so many variables. */
export const costOfDraw = (estimator: Estimator, variables: number): number =>
  estimator.cost(variables / 2) / (estimator.byFold?.length ?? 1)

function sampledPlan(estimator: Estimator, variables: number, orders: number): ShapleyPlan {
  const subsets = Math.min(sharedSubsets(variables) + orders * subsetsPerOrder(variables), 2 ** variables)
  const shared = Math.min(sharedSubsets(variables), subsets)
  const work = shared * estimator.cost(variables / 2) + (subsets - shared) * costOfDraw(estimator, variables)
  return { kind: 'sampled', subsets, work, orders }
}

function exactPlan(estimator: Estimator, variables: number): ShapleyPlan {
  const subsets = 2 ** variables
  const { sweep } = estimator
  if (!sweep || subsets <= alwaysExactSubsets)
    return { kind: 'exact', subsets, work: subsets * estimator.cost(variables / 2), orders: 0 }
  const { work, orders } = sampledPlan(estimator, variables, sweep.orders)
  return { kind: 'exact', subsets, work: work + sweep.cost(variables), orders }
}

function ordersFor(estimator: Estimator, variables: number): number {
  const { budget } = estimator.method
  const subsets = budget ?? comfortableWork / estimator.cost(variables / 2)
  const orders = Math.floor((subsets - sharedSubsets(variables)) / subsetsPerOrder(variables))
  return budget === null ? Math.min(Math.max(orders, fewestAutoOrders), mostAutoOrders) : orders
}

function isWithinReach(estimator: Estimator, variables: number, { subsets, work }: ShapleyPlan): boolean {
  const most = estimator.sweep ? mostSweptVariables : mostExactVariables
  return variables <= most && work <= mostExactWork && subsets <= (estimator.method.budget ?? Infinity)
}

function isExactAffordable(estimator: Estimator, variables: number, exact: ShapleyPlan): boolean {
  if (!isWithinReach(estimator, variables, exact)) return false
  if (estimator.method.budget !== null) return true
  if (exact.subsets <= alwaysExactSubsets) return exact.work <= tolerableWork || variables <= 6
  if (exact.orders === 0) return exact.work <= comfortableWork && exact.subsets <= mostAutoExactSubsets
  const sampling = sampledPlan(estimator, variables, fewestAutoOrders).work
  return exact.work <= Math.max(comfortableWork, Math.min(sampling, tolerableWork))
}

/** How Shapley effects of this many of the estimator's variables are computed. Throws `too-large` if they cannot be. */
export function planShapley(estimator: Estimator, variables: number): ShapleyPlan {
  const { shapley, budget } = estimator.method
  if (shapley === 'off') return off
  const exact = exactPlan(estimator, variables)
  if (shapley === 'exact') {
    if (isWithinReach(estimator, variables, exact)) return exact
    const limit =
      budget !== null && exact.subsets > budget ? `over the budget of ${formatCount(budget)}` : 'too many'
    throw tooLarge(
      message`Exact Shapley effects on ${countOf(variables, 'column')} would evaluate ${describeAllSubsets(variables)} subsets, which is ${limit}: choose sampled effects[ (${remedy('set-shapley', { value: 'sampled' })})], which come with intervals, or use fewer columns.`,
    )
  }

  const mayTurnExact = shapley === 'auto' || variables < estimator.data.variables.length
  if (mayTurnExact && isExactAffordable(estimator, variables, exact)) return exact
  const orders = ordersFor(estimator, variables)
  const sampled = sampledPlan(estimator, variables, Math.max(orders, fewestOrders))
  if (budget === null) return shapley === 'sampled' || sampled.work <= tolerableWork ? sampled : off
  if (sampled.subsets <= budget) return sampled
  throw badSetup(
    `A budget of ${formatCount(budget)} subsets is too small for Shapley effects on ${countOf(variables, 'column')}: raise it to at least ${formatCount(sampled.subsets)}, or turn them off.`,
  )
}
