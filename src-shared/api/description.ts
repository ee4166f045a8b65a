import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { learnerSchema, taskSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'
import { savedResult, statusSchema } from './saved.ts'
import { testKindSchema } from './selection.ts'
import { simplerCostsSchema } from './simpler.ts'

/** Named where a target has several scores or curves, one for each class. */
const ofClass = z.string().optional()

/** How the prediction moves along a column while the others keep their values. */
const effectCurveSchema = z.object({
  class: ofClass,
  /** Null for a category, and for a column that the model ignores. */
  direction: z.enum(['up', 'down', 'mixed']).nullable(),
  /** Whether any two of its points lie further apart than their bands. */
  isClear: z.boolean(),
  /** `effect` is against the column's average, and `low` and `high` are its band. */
  shape: z.array(
    z.object({
      at: z.union([z.number(), z.string()]),
      effect: z.number(),
      low: z.number(),
      high: z.number(),
      rows: z.int(),
    }),
  ),
  /** Null where no row has a gap. */
  gap: estimateSchema.nullable(),
})
export type EffectCurve = z.infer<typeof effectCurveSchema>

/** A date's values are days since 1970. */
const kindSchema = z.enum(['number', 'category', 'date'])

const effectSchema = z.object({
  column: z.string(),
  /** The column's, unless it is the day, month or weekday of a date. */
  name: z.string(),
  /** Months count from 1, and weekdays from Monday as 0. */
  kind: z.enum([...kindSchema.options, 'month', 'weekday']),
  curves: z.array(effectCurveSchema),
})
export type Effect = z.infer<typeof effectSchema>

/** A coefficient on the link scale: for a unit of a number, or for a level or a gap. */
const termSchema = z.object({
  column: z.string(),
  level: z.string().optional(),
  /** What the level is compared with: the commonest one, or the mean of a number. */
  against: z.union([z.number(), z.string()]).optional(),
  /** For a slope: a round number of units, over which its ratio is worth reading. */
  step: z.number().optional(),
  class: ofClass,
  estimate: estimateSchema,
  /** No unpenalised refit gives it, so it is the penalised model's own. */
  isApproximate: z.boolean(),
})
export type Term = z.infer<typeof termSchema>

/** In the final test. Each is null where those rows cannot give it. */
export const calibrationSchema = z.object({
  class: ofClass,
  slope: estimateSchema.nullable(),
  /** With the slope held at 1. */
  intercept: estimateSchema.nullable(),
})
export type Calibration = z.infer<typeof calibrationSchema>

const targetDescriptionSchema = z.object({
  name: z.string(),
  task: taskSchema,
  classes: z.array(z.string()).nullable(),
  horizon: z.number().nullable(),
  effects: z.array(effectSchema),
  /** Empty unless the learner is `linear`, as is the next. */
  terms: z.array(termSchema),
  /** With every number at 0 and every category at its commonest level. */
  intercepts: z.array(z.object({ class: ofClass, estimate: estimateSchema })),
  calibration: z.array(calibrationSchema),
})
export type TargetDescription = z.infer<typeof targetDescriptionSchema>

/** Unweighted. Each list has an entry for each of the description's `rowSets`. */
const columnSummarySchema = z.object({
  name: z.string(),
  isTarget: z.boolean(),
  kind: kindSchema,
  gaps: z.array(z.int()),
  /** Null where the set has no value. Empty for a category. */
  numbers: z.array(z.object({ mean: z.number(), quartiles: z.array(z.number()) }).nullable()),
  /** Commonest first. */
  levels: z.array(z.object({ level: z.string(), rows: z.array(z.int()) })),
})
export type ColumnSummary = z.infer<typeof columnSummarySchema>

export const descriptionSchema = z.object({
  learner: learnerSchema,
  /** That it was fitted on. */
  rows: z.int(),
  level: z.number(),
  test: testKindSchema,
  /** What the coefficients' intervals allow for. */
  allowsFor: z.array(z.enum(['weights', 'groups', 'time'])),
  targets: z.array(targetDescriptionSchema),
  rowSets: z.array(z.object({ name: z.enum(['all', 'working', 'sealed']), rows: z.int() })),
  summaries: z.array(columnSummarySchema),
  simpler: simplerCostsSchema.nullable(),
})
export type Description = z.infer<typeof descriptionSchema>

export const descriptionRoutes = {
  /** Gives the saved description while it stands. */
  'description.compute': {
    job: 'Describing the final model',
    request: nothing,
    result: descriptionSchema.extend(statusSchema.shape),
  },
  'description.get': { request: nothing, result: savedResult(descriptionSchema) },
} satisfies Routes
