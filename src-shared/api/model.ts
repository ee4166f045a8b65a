import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { messageSchema } from '../message.ts'
import { readingSchema } from '../reading.ts'
import { metricSchema } from '../setup.ts'
import {
  commandSchema,
  imageShapeSchema,
  modelFormatSchema,
  outputKindSchema,
  wrappingSchema,
} from '../wrapping.ts'
import { shapleyKindSchema } from './importance.ts'
import { nothing, type Routes } from './route.ts'
import { savedResult, statusSchema } from './saved.ts'

/** `file` is a model, or a project that holds one. Naming a command here approves it on this machine. */
const modelOriginSchema = z.union([
  z.strictObject({ file: z.string() }),
  z.strictObject({ command: commandSchema.partial({ folder: true }) }),
])
export type ModelOrigin = z.input<typeof modelOriginSchema>

/** For each row one value, or a probability for each class. Null where the model gave no number. */
export const predictionsSchema = z.array(z.array(z.number().nullable()))

const inputMatchSchema = z.object({
  input: z.string(),
  /** Null until `question` is answered. */
  column: z.string().nullable(),
  by: z.enum(['choice', 'name', 'similar-name', 'position']).nullable(),
  /** The value of the column for which the input is 1, as `pd.get_dummies` makes it. */
  indicates: z.string().optional(),
  question: z.string().nullable(),
  suggestions: z.array(z.string()),
})
export type InputMatch = z.infer<typeof inputMatchSchema>

/** The model's predictions against the target, on the rows that are not sealed. */
export const modelScoreSchema = z.object({
  metric: metricSchema,
  value: z.number(),
  /** The score of always guessing the majority or the mean. */
  baseline: z.number(),
  rows: z.int(),
  warnings: z.array(z.string()),
})
export type ModelScore = z.infer<typeof modelScoreSchema>

const modelDraftSchema = z.object({
  name: z.string(),
  format: modelFormatSchema,
  /** One line, such as "LightGBM, 100 trees, objective binary". */
  summary: z.string(),
  inputs: z.array(inputMatchSchema),
  /** In the order of the model's outputs. */
  classes: z.array(z.string()).nullable(),
  output: outputKindSchema.nullable(),
  /** The trial's numbers are margins, since there was no target to calibrate them on. */
  margins: z.boolean(),
  takesImage: z.boolean(),
  notes: z.array(messageSchema),
  /** What must be settled before the model can be wrapped. */
  obstacle: messageSchema.nullable(),
  trial: z
    .object({
      rows: z.array(z.int()),
      actual: z.array(z.string().nullable()),
      predictions: predictionsSchema,
    })
    .nullable(),
  score: modelScoreSchema.nullable(),
})
export type ModelDraft = z.infer<typeof modelDraftSchema>

const wrappedModelSchema = z.object({
  name: z.string(),
  format: modelFormatSchema,
  summary: z.string(),
  /** Of the model's file; null for a command. */
  sha256: z.string().nullable(),
  command: commandSchema.nullable(),
  /** False for a command that has not been approved on this machine, and so has never been run here. */
  approved: z.boolean(),
  canFit: z.boolean(),
  inputs: z.array(inputMatchSchema.pick({ input: true, indicates: true }).extend({ column: z.string() })),
  /** The column that it was wrapped to predict. */
  target: z.string().nullable(),
  classes: z.array(z.string()).nullable(),
  output: outputKindSchema,
  wrapping: wrappingSchema,
  /** True unless the analyst said that the model was not trained on these rows. */
  inSample: z.boolean(),
  notes: z.array(messageSchema),
  score: modelScoreSchema.nullable(),
  /** The data changed after `score` was taken. */
  stale: z.boolean(),
})
export type WrappedModel = z.infer<typeof wrappedModelSchema>

/** Every figure is about this one model, not about what a refitted model could do without. */
export const modelUseSchema = z.object({
  model: z.string(),
  inSample: z.boolean(),
  rows: z.int(),
  level: z.number(),
  /** The learner that imitates the model, and the share of the predictions' variance that it reproduces. */
  learner: z.string(),
  explained: z.number(),
  shapley: shapleyKindSchema,
  features: z.array(
    z.object({
      name: z.string(),
      /** Indices of v(S) with the model's prediction as the target. */
      total: estimateSchema,
      firstOrder: estimateSchema,
      shapley: estimateSchema.optional(),
      /** Loss against the real target, on the variance scale, with the column at its median or commonest value. */
      masked: estimateSchema,
      /** The same with the column shuffled. */
      shuffled: estimateSchema,
    }),
  ),
  notes: z.array(z.string()),
})
export type ModelUse = z.infer<typeof modelUseSchema>

export const rowShapleySchema = z.object({
  model: z.string(),
  /** The class whose probability is explained; null for regression. */
  class: z.string().nullable(),
  /** What is explained, where that is neither a class's probability nor the target itself. */
  predicted: z.string().optional(),
  method: z.enum(['exact', 'sampled']),
  /** Of the intervals of sampled values. */
  level: z.number(),
  backgroundRows: z.int(),
  /** The table's rows that were chosen as the background. The first release did not record them. */
  background: z.array(z.int()).optional(),
  /** The name of the file whose rows these are, where that is not the project's. */
  file: z.string().optional(),
  /** Set where the features are an image's pixels. */
  image: imageShapeSchema.optional(),
  /** The mean prediction over the background. With a row's values it sums to that row's prediction. */
  base: z.number(),
  features: z.array(z.string()),
  /** The mean size of each feature's value over `rows`. */
  meanAbsolute: z.array(z.number()),
  rows: z.array(
    z.object({
      row: z.int(),
      prediction: z.number(),
      /** The row's own cell for each feature; null where it is missing or the feature is a group. */
      cells: z.array(z.union([z.number(), z.string()]).nullable()),
      value: z.array(z.number()),
      low: z.array(z.number()).optional(),
      high: z.array(z.number()).optional(),
    }),
  ),
  notes: z.array(z.string()),
})
export type RowShapley = z.infer<typeof rowShapleySchema>

const row = z.int().min(0)
/** A list, a range with both ends included, or the size of a seeded sample. */
const rowChoice = z.union([
  z.array(row).min(1),
  z.strictObject({ first: row, last: row }),
  z.strictObject({ sample: z.int().min(1) }),
])
export type RowChoice = z.infer<typeof rowChoice>
/** Without `from`, the model that the project holds; without `wrapping` too, as it is wrapped. */
const wrapRequest = z.strictObject({
  from: modelOriginSchema.optional(),
  wrapping: wrappingSchema.optional(),
})

export const modelRoutes = {
  'model.try': { job: 'Trying the model', request: wrapRequest, result: modelDraftSchema },
  'model.wrap': { job: 'Wrapping the model', request: wrapRequest, result: wrappedModelSchema },
  'model.get': { request: nothing, result: wrappedModelSchema.nullable() },
  'model.remove': { request: nothing, result: z.null() },
  /** `command` is the one that the analyst was shown. */
  'model.approve': { request: z.strictObject({ command: commandSchema }), result: z.null() },
  'model.predict': {
    job: 'Predicting',
    request: z.strictObject({ rows: rowChoice.optional() }),
    result: z.object({
      classes: z.array(z.string()).nullable(),
      predictions: predictionsSchema,
      /** Set where the numbers are a classifier's margins, and not probabilities. */
      margins: z.literal(true).optional(),
    }),
  },
  'modelUse.compute': {
    job: 'Measuring what the model uses',
    request: nothing,
    result: modelUseSchema.extend(statusSchema.shape),
  },
  'modelUse.get': { request: nothing, result: savedResult(modelUseSchema) },
  'rowShapley.compute': {
    job: 'Computing Shapley values for rows',
    request: z.strictObject({
      /** Of the table, or of `apply`. All rows when left out. A sample of the table has no sealed row. */
      rows: rowChoice.optional(),
      background: rowChoice.default({ sample: 50 }),
      /** Another file, whose rows are explained. */
      apply: z.string().optional(),
      /** How that file is read. */
      reading: readingSchema.default({}),
      class: z.string().optional(),
      method: z.enum(['auto', 'exact', 'sampled']).default('auto'),
    }),
    result: rowShapleySchema.extend(statusSchema.shape),
  },
  /** Adds a row of the table to the saved values, by their background, class and method. */
  'rowShapley.addRow': {
    job: 'Computing Shapley values for a row',
    request: z.strictObject({ row }),
    result: rowShapleySchema.extend(statusSchema.shape),
  },
  'rowShapley.get': { request: nothing, result: savedResult(rowShapleySchema) },
} satisfies Routes
