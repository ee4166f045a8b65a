import { z } from 'zod'
import { orderingSchema, stepSchema, type Reason } from '../../src-shared/api/selection.ts'
import { sameColumns, setsAlong } from '../../src-shared/choice.ts'
import { without } from '../compute/without.ts'

/** How the next step is chosen. */
export const strategySchema = z.object({ ordering: orderingSchema, screen: z.boolean(), race: z.boolean() })
export type Strategy = z.infer<typeof strategySchema>

/** What a path is walked under, beside the analyst's own steps. */
export interface Terms {
  pinned: string[]
  costs: Map<string, number>
  /** Families of columns that hold the same information. */
  copies: string[][]
}

/** The archive's name for the folds' own sets at a position. A path of format 1 has none. */
export const curveKeySchema = z.string().nullable().default(null)

/** A step, and the pins under which it was taken. What it lost is in the archive. */
export const pathStepSchema = stepSchema.omit({ measured: true, after: true, why: true }).extend({
  pinned: z.array(z.string()),
  curve: curveKeySchema,
  /** It ends the path, and the dropped columns have yet to be searched for any that should come back. */
  isUnchecked: z.boolean().default(false),
})
export type PathStep = z.infer<typeof pathStepSchema>

export type Move = Omit<PathStep, 'pinned' | 'curve' | 'isUnchecked'>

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

export const firstSteps = (path: Path, count: number): Path => ({
  ...path,
  steps: path.steps.slice(0, count),
})

export const isSameMove = (a: Move, b: Move): boolean =>
  a.suggested === b.suggested &&
  (a.reason.code === 'pinned') === (b.reason.code === 'pinned') &&
  sameColumns(a.removed, b.removed) &&
  sameColumns(a.returned, b.returned)

export const isAtEnd = (kept: string[], pinned: string[]): boolean =>
  kept.length <= 1 || without(kept, pinned).length === 0
