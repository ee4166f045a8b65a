import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { messageSchema } from '../message.ts'
import { readingSchema } from '../reading.ts'
import { metricSchema, taskSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'
import { testKindSchema } from './selection.ts'
import { statusSchema } from './saved.ts'

const change = z.object({ before: z.number(), after: z.number() })

const driftSchema = z.object({
  column: z.string(),
  role: z.enum(['target', 'kept', 'protected', 'removed']),
  /** The population stability index. */
  psi: z.number(),
  /** From 0.1 and 0.25 of that index, where chance does not explain it. `unclear` where chance could hide a large one. */
  shift: z.enum(['none', 'unclear', 'moderate', 'large']),
  missingShare: change,
  /** Of a number column that has values in both files. */
  mean: change.nullable(),
  /** The commonest categories that the first file lacks, and how many rows have any such. */
  newCategories: z.array(z.string()),
  newCategoryRows: z.int(),
})
export type Drift = z.infer<typeof driftSchema>

const biasSchema = z.object({
  /** Of the mean that is compared, such as `share of "yes"`. */
  name: z.string(),
  predicted: z.number(),
  actual: z.number(),
  /** The first less the second. */
  bias: estimateSchema,
  /** Beyond chance, and large enough to matter. */
  isClear: z.boolean(),
})
export type Bias = z.infer<typeof biasSchema>

const periodSchema = z.object({
  from: z.string(),
  to: z.string(),
  rows: z.int(),
  score: estimateSchema,
  bias: z.array(biasSchema),
})
export type Period = z.infer<typeof periodSchema>

export const recheckSchema = z.object({
  file: z.object({ name: z.string(), sha256: z.string(), rows: z.int() }),
  at: z.iso.datetime(),
  task: taskSchema,
  /** What judged the choice on the first file. */
  test: testKindSchema,
  /** The frozen choice. */
  kept: z.array(z.string()),
  /** The findings in plain words. */
  summary: z.array(z.string()),
  /** Those of them that a reviewer must not miss. */
  failures: z.array(z.string()).default([]),
  notes: z.array(messageSchema),
  scoredRows: z.int(),
  /** Empty if the file has no target. The setup's metric is first. */
  scores: z.array(
    z.object({
      metric: metricSchema,
      /** The kept columns in the first file's test. */
      sealed: estimateSchema.nullable(),
      kept: estimateSchema,
      /** These two are null if the file lacks a removed column. `loss` is paired. */
      all: estimateSchema.nullable(),
      loss: estimateSchema.nullable(),
    }),
  ),
  /** Of the final model, as is the next. */
  bias: z.array(biasSchema).default([]),
  /** Null without a time, or with too few rows for two periods. */
  overTime: z
    .object({ metric: metricSchema, periods: z.array(periodSchema) })
    .nullable()
    .default(null),
  drift: z.array(driftSchema),
  /** The same settings run on the new file, against the frozen choice. */
  selection: z
    .object({ kept: z.array(z.string()), added: z.array(z.string()), dropped: z.array(z.string()) })
    .nullable(),
})
export type Recheck = z.infer<typeof recheckSchema>

export const recheckRoutes = {
  'recheck.compute': {
    job: 'Checking a new file',
    request: z.strictObject({
      path: z.string(),
      reading: readingSchema.default({}),
      select: z.boolean().default(true),
    }),
    result: recheckSchema,
  },
  'recheck.get': {
    request: nothing,
    /** One for each file, oldest first. `stale` once the setup or the final choice has changed. */
    result: z.array(recheckSchema.extend(statusSchema.shape)),
  },
} satisfies Routes
