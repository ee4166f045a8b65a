import type { FindingKind } from '../../../src-shared/api/data.ts'
import type { ColumnKind } from '../../../src-shared/reading.ts'
import { type Setup, type Task } from '../../../src-shared/setup.ts'

export const roleLabels = {
  feature: 'Feature',
  keep: 'Pinned feature',
  target: 'Target',
  otherTargets: 'Another target',
  event: 'Event',
  ignore: 'Ignored',
  protect: 'Protected',
  group: 'Group',
  time: 'Time',
  weight: 'Weight',
  exposure: 'Exposure',
  testColumn: 'Marks test rows',
}
export type Role = keyof typeof roleLabels

export const kindLabels: Record<ColumnKind, string> = {
  number: 'Number',
  category: 'Category',
  date: 'Date',
  text: 'Text',
}

export const flagLabels: Record<FindingKind, string> = {
  empty: 'Empty',
  constant: 'Constant',
  identifier: 'Identifier',
  'free-text': 'Free text',
  duplicate: 'Duplicate',
  leak: 'Likely leak',
  entity: 'Repeats',
  'time-order': 'In time order',
  spellings: 'Spellings',
  'missing-code': 'Missing code?',
  outlier: 'Far values',
  'repeated-rows': 'Repeated rows',
  'rare-class': 'Rare class',
  'few-rows': 'Few rows',
  'uneven-weights': 'Uneven weights',
  split: 'Test set',
}

const singles = ['target', 'group', 'time', 'weight', 'exposure', 'event', 'testColumn'] as const
const lists = ['otherTargets', 'protect', 'ignore', 'keep'] as const

export const leavesOut = (flag: FindingKind): boolean =>
  ['empty', 'constant', 'identifier', 'free-text'].includes(flag)

/** A column that a check leaves out shows as ignored, so that making it a feature puts it back. */
export const roleOf = (setup: Setup, column: string, flags: FindingKind[]): Role =>
  singles.find((role) => setup[role] === column) ??
  lists.find((role) => setup[role].includes(column)) ??
  (flags.some(leavesOut) ? 'ignore' : 'feature')

/** The patch that gives a column this role and no other. */
export function withRole(
  setup: Setup,
  column: string,
  role: Role,
  flags: FindingKind[] = [],
): Partial<Setup> {
  const patch: Partial<Setup> = {}
  const placed = (names: string[], belongs: boolean) => [
    ...names.filter((name) => name !== column),
    ...(belongs ? [column] : []),
  ]
  for (const single of singles)
    if (single === role) patch[single] = column
    else if (setup[single] === column) patch[single] = null
  for (const list of lists) patch[list] = placed(setup[list], list === role)
  patch.include = placed(
    setup.include,
    role === 'feature' && (flags.some(leavesOut) || setup.include.includes(column)),
  )
  if (role === 'exposure') return { ...withTask(setup, setup.task && 'count'), ...patch }
  if (role === 'event') return { ...withTask(setup, 'survival'), ...patch, otherTargets: [] }
  if (role === 'otherTargets' && setup.otherTargets.length === 0)
    return { ...patch, ...withTask(setup, 'several') }
  const isLastOther = setup.otherTargets.length > 0 && patch.otherTargets?.length === 0
  const isFreed = 'target' in patch || 'event' in patch || (isLastOther && setup.task === 'several')
  return isFreed ? { ...patch, ...withTask(setup, null) } : patch
}

/** The patch that sets the task, and takes away what only another task can use. */
export const withTask = (setup: Setup, task: Task | null): Partial<Setup> => ({
  task,
  positiveClass: null,
  exposure: task === 'count' ? setup.exposure : null,
  order: task === 'ordinal' ? setup.order : [],
  event: task === 'survival' ? setup.event : null,
  horizon: task === 'survival' ? setup.horizon : null,
  ...(task === 'survival' && { otherTargets: [] }),
  tolerance: null,
})
