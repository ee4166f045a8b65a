// Which columns a selection keeps, as the window and the report both tell it.
import type { Branch, Selection, Step } from './api/selection.ts'

export const sameColumns = (a: string[], b: string[]): boolean =>
  a.length === b.length && new Set(a).isSupersetOf(new Set(b))

/** The columns before the first step, and after each, in the order of `columns`. */
export function setsAlong({
  columns,
  steps,
}: {
  columns: string[]
  steps: Pick<Step, 'removed' | 'returned'>[]
}) {
  const sets = [columns]
  for (const { removed, returned } of steps) {
    const [before, gone] = [sets[sets.length - 1], new Set(removed)]
    const held = returned.length > 0 && new Set([...before, ...returned])
    sets.push((held ? columns.filter((name) => held.has(name)) : before).filter((name) => !gone.has(name)))
  }
  return sets
}

export const activeBranch = <One extends { id: number }>(from: { branches: One[]; activeBranch: number }) =>
  from.branches.find(({ id }) => id === from.activeBranch) as One

/** It can be read and exported, but takes no more steps. */
export const isClosed = ({ stale, earlier }: Selection): boolean => stale || earlier

/** The branch on which the sealed test was opened, or else the one being worked on. */
export const reportedBranch = ({ branches, holdout, activeBranch }: Selection): Branch =>
  branches.find(({ id }) => id === (holdout?.branch ?? activeBranch)) as Branch

/** The finished choice, or else the columns that stand. */
export const keptColumns = (selection: Selection): string[] =>
  selection.holdout?.kept ?? reportedBranch(selection).kept

/** Each substitute's loss is against the set that stood when it was found. */
export const hasOutdatedSubstitutes = (selection: Selection): boolean =>
  selection.substitutes !== null &&
  !sameColumns(
    selection.substitutes.map(({ column }) => column),
    keptColumns(selection),
  )
