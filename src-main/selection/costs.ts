import type { Setup } from '../../src-shared/setup.ts'
import { sum } from '../compute/statistics.ts'
import type { Aliases } from './problem.ts'

/** The cost of each variable: that of its columns together, or the one given to its group. */
export function costsOf(variables: readonly Aliases[], costs: Setup['costs']): Map<string, number> {
  const given = new Map(costs.map(({ column, cost }) => [column, cost]))
  const costOf = ({ name, aliases }: Aliases) =>
    given.get(name) ?? sum(aliases.map((alias) => given.get(alias) ?? 0))
  return new Map(variables.map((variable) => [variable.name, costOf(variable)]))
}

/** Rounded, so that 0.1 + 0.2 and 0.3 are one budget. */
export const totalCost = (costs: Map<string, number>, kept: readonly string[]): number =>
  Number(sum(kept.map((name) => costs.get(name) ?? 0)).toPrecision(12))

/** Cheapest first, each better than all that cost no more. */
export function frontier<Item>(
  items: Item[],
  cost: (item: Item) => number,
  merit: (item: Item) => number,
): Item[] {
  const improving: Item[] = []
  for (const item of items.toSorted((a, b) => cost(a) - cost(b) || merit(b) - merit(a))) {
    if (improving.length === 0 || merit(item) > merit(improving[improving.length - 1])) improving.push(item)
  }
  return improving
}
