// A finished path holds the analyst's own steps, and then suggestions that were all made under the present terms.
// So its recommendation depends on what was decided, and not on when.
import type { OwnChoices, Step } from '../../src-shared/api/selection.ts'
import { sameColumns, setsAlong } from '../../src-shared/choice.ts'
import { without } from '../compute/without.ts'
import { isAtEnd, lastSet, type Path, type Terms } from './path.ts'
import { leavesDearerCopy } from './ties.ts'

interface Moves {
  columns: string[]
  steps: Pick<Step, 'suggested' | 'removed' | 'returned' | 'reason'>[]
}

export function ownChoices({ columns, steps }: Moves, pinned: string[]): OwnChoices {
  const lastChoice = new Map<string, keyof OwnChoices | null>()
  for (const { removed, returned, reason } of steps.filter(({ suggested }) => !suggested)) {
    for (const name of removed) lastChoice.set(name, 'removed')
    // A column that came back for its pin is free again without it.
    for (const name of returned) lastChoice.set(name, reason.code === 'pinned' ? null : 'held')
  }
  const chosen = (choice: keyof OwnChoices) =>
    without(columns, pinned).filter((name) => lastChoice.get(name) === choice)
  return { removed: chosen('removed'), held: chosen('held') }
}

/** The columns that no suggestion may remove. */
export const staying = (path: Moves, pinned: string[]): string[] => [
  ...pinned,
  ...ownChoices(path, pinned).held,
]

/** The terms for the suggestions that follow `path`. */
export const termsAfter = <Given extends Terms>(path: Moves, terms: Given): Given => ({
  ...terms,
  pinned: staying(path, terms.pinned),
})

/** How many steps by hand open the path. */
export const leadingOwnSteps = ({ steps }: Moves): number =>
  [...steps, { suggested: true }].findIndex(({ suggested }) => suggested)

/** How many of the first steps a new run would take too. */
export function currentSteps(path: Path, terms: Terms): number {
  const { steps } = path
  const own = leadingOwnSteps(path)
  if (steps.slice(own).some(({ suggested }) => !suggested)) return own
  const sets = setsAlong(path)
  const now = termsAfter(path, terms)
  const outdated = steps.findIndex(
    ({ suggested, pinned, removed }, place) =>
      suggested &&
      (!sameColumns(staying(path, pinned), now.pinned) || leavesDearerCopy(now, removed, sets[place + 1])),
  )
  return outdated < 0 ? steps.length : outdated
}

/** Whether a new run would take these very steps, and find nothing more to remove. */
export function reachesEnd(path: Path, terms: Terms): boolean {
  const kept = lastSet(path)
  return (
    currentSteps(path, terms) === path.steps.length &&
    without(terms.pinned, kept).length === 0 &&
    isAtEnd(kept, staying(path, terms.pinned))
  )
}
