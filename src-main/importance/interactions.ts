import type { ColumnIndices, Interactions } from '../../src-shared/api/importance.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import type { Subset } from '../learners/learner.ts'
import { estimateIndices } from './bias.ts'
import type { Estimator } from './estimator.ts'
import { interactionOf } from './sobol.ts'
import { material } from './verdict.ts'

/** 120 pairs, and a map that can still be read. */
export const mostMappedVariables = 16

/** By total index as well as first-order, since a column that only interacts has none of the latter. */
export function strongestVariables(features: readonly Omit<ColumnIndices, 'sentence'>[]): number[] {
  const strength = features.map(({ total, firstOrder, shapley }) =>
    Math.max(total.value, firstOrder.value, shapley?.value ?? -Infinity),
  )
  return range(features.length)
    .sort((a, b) => strength[b] - strength[a])
    .slice(0, mostMappedVariables)
}

/** Every pair of `variables`. */
export async function measureInteractions(
  estimator: Estimator,
  variables: Subset,
  run: Run,
): Promise<Omit<Interactions, 'note'>> {
  const all = estimator.data.variables
  const ordered = variables.toSorted((a, b) => a - b)
  const pairs = ordered.flatMap((first, place) => ordered.slice(place + 1).map((second) => [first, second]))
  const contrasts = pairs.map(([first, second]) => interactionOf(first, second))
  const estimates = await estimateIndices(estimator, contrasts, run, 'Pairs of columns')
  return {
    columns: ordered.map((variable) => all[variable].name),
    pairs: pairs.map(([first, second], place) => {
      const interaction = estimates[place]
      const kind =
        interaction.low > material ? 'synergy' : interaction.high < -material ? 'redundancy' : 'unclear'
      return { first: all[first].name, second: all[second].name, interaction, kind }
    }),
  }
}
