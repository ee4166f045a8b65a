import { z } from 'zod'

/** The skill of all the columns in shuffled folds and in `count` unbroken stretches of the file, which lose most of it. */
export const stretchesSchema = z.object({ count: z.int(), shuffled: z.number(), unbroken: z.number() })
export type Stretches = z.infer<typeof stretchesSchema>
