import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { messageSchema } from '../message.ts'
import { estimatorSchema, learnerSchema, metricSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'
import { savedResult } from './saved.ts'
import { stretchesSchema } from './stretches.ts'

export const shapleyKindSchema = z.enum(['exact', 'sampled', 'off'])
export type ShapleyKind = z.infer<typeof shapleyKindSchema>

/** `covered`: little is lost without it, since other columns carry its signal. `unclear`: too close to call. */
const verdictSchema = z.enum(['needed', 'covered', 'no-signal', 'unclear'])
export type Verdict = z.infer<typeof verdictSchema>

/** What a run will do. It is counted, not timed, so it is the same on every machine. */
const costSchema = z.object({
  columns: z.int(),
  rows: z.int(),
  shapley: shapleyKindSchema,
  /** About how many sets of columns will be evaluated. */
  subsets: z.int(),
  /** A rough guide to how long it takes on a laptop. */
  duration: z.enum(['seconds', 'minutes', 'hours']),
  /** What will be done, in words. */
  text: messageSchema,
})
export type Cost = z.infer<typeof costSchema>

const columnIndicesSchema = z.object({
  name: z.string(),
  total: estimateSchema,
  /** On a wide table it was removed in a batch: `total.high` is the batch's, and `total.value` an even share of its loss. */
  batched: z.boolean(),
  firstOrder: estimateSchema,
  shapley: estimateSchema.optional(),
  verdict: verdictSchema,
  /** Only beside `unclear`: every index is small, but a regression finds it beyond the luck of many columns. */
  weakSignal: z.literal(true).optional(),
  /** The columns that stand in for it, the best first. Empty unless the verdict is `covered`. */
  coveredBy: z.array(z.string()),
  sentence: z.string(),
})
export type ColumnIndices = z.infer<typeof columnIndicesSchema>

/** Out of fold, with all the columns. */
const classScoresSchema = z.object({
  accuracy: z.number(),
  balancedAccuracy: z.number(),
  auc: z.number().nullable(),
  logLoss: z.number(),
})

/** Every figure is a share of the target's variance. */
export const rankingSchema = z.object({
  target: z.string(),
  classes: z.array(z.string()).nullable(),
  /** Null unless there are two classes. */
  positiveClass: z.string().nullable(),
  rows: z.int(),
  estimator: estimatorSchema,
  /** Null for the estimators that fit no learner. */
  learner: learnerSchema.nullable(),
  /** Of every interval. */
  level: z.number(),
  explained: z.number(),
  explainedInterval: estimateSchema,
  /** Noise, and whatever the estimator missed. */
  unexplained: z.number(),
  /** For classes: the accuracy of always guessing the majority. */
  baseline: z.object({ class: z.string(), accuracy: z.number() }).nullable(),
  /** Null for regression, and for the `linear` estimator. */
  scores: classScoresSchema.nullable(),
  shapley: shapleyKindSchema,
  /** About how many sets of columns the figures rest on. */
  subsets: z.int(),
  /** In the file's column order. */
  features: z.array(columnIndicesSchema),
  /** Set where neighbouring rows are alike, and most of the gain is lost in unbroken stretches. */
  stretches: stretchesSchema.nullable().default(null),
  /** What was done, and warnings. */
  notes: z.array(messageSchema),
})
export type Ranking = z.infer<typeof rankingSchema>

export const interactionsSchema = z.object({
  /** Every pair of these was measured. In the file's column order. */
  columns: z.array(z.string()),
  /** v(both) − v(first) − v(second): above 0 they work together, below 0 they repeat each other. */
  pairs: z.array(
    z.object({
      first: z.string(),
      second: z.string(),
      interaction: estimateSchema,
      kind: z.enum(['synergy', 'redundancy', 'unclear']),
    }),
  ),
  /** Which pairs were measured, in words. */
  note: z.string(),
})
export type Interactions = z.infer<typeof interactionsSchema>

const effectShapeSchema = z.object({
  column: z.string(),
  /** What the heights are, such as "strength" or "Share of Outcome = 1". */
  outcome: z.string(),
  /** One for a column, and one for each part of a date or member of a group, up to twelve. */
  curves: z.array(
    z.object({
      feature: z.string(),
      kind: z.enum(['number', 'category']),
      points: z.array(
        z.object({
          label: z.string(),
          /** The median of the column in this band. Null for a category, and for the rows where it is missing. */
          x: z.number().nullable(),
          rows: z.int(),
          /** The mean outcome of these rows. */
          observed: estimateSchema,
          /** The learner's mean prediction with the column set to this value in every row: partial dependence. */
          modelled: z.number(),
        }),
      ),
    }),
  ),
})
export type EffectShape = z.infer<typeof effectShapeSchema>

/** How well the kept columns predict a protected one. */
export const proxySchema = z.object({
  column: z.string(),
  /** Out of fold: AUC for a category (0.5 is chance), that of `group` if there is one; R² for a number (0 is chance). */
  score: z.number(),
  metric: metricSchema,
  /** The kept columns that give it away, the chief one first. */
  through: z.array(z.string()),
  /** Of more than two, the group that is most clearly given away, and its AUC against the rest. */
  group: z.object({ name: z.string(), auc: z.number() }).nullable().default(null),
  /** Format 1 has only `through` to tell it by. */
  isClear: z.boolean().default(false),
  sentence: z.string(),
})
export type Proxy = z.infer<typeof proxySchema>

/** `allRows` uses the sealed test rows too. It is refused in a project that is kept in a file. */
const scope = { allRows: z.boolean().default(false) }
/** `refitEach` removes every column of a wide table singly, not most of them in batches. */
const rankingRequest = z.strictObject({ ...scope, refitEach: z.boolean().default(false) })

export const importanceRoutes = {
  /** Throws `too-large`, with the cost and the alternative, where exact Shapley effects are out of reach. */
  'importance.cost': { request: rankingRequest, result: costSchema },
  'importance.compute': { request: rankingRequest, result: rankingSchema, job: 'Ranking the columns' },
  'importance.get': { request: nothing, result: savedResult(rankingSchema) },
  'importance.interactions.compute': {
    /** Without `columns`: all of a narrow table, and the strongest of a wide one. */
    request: z.strictObject({ ...scope, columns: z.array(z.string()).optional() }),
    result: interactionsSchema,
    job: 'Measuring interactions',
  },
  'importance.interactions.get': { request: nothing, result: savedResult(interactionsSchema) },
  'importance.effect': {
    /** Of three or more classes, `class` picks the one shown; by default the last. */
    request: z.strictObject({ column: z.string(), class: z.string().optional() }),
    result: effectShapeSchema,
    job: "Tracing a column's effect",
  },
} satisfies Routes
