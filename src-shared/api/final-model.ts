import { z } from 'zod'
import { messageSchema } from '../message.ts'
import { readingSchema } from '../reading.ts'
import { learnerSchema } from '../setup.ts'
import { predictionsSchema } from './model.ts'
import { verbatimSchema } from './report.ts'
import { nothing, type Routes } from './route.ts'
import { testKindSchema } from './selection.ts'

const names = z.array(z.string())
const cell = z.union([z.number(), z.string()]).nullable()

const finalModelSchema = z.object({
  learner: learnerSchema,
  /** The file's columns that it reads. */
  columns: names,
  /** How many it was fitted on. */
  rows: z.int(),
  /** False for a model of the first release, which lacks the sealed rows. */
  hasEveryRow: z.boolean(),
  test: testKindSchema,
  testedRows: z.int(),
  /** Where there are two classes. `tested` is the cut-off at which the test was opened. */
  decision: z.object({ positive: z.string(), cutoff: z.number(), tested: z.number() }).nullable(),
  /** Of the prediction intervals. */
  level: z.number(),
  /** For each target that is a number, the share of the tested rows that lie in their intervals. */
  coverage: z.array(z.object({ target: z.string(), share: z.number() })),
})
export type FinalModelSummary = z.infer<typeof finalModelSchema>

/** The gravest first. */
export const markKindSchema = z.enum(['unreadable', 'unknown', 'outside', 'gap'])
export type MarkKind = z.infer<typeof markKindSchema>

const markedCellsSchema = z.object({
  column: z.string(),
  kind: markKindSchema,
  count: z.int(),
  /** The first few, counted from 0. */
  rows: z.array(z.int()),
  examples: names,
  /** The ends of the training range, or a known category that the first example differs from only in case. */
  known: names,
})
export type MarkedCells = z.infer<typeof markedCellsSchema>

const addedColumnSchema = z.object({ name: z.string(), values: z.array(cell) })
export type AddedColumn = z.infer<typeof addedColumnSchema>

const scoredFileSchema = z.object({
  rows: z.int(),
  /** The file's own columns that can be carried through. */
  names,
  classes: names.nullable(),
  markedRows: z.int(),
  marks: z.array(markedCellsSchema),
  /** The marks in words, and what else bears on the predictions. */
  warnings: z.array(z.string()),
  /** On how the file was read. */
  notes: z.array(messageSchema),
  /** The top of the scored table. The first `carried` columns are the file's. */
  preview: z.object({ header: names, carried: z.int(), rows: z.array(z.array(cell)) }),
  listed: z
    .object({ predictions: predictionsSchema, columns: z.array(addedColumnSchema).optional() })
    .nullable(),
})
export type ScoredFile = z.infer<typeof scoredFileSchema>

export const finalModelRoutes = {
  /** Null while there is no final choice, or it is out of date. */
  'finalModel.get': { request: nothing, result: finalModelSchema.nullable() },
  /** Scores every row of another file, and writes them to `out` as CSV or Excel. */
  'model.predictFile': {
    job: 'Scoring',
    request: z.strictObject({
      file: z.string(),
      out: z.string().optional(),
      reading: readingSchema.omit({ kinds: true }).default({}),
      /** By default the final model, or the wrapped one where there is no final choice. */
      using: z.enum(['final', 'wrapped']).optional(),
      /** The file's columns that are carried through. By default all. */
      ids: names.optional(),
      /** How many of each row's main reasons are given. */
      reasons: z.int().min(0).default(0),
      verbatim: verbatimSchema,
      /** Whether the answer holds every row's predictions, and with them its ids and added columns. */
      list: z.boolean().default(false),
      listColumns: z.boolean().default(false),
    }),
    result: scoredFileSchema,
  },
} satisfies Routes
