import { z } from 'zod'
import { orderingSchema, stepSchema, type Reason } from '../../src-shared/api/selection.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import { without } from '../compute/without.ts'

/** How the next step is chosen. */
export const strategySchema = z.object({ ordering: orderingSchema, screen: z.boolean(), race: z.boolean() })
export type Strategy = z.infer<typeof strategySchema>

/** A step, and the pins under which it was taken. What it lost is in the archive. */
export const pathStepSchema = stepSchema
  .omit({ measured: true, after: true, why: true })
  .extend({ pinned: z.array(z.string()) })
export type PathStep = z.infer<typeof pathStepSchema>

export type Move = Omit<PathStep, 'pinned'>

export interface Path {
  columns: string[]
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

export const lastSet = (path: Path): string[] => setsAlong(path)[path.steps.length]

export const removedByHand = ({ steps }: Path): string[] =>
  steps.flatMap(({ suggested, removed }) => (suggested ? [] : removed))

export const isAtEnd = (kept: string[], pinned: string[]): boolean =>
  kept.length <= 1 || without(kept, pinned).length === 0
