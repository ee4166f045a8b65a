// Which columns a selection keeps, as the window and the report both tell it.
import type { Branch, Selection } from './api/selection.ts'

export const sameColumns = (a: string[], b: string[]): boolean =>
  a.length === b.length && new Set(a).isSupersetOf(new Set(b))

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
