import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { messageSchema } from '../message.ts'
import { readingSchema } from '../reading.ts'
import { imageShapeSchema } from '../wrapping.ts'
import { nothing, type Routes } from './route.ts'
import { savedResult } from './saved.ts'

export const maskSchema = z.enum(['sample', 'mean', 'zero'])
export type MaskName = z.infer<typeof maskSchema>

export const lossSchema = z.enum(['cross-entropy', 'log-odds', 'squared', 'absolute', 'own'])
export type LossName = z.infer<typeof lossSchema>

export const explainerSchema = z.enum(['mlp', 'unet', 'sequence'])
export type ExplainerName = z.infer<typeof explainerSchema>

/** Null picks what suits the data. */
export const explainSettingsSchema = z.strictObject({
  /** `granger` gives the targets Ω themselves, and so needs labels and the model for every row. */
  method: z.enum(['cxplain', 'granger']).default('cxplain'),
  /** `all` includes the sealed test rows. */
  rows: z.enum(['working', 'all']).default('working'),
  mask: maskSchema.nullable().default(null),
  loss: lossSchema.nullable().default(null),
  /** Trains on `granger`'s Ω, as the paper does. */
  paper: z.boolean().default(false),
  /** Measures each feature while others are masked too. */
  joint: z.boolean().nullable().default(null),
  /** Reads the model's columns as the pixels of an image, row by row. */
  image: imageShapeSchema.nullable().default(null),
  /** The side of the squares of pixels that are masked together. */
  block: z.int().min(1).nullable().default(null),
  /** The column whose words are explained. */
  text: z.string().nullable().default(null),
  explainer: explainerSchema.nullable().default(null),
  members: z.int().min(1).max(100).default(20),
  level: z.number().min(0.5).max(0.999).nullable().default(null),
  /** The most rows whose targets are computed for training, fidelity and the global ranking. */
  trainRows: z.int().min(20).nullable().default(null),
})
export type ExplainSettings = z.infer<typeof explainSettingsSchema>

/** What a row's importances belong to. An image has one for each block, row by row; a text one for each word. */
const layoutSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('table'), features: z.array(z.string()) }),
  z.object({
    kind: z.literal('image'),
    shape: imageShapeSchema,
    block: z.int(),
    /** One that holds a folder's images, or one for each of an image's values. */
    columns: z.array(z.string()),
  }),
  z.object({ kind: z.literal('text'), column: z.string() }),
])
export type Layout = z.infer<typeof layoutSchema>

/** Measured on rows that no member was trained or stopped on. */
const fidelitySchema = z.object({
  rows: z.int(),
  kl: z.number(),
  /** Of the one answer that fits the training rows best. */
  constantKl: z.number(),
  /** The mean of the rows' Spearman correlations with Ω; null if no row has an order. */
  rankAgreement: z.number().nullable(),
  constantRankAgreement: z.number().nullable(),
})
export type Fidelity = z.infer<typeof fidelitySchema>

export const explanationSchema = z.object({
  /** As they were asked for. */
  settings: explainSettingsSchema,
  layout: layoutSchema,
  /** These three are phrases for the reader. */
  model: z.string(),
  mask: z.string(),
  /** What a row's `change` is a change in. */
  changeIn: z.string(),
  loss: lossSchema,
  /** What the loss is taken against: the row's label, or the model's own answer for the unmasked row. */
  against: z.enum(['label', 'prediction']),
  joint: z.boolean(),
  level: z.number(),
  /** The rows whose targets were computed, and those of them in which masking no feature raises the loss. */
  targetRows: z.int(),
  unhelpedRows: z.int(),
  /** Mean importance: of each feature or block in the layout's order, or of the leading words. */
  global: z.array(z.object({ name: z.string(), importance: estimateSchema })),
  /** Null for `granger`. */
  ensemble: z
    .object({
      explainer: explainerSchema,
      members: z.int(),
      backend: z.string(),
      device: z.string(),
      fidelity: fidelitySchema,
      curves: z.array(z.object({ name: z.string(), values: z.array(z.number()) })),
    })
    .nullable(),
  warnings: z.array(z.string()),
})
export type Explanation = z.infer<typeof explanationSchema>

const numbers = z.array(z.number())

/** From the model and the row's label. `change` is the prediction less that with the feature masked. */
export const measuredSchema = z.object({ omega: numbers, change: numbers, helped: z.boolean() })
export type Measured = z.infer<typeof measuredSchema>

/** The likeliest class and its probability, or the number that `changeIn` names. */
const predictedSchema = z.object({ class: z.string().nullable(), value: z.number() })
export type Predicted = z.infer<typeof predictedSchema>

const explainedRowSchema = z.object({
  row: z.int(),
  /** Shares of the row's importance, in the layout's order. */
  value: numbers,
  /** Null without an ensemble of two or more. */
  low: numbers.nullable(),
  high: numbers.nullable(),
  /** The intervals are too wide to rely on. */
  unreliable: z.boolean(),
  /** Of a text. */
  words: z.array(z.string()).nullable(),
  measured: measuredSchema.nullable(),
  /** Where the model was asked. */
  predicted: predictedSchema.nullable(),
})
export type ExplainedRow = z.infer<typeof explainedRowSchema>

const rowSourceSchema = z.strictObject({
  /** The project's own table, or the file that `cxplain.apply` read last. */
  source: z.enum(['project', 'applied']).default('project'),
  /** What `cxplain.apply` gave. It is refused once other rows have been read. */
  key: z.string().optional(),
})
export type RowSource = z.infer<typeof rowSourceSchema>

export const cxplainRoutes = {
  /** What there is to explain besides columns: the texts, and the images of a folder or of a wrapped model. */
  'cxplain.subjects': {
    request: nothing,
    result: z.object({
      texts: z.array(z.string()),
      /** The one that is explained unless another subject is chosen. */
      text: z.string().nullable(),
      image: imageShapeSchema.nullable(),
      isFolder: z.boolean(),
    }),
  },
  'cxplain.compute': { job: 'Explaining', request: explainSettingsSchema, result: explanationSchema },
  /** The latest explanation. The latest by the other method is kept beside it. */
  'cxplain.get': {
    request: nothing,
    result: savedResult(explanationSchema.extend({ hasOther: z.boolean() })),
  },
  'cxplain.switch': { job: 'Switching explanations', request: nothing, result: z.null() },
  'cxplain.apply': {
    job: 'Reading the rows to explain',
    request: z.strictObject({ file: z.string(), reading: readingSchema.default({}) }),
    result: z.object({ name: z.string(), rows: z.int(), key: z.string(), notes: z.array(messageSchema) }),
  },
  /** Explains `count` rows from `from`. `granger` leaves out rows without a label, and sealed ones. */
  'cxplain.rows': {
    request: rowSourceSchema.extend({
      from: z.int().min(0),
      count: z.int().min(1).max(5000),
      /** Also calls the model, to fill `predicted` and `measured`. */
      measure: z.boolean().default(false),
    }),
    result: z.object({ total: z.int(), rows: z.array(explainedRowSchema) }),
  },
  /** What a row holds, to show beside its explanation. */
  'cxplain.content': {
    request: rowSourceSchema.extend({ row: z.int().min(0) }),
    result: z.object({
      row: z.int(),
      /** The row's target, and an image's file. */
      label: z.string().nullable(),
      /** Of a table: the value of each feature. */
      cells: z.array(z.string()).nullable(),
      /** Of a text: what stands before, between and after its words. */
      between: z.array(z.string()).nullable(),
      /** Of an image: a PNG in base64. */
      picture: z.string().nullable(),
    }),
  },
} satisfies Routes
