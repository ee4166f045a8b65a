import type { ShapleyKind } from '../../src-shared/api/importance.ts'
import { WinnowError } from '../../src-shared/errors.ts'
import { countOf, formatCount } from '../../src-shared/format.ts'
import type { Estimator } from './estimator.ts'

export interface ShapleyPlan {
  kind: ShapleyKind
  /** The most that it evaluates. */
  subsets: number
  /** In the units of `Estimator.cost`. */
  work: number
  /** Of a sampled plan: how many orders of the players are walked, each forwards and backwards. */
  orders: number
}

// Work is counted from the table's shape and never timed, so every machine makes the same choice.
export const second = 1000
const comfortableWork = 40 * second
const tolerableWork = 600 * second
const mostExactWork = 24 * 3600 * second

const mostExactPlayers = 20
const mostSweptPlayers = 26
/** Up to this many subsets, sampling saves too little to be worth its error. */
const alwaysExactSubsets = 256
const mostAutoExactSubsets = 2 ** 14
const sweepCostPerSubset = 1e-4

const fewestOrders = 5
const fewestAutoOrders = 16
export const mostAutoOrders = 64

const off: ShapleyPlan = { kind: 'off', subsets: 0, work: 0, orders: 0 }

export const isSwept = (estimator: Estimator, players: number): boolean =>
  estimator.sweepShapley !== undefined && 2 ** players > alwaysExactSubsets

function exactPlan(estimator: Estimator, players: number): ShapleyPlan {
  const subsets = 2 ** players
  const each = isSwept(estimator, players) ? sweepCostPerSubset : estimator.cost(players / 2)
  return { kind: 'exact', subsets, work: subsets * each, orders: 0 }
}

/** Every order shares the empty set, the full set, and those one step from either. */
const sharedSubsets = (players: number) => 2 * players + 2
const subsetsPerOrder = (players: number) => 2 * Math.max(players - 3, 1)

function sampledPlan(estimator: Estimator, players: number, orders: number): ShapleyPlan {
  const subsets = Math.min(sharedSubsets(players) + orders * subsetsPerOrder(players), 2 ** players)
  return { kind: 'sampled', subsets, work: subsets * estimator.cost(players / 2), orders }
}

function ordersFor(estimator: Estimator, players: number): number {
  const { budget } = estimator.method
  const subsets = budget ?? comfortableWork / estimator.cost(players / 2)
  const orders = Math.floor((subsets - sharedSubsets(players)) / subsetsPerOrder(players))
  return budget === null ? Math.min(Math.max(orders, fewestAutoOrders), mostAutoOrders) : orders
}

function isWithinReach(estimator: Estimator, players: number, { subsets, work }: ShapleyPlan): boolean {
  const most = estimator.sweepShapley ? mostSweptPlayers : mostExactPlayers
  return players <= most && work <= mostExactWork && subsets <= (estimator.method.budget ?? Infinity)
}

function isExactAffordable(estimator: Estimator, players: number, exact: ShapleyPlan): boolean {
  if (!isWithinReach(estimator, players, exact)) return false
  if (estimator.method.budget !== null) return true
  if (exact.subsets <= alwaysExactSubsets) return exact.work <= tolerableWork || players <= 6
  return (
    exact.work <= comfortableWork && (isSwept(estimator, players) || exact.subsets <= mostAutoExactSubsets)
  )
}

/** Spelled out while it can be read, and as a power beyond. */
export const describeAllSubsets = (players: number): string =>
  players <= 40 ? formatCount(2 ** players) : `2^${players}`

/** How Shapley effects of this many of the estimator's players are computed. Throws `too-large` if they cannot be. */
export function planShapley(estimator: Estimator, players: number): ShapleyPlan {
  const { shapley, budget } = estimator.method
  if (shapley === 'off') return off
  const exact = exactPlan(estimator, players)
  if (shapley === 'exact') {
    if (isWithinReach(estimator, players, exact)) return exact
    const limit =
      budget !== null && exact.subsets > budget ? `over the budget of ${formatCount(budget)}` : 'too many'
    throw new WinnowError(
      'too-large',
      `Exact Shapley effects on ${countOf(players, 'column')} would evaluate ${describeAllSubsets(players)} subsets, which is ${limit}: choose sampled effects (--shapley sampled), which come with intervals, or use fewer columns.`,
    )
  }

  const mayTurnExact = shapley === 'auto' || players < estimator.data.players.length
  if (mayTurnExact && isExactAffordable(estimator, players, exact)) return exact
  const orders = ordersFor(estimator, players)
  const sampled = sampledPlan(estimator, players, Math.max(orders, fewestOrders))
  if (budget === null) return shapley === 'sampled' || sampled.work <= tolerableWork ? sampled : off
  if (sampled.subsets <= budget) return sampled
  throw new WinnowError(
    'bad-setup',
    `A budget of ${formatCount(budget)} subsets is too small for Shapley effects on ${countOf(players, 'column')}: raise it to at least ${formatCount(sampled.subsets)}, or turn them off.`,
  )
}
