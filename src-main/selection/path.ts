import { z } from 'zod'
import { orderingSchema, stepSchema, type Reason } from '../../src-shared/api/selection.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import { without } from '../compute/without.ts'

/** How the next step is chosen. */
export const strategySchema = z.object({ ordering: orderingSchema, screen: z.boolean(), race: z.boolean() })
export type Strategy = z.infer<typeof strategySchema>

/** The archive's name for the folds' own sets at a position. A path of format 1 has none. */
export const curveKeySchema = z.string().nullable().default(null)

/** A step, and the pins under which it was taken. What it lost is in the archive. */
export const pathStepSchema = stepSchema
  .omit({ measured: true, after: true, why: true })
  .extend({ pinned: z.array(z.string()), curve: curveKeySchema })
export type PathStep = z.infer<typeof pathStepSchema>

export type Move = Omit<PathStep, 'pinned' | 'curve'>

export interface Path {
  columns: string[]
  start: PathStep['curve']
  steps: PathStep[]
}

export const returning = (returned: string[], reason: Reason, suggested: boolean): Move => ({
  kind: 'returned',
  removed: [],
  returned,
  predicted: {},
  shapleySampled: false,
  suggested,
  reason,
  note: null,
})

export const lastSet = (path: Omit<Path, 'start'>): string[] => setsAlong(path)[path.steps.length]

export const removedByHand = ({ steps }: Path): string[] =>
  steps.flatMap(({ suggested, removed }) => (suggested ? [] : removed))

export const isAtEnd = (kept: string[], pinned: string[]): boolean =>
  kept.length <= 1 || without(kept, pinned).length === 0
