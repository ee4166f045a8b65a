// Where Undo and Redo lead. Each takes the pin that was changed at this position, or else moves along the path.
import { setsAlong } from '../../../src-shared/choice.ts'
import { without } from '../../compute/without.ts'
import { pathOf, type BranchRecord, type SelectionRecord } from './record.ts'

export interface Jump {
  position: number
  pin?: { column: string; pinned: boolean } & Pick<BranchRecord, 'pinsDone' | 'pinsUndone'>
}

/** Each is null where there is nothing to undo or redo. A set that lacks a pinned column is passed over. */
export function jumpsOf(
  record: SelectionRecord,
  branch: BranchRecord,
  pinned: string[],
): Record<'undo' | 'redo', Jump | null> {
  const { position, pinsDone, pinsUndone } = branch
  const open = setsAlong(pathOf(record, branch, branch.steps.length)).flatMap((set, place) =>
    without(pinned, set).length === 0 ? place : [],
  )
  const along = (place?: number) => (place === undefined ? null : { position: place })
  const [done, undone] = [pinsDone.at(-1), pinsUndone.at(-1)]
  return {
    undo:
      done?.to === position
        ? {
            position: done.from,
            pin: {
              ...done,
              pinned: !done.pinned,
              pinsDone: pinsDone.slice(0, -1),
              pinsUndone: [...pinsUndone, done],
            },
          }
        : along(open.findLast((place) => place < position)),
    redo:
      undone?.from === position
        ? {
            position: undone.to,
            pin: { ...undone, pinsDone: [...pinsDone, undone], pinsUndone: pinsUndone.slice(0, -1) },
          }
        : along(open.find((place) => place > position)),
  }
}
