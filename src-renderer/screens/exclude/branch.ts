import type { Branch, Ordering, Selection } from '../../../src-shared/api/selection.ts'

export const activeBranch = ({ branches, activeBranch: active }: Selection): Branch =>
  branches.find(({ id }) => id === active) ?? branches[0]

export const orderingLabels: Record<Ordering, string> = {
  sobol: 'Loss if removed (Sobol)',
  shapley: 'Fair share (Shapley)',
  cxplain: 'Row explanations (CXPlain)',
}

export const sameColumns = (a: string[], b: string[]): boolean =>
  a.length === b.length && new Set(a).isSupersetOf(new Set(b))

/** The finished choice, or else the columns that stand. */
export const chosenColumns = (selection: Selection): string[] =>
  (selection.holdout ?? activeBranch(selection)).kept

/** Each substitute's loss is against the set that stood when it was found. */
export const hasOutdatedSubstitutes = (selection: Selection): boolean =>
  selection.substitutes !== null &&
  !sameColumns(
    selection.substitutes.map(({ column }) => column),
    chosenColumns(selection),
  )
