import { z } from 'zod'

const column = z.string()

/** A correction applied on top of the imported table, which itself is never changed. */
export const repairSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('missing-codes'), column, codes: z.array(z.string()).min(1) }),
  z.object({
    kind: z.literal('valid-range'),
    column,
    min: z.number().nullable(),
    max: z.number().nullable(),
  }),
  z.object({
    kind: z.literal('row-filter'),
    column,
    comparison: z.enum(['=', '!=', '<', '<=', '>', '>=']),
    value: z.string(),
  }),
  z.object({
    kind: z.literal('merge-classes'),
    column,
    classes: z.array(z.string()).min(1),
    into: z.string(),
  }),
])
export type Repair = z.infer<typeof repairSchema>
