import { z } from 'zod'

/** How a saved result stands today. At most one is true. */
export const statusSchema = z.object({
  /** The user has changed data or settings that it depends on, so it is not reported or exported. */
  stale: z.boolean(),
  /** An earlier version of a method made it. It stands as it was made, until it is computed again. */
  earlier: z.boolean(),
})
export type ResultStatus = z.infer<typeof statusSchema>

/** What a `get` route answers. */
export const savedResult = <Shape extends z.ZodRawShape>(result: z.ZodObject<Shape>) =>
  result.extend(statusSchema.shape).nullable()
