import type { Branch, Selection } from '../../../src-shared/api/selection.ts'

export const activeBranch = ({ branches, activeBranch: active }: Selection): Branch =>
  branches.find(({ id }) => id === active) ?? branches[0]

/** It can be read and exported, but takes no more steps. */
export const isClosed = ({ stale, earlier }: Selection): boolean => stale || earlier
