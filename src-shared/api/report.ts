import { z } from 'zod'
import { nothing, type Routes } from './route.ts'

export const paperSchema = z.enum(['a4', 'letter'])
export type Paper = z.infer<typeof paperSchema>

/** `summary` has a row for each column: its indices, its fate and the step that removed it. */
export const csvTableSchema = z.enum([
  'summary',
  'indices',
  'steps',
  'explanations',
  'row-shapley',
  'reduced',
  'sealed',
])
export type CsvTable = z.infer<typeof csvTableSchema>

/** A CSV file for programs, in which nothing guards against formulas. */
export const verbatimSchema = z.boolean().default(false)

/** Whether a selection's columns are ranked for the report, where the project holds no indices. */
const ranksSchema = z.boolean().default(false)

const written = z.object({ path: z.string() })

export const reportRoutes = {
  'report.pdf': {
    job: 'Writing the report',
    request: z.strictObject({ path: z.string(), paper: paperSchema.default('a4'), ranks: ranksSchema }),
    result: written,
  },
  /** Writes Excel where the path ends in .xlsx. */
  'report.csv': {
    job: 'Exporting',
    request: z.strictObject({
      path: z.string(),
      table: csvTableSchema.default('summary'),
      verbatim: verbatimSchema,
      ranks: ranksSchema,
    }),
    result: written,
  },
  /** The kept columns as code. Null while there is no selection, or it is stale. */
  'report.snippets': {
    request: nothing,
    result: z.object({ python: z.string(), r: z.string(), sql: z.string() }).nullable(),
  },
  'report.saveChart': {
    request: z.strictObject({ path: z.string().regex(/\.(png|svg)$/i), base64: z.base64() }),
    result: written,
  },
} satisfies Routes
