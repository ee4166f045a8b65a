import { z } from 'zod'

export const columnKindSchema = z.enum(['number', 'category', 'date', 'text'])
export type ColumnKind = z.infer<typeof columnKindSchema>

/** How a file becomes a table. What is left out is worked out from the file, or asked for where it is ambiguous. */
export const readingSchema = z.strictObject({
  encoding: z.string().optional(),
  delimiter: z.string().optional(),
  decimal: z.enum(['.', ',']).optional(),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  header: z.boolean().optional(),
  skipRows: z.int().min(0).optional(),
  sheet: z.string().optional(),
  kinds: z.array(z.object({ column: z.string(), kind: columnKindSchema })).optional(),
})
export type Reading = z.infer<typeof readingSchema>
