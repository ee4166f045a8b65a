import { isDeepStrictEqual } from 'node:util'
import type { Branch } from '../../src-shared/api/selection.ts'
import { sameColumns, setsAlong } from '../../src-shared/choice.ts'
import type { Departures } from '../../src-shared/selection-facts.ts'
import { without } from '../compute/without.ts'

export const automatic: Departures = { removed: [], held: [], size: null }

export const isAutomatic = (departures: Departures): boolean => isDeepStrictEqual(departures, automatic)

/** What the analyst did to reach `kept` that Winnow would not have done, in a form that other rows can repeat. */
export function departuresOf(
  kept: string[],
  branch: Branch,
  columns: string[],
  pinned: string[],
): Departures {
  const { steps, position, recommendation } = branch
  const dropped = without(columns, kept)
  const sets = setsAlong({ columns, steps })
  const reached = [position, ...sets.keys()].find((place) => sameColumns(sets[place], kept))
  if (reached === undefined) return { removed: dropped, held: [], size: kept.length }
  const byHand = steps.slice(0, reached).filter(({ suggested }) => !suggested)
  const isRecommended = !recommendation.provisional && sameColumns(kept, recommendation.kept)
  return {
    removed: dropped.filter((name) => byHand.some(({ removed }) => removed.includes(name))),
    held: without(kept, pinned).filter((name) => byHand.some(({ returned }) => returned.includes(name))),
    size: isRecommended ? null : kept.length,
  }
}
