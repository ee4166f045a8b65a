import { z } from 'zod'
import { messageSchema } from '../message.ts'
import { columnKindSchema, readingSchema } from '../reading.ts'
import { dataSetupSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'

const findingKindSchema = z.enum([
  'empty',
  'constant',
  'identifier',
  'free-text',
  'duplicate',
  'leak',
  'entity',
  'time-order',
  'spellings',
  'missing-code',
  'outlier',
  'repeated-rows',
  'rare-class',
  'few-rows',
  'uneven-weights',
  'split',
])
export type FindingKind = z.infer<typeof findingKindSchema>

/** What a check saw. A remedy's patch goes to `project.configure` as it is. */
const findingSchema = z.object({
  kind: findingKindSchema,
  /** The columns that it flags; none if it is about the rows. */
  columns: z.array(z.string()),
  text: messageSchema,
  remedies: z.array(z.object({ label: z.string(), patch: dataSetupSchema.partial() })),
})
export type Finding = z.infer<typeof findingSchema>

/** A finding that bears on the result. */
export const dataDoubtSchema = findingSchema.omit({ remedies: true })
export type DataDoubt = z.infer<typeof dataDoubtSchema>

const columnProfileSchema = z.object({
  name: z.string(),
  kind: columnKindSchema,
  missing: z.int(),
  distinct: z.int(),
  /** Of a number column, unless it is empty. */
  mean: z.number().nullable(),
  /** Of a number or date column, as text. */
  range: z.tuple([z.string(), z.string()]).nullable(),
  /** Bins of equal width from left to right, or the commonest categories. */
  histogram: z.array(z.object({ label: z.string(), count: z.int() })),
  flags: z.array(findingKindSchema),
})
export type ColumnProfile = z.infer<typeof columnProfileSchema>

export const profileSchema = z.object({
  /** Those that pass the row filters. */
  rows: z.int(),
  columns: z.array(columnProfileSchema),
  findings: z.array(findingSchema),
  /** What each repair of the setup changed, in their order. */
  repairs: z.array(z.string()),
})
export type Profile = z.infer<typeof profileSchema>

/** Null is a missing cell. */
const cells = z.array(z.array(z.string().nullable()))

const previewSchema = z.object({
  /** Null where the file cannot be read so; `problem` then says why. */
  table: z
    .object({
      rows: z.int(),
      columns: z.array(z.object({ name: z.string(), kind: columnKindSchema })),
      firstRows: cells,
      reading: readingSchema,
      notes: z.array(messageSchema),
    })
    .nullable(),
  problem: messageSchema.nullable(),
  /** Null if the file could not be opened. */
  format: z.enum(['text', 'workbook', 'parquet']).nullable(),
  sheets: z.array(z.string()),
  /** The top of the file, cut into cells and no more. */
  firstLines: cells,
})
export type Preview = z.infer<typeof previewSchema>

export const dataRoutes = {
  'data.examples': {
    request: nothing,
    result: z.array(
      z.object({ id: z.string(), title: z.string(), description: z.string(), credit: z.string().nullable() }),
    ),
  },
  'data.preview': {
    /** Without a path, the open project's own copy of its file. */
    request: z.strictObject({ path: z.string().optional(), reading: readingSchema.default({}) }),
    result: previewSchema,
  },
  'data.profile': { request: nothing, result: profileSchema },
  'data.rows': {
    request: z.strictObject({
      firstRow: z.int().min(0),
      rows: z.int().min(1).max(200),
      firstColumn: z.int().min(0),
      columns: z.int().min(1).max(200),
    }),
    /** As imported, before any repair. */
    result: cells,
  },
  'data.values': {
    request: z.strictObject({ column: z.string() }),
    /** The commonest, after the repairs. */
    result: z.array(z.object({ value: z.string(), count: z.int() })),
  },
} satisfies Routes
