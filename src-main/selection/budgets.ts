import type { Run } from '../compute/run.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { namesOf, variablesNamed } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { subsetValues } from '../importance/sobol.ts'
import type { Subset } from '../learners/learner.ts'
import { frontier, totalCost } from './costs.ts'
import type { SelectionProblem } from './problem.ts'

const mostPaidEnumerated = 8

export interface BudgetProblem {
  costs: Map<string, number>
  pinned: string[]
  /** The columns to choose from. */
  pool: string[]
}

/**
 * The sets that no cheaper one beats, on the variance scale. With few paid columns every combination is tried. With
 * more, the search goes backwards by least loss for its cost, and forwards by most gain for its cost.
 */
export async function bestSetsByCost(
  { data, estimator }: SelectionProblem,
  { costs, pinned, pool }: BudgetProblem,
  run: Run,
): Promise<string[][]> {
  const names = namesOf(data)
  const costOf = (variable: number) => costs.get(names[variable]) ?? 0
  const variables = inNameOrder(data, variablesNamed(data, [...pool, ...pinned]))
  const paid = variables.filter((variable) => costOf(variable) > 0 && !pinned.includes(names[variable]))
  const given = without(variables, paid)
  const tried: { kept: string[]; value: number }[] = []
  async function evaluate(subsets: Subset[]): Promise<number[]> {
    const values = await subsetValues(estimator, subsets, run)
    subsets.forEach((subset, place) => {
      const kept = subset.toSorted((a, b) => a - b).map((variable) => names[variable])
      if (kept.length > 0) tried.push({ kept, value: values[place] })
    })
    return values
  }

  async function greedy(
    start: number[],
    change: (set: number[], variable: number) => number[],
  ): Promise<void> {
    let set = start
    let [value] = await evaluate([set])
    for (const open = [...paid]; open.length > 0;) {
      const values = await evaluate(open.map((variable) => change(set, variable)))
      const place = indexOfLargest(values.map((next, index) => (next - value) / costOf(open[index])))
      set = change(set, open.splice(place, 1)[0])
      value = values[place]
    }
  }

  if (paid.length <= mostPaidEnumerated) {
    await evaluate(
      range(2 ** paid.length).map((mask) => [...given, ...paid.filter((_, bit) => mask & (1 << bit))]),
    )
  } else {
    await greedy(variables, (set, variable) => without(set, [variable]))
    await greedy(given, (set, variable) => [...set, variable])
  }
  return frontier(
    tried,
    ({ kept }) => totalCost(costs, kept),
    ({ value }) => value,
  ).map(({ kept }) => kept)
}
