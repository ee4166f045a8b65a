import { isDeepStrictEqual } from 'node:util'
import type { Branch } from '../../src-shared/api/selection.ts'
import { sameColumns, setsAlong } from '../../src-shared/choice.ts'
import type { Departures } from '../../src-shared/selection-facts.ts'
import { without } from '../compute/without.ts'
import { ownChoices } from './own-steps.ts'

export const automatic: Departures = { removed: [], held: [], size: null }

export const isAutomatic = (departures: Departures): boolean => isDeepStrictEqual(departures, automatic)

/** What the analyst did to reach `kept` that Winnow would not have done, in a form that other rows can repeat. */
export function departuresOf(kept: string[], branch: Branch, columns: string[]): Departures {
  const { steps, position, pinned, recommendation } = branch
  const sets = setsAlong({ columns, steps })
  const reached = [position, ...sets.keys()].find((place) => sameColumns(sets[place], kept))
  if (reached === undefined) return { removed: without(columns, kept), held: [], size: kept.length }
  const isRecommended = !recommendation.provisional && sameColumns(kept, recommendation.kept)
  const own = ownChoices({ columns, steps: steps.slice(0, reached) }, pinned)
  return { ...own, size: isRecommended ? null : kept.length }
}
