import { z } from 'zod'

export const columnKindSchema = z.enum(['number', 'category', 'date', 'text'])
export type ColumnKind = z.infer<typeof columnKindSchema>

/** How a file becomes a table. What is left out is worked out from the file, or asked for where it is ambiguous. */
export const readingSchema = z.strictObject({
  encoding: z.string().optional(),
  delimiter: z.string().optional(),
  decimal: z.enum(['.', ',']).optional(),
  dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional(),
  header: z.boolean().optional(),
  /** The names with any groups above them, and any units or questions below. */
  headerRows: z.int().min(1).max(20).optional(),
  skipRows: z.int().min(0).optional(),
  sheet: z.string().optional(),
  /** Rows that sum up others. By default all are dropped; `last` drops only those that end the table under a word such as "Total". */
  totals: z.enum(['drop', 'last', 'keep']).optional(),
  /** No cell is read in the light of its column, as "CR" or a dash for zero is, and every quoted cell stands. */
  asWritten: z.boolean().optional(),
  kinds: z.array(z.object({ column: z.string(), kind: columnKindSchema })).optional(),
})
export type Reading = z.infer<typeof readingSchema>

/** How a column writes its numbers, where that is not plain. Later files are read in the same way. */
export const columnNotationSchema = z.object({
  column: z.string(),
  kind: z.enum(['unit', 'magnitude', 'side', 'time', 'dash', 'percent']),
  /** The unit itself; the side that is negative, CR or DR; or what the 3 of "3:20" counts. */
  unit: z.string().optional(),
})
export type ColumnNotation = z.infer<typeof columnNotationSchema>
export type Notation = Omit<ColumnNotation, 'column'>
