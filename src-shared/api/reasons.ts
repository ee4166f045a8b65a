import { z } from 'zod'
import type { Routes } from './route.ts'

const droppedSchema = z.object({
  column: z.string(),
  reason: z.enum(['repeated', 'weak', 'by-hand']),
  /** The kept columns that repeat it, the chief one first. Empty if none do. */
  repeatedBy: z.array(z.string()),
  /** The share of the target's variance that a simple curve in this column explains. */
  alone: z.number(),
  text: z.string(),
})
export type Dropped = z.infer<typeof droppedSchema>

const leftOutSchema = z.object({
  column: z.string(),
  reason: z.enum(['ignored', 'protected', 'empty', 'constant', 'identifier', 'free-text']),
  text: z.string(),
})
export type LeftOut = z.infer<typeof leftOutSchema>

const reasonsSchema = z.object({
  /** Every studied column that is not kept, in the file's order. */
  dropped: z.array(droppedSchema),
  /** Those that the selection never saw. */
  leftOut: z.array(leftOutSchema),
})
export type Reasons = z.infer<typeof reasonsSchema>

export const reasonsRoutes = {
  /** Null while there is no selection, or it is stale. */
  'reasons.list': {
    /** `choice` is the finished choice if there is one; `path` is where the active branch stands. */
    request: z.strictObject({ of: z.enum(['choice', 'path']).default('choice') }),
    result: reasonsSchema.nullable(),
  },
} satisfies Routes
