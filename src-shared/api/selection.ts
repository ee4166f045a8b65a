import { z } from 'zod'
import { totalSources } from '../catalog/learners.ts'
import { namesIn } from '../catalog/names.ts'
import { orderingCatalog } from '../catalog/orderings.ts'
import { estimateSchema } from '../estimate.ts'
import { messageSchema } from '../message.ts'
import { learnerSchema, metricSchema, setupSchema, stopSchema, taskSchema } from '../setup.ts'
import { proxySchema } from './importance.ts'
import { blendSchema } from './learner-scores.ts'
import { nothing, type Routes } from './route.ts'
import { statusSchema } from './saved.ts'
import { simplerLearnerSchema } from './simpler.ts'
import { stretchesSchema } from './stretches.ts'

const names = z.array(z.string())

export const orderingSchema = z.enum(namesIn(orderingCatalog))
export type Ordering = z.infer<typeof orderingSchema>

/** Losses on the variance scale. A method that was not computed at that step is left out. */
const forecastSchema = z.object({ sobol: z.number().optional(), shapley: z.number().optional() })
export type Forecast = z.infer<typeof forecastSchema>

/** One position on a path. Each fold chose its own set of this size, so the rows that score it had no say. */
const pathPointSchema = z.object({
  columns: z.int(),
  /** Null when no column has a cost. */
  cost: z.number().nullable(),
  /** In the decision metric. The ends are the noise band: the paired interval against the branch's best set. */
  score: estimateSchema,
  /** How much worse than the branch's best set, in the decision metric. */
  behindBest: estimateSchema,
  r2: z.number(),
  /** In the decision metric, of the path's own set, which the same rows chose. */
  optimistic: z.number(),
  /** Null for regression, as is the next. */
  accuracy: z.number().nullable(),
  standardisedAccuracy: z.number().nullable(),
})
export type PathPoint = z.infer<typeof pathPointSchema>

export const candidateSchema = z.object({
  name: z.string(),
  /** It is never suggested: it has a pin, or the analyst brought it back. */
  pinned: z.boolean(),
  /** Each is null where it was not computed at this step. */
  sobol: estimateSchema.nullable(),
  shapley: estimateSchema.nullable(),
  cxplain: z.number().nullable(),
  /** The parts of its total index in one fit to the working rows, where that gave the order. */
  fitted: z.partialRecord(z.enum(namesIn(totalSources)), z.number()).optional(),
})
export type Candidate = z.infer<typeof candidateSchema>

const reasonSchema = z.discriminatedUnion('code', [
  z.object({
    code: z.literal('weakest'),
    ordering: orderingSchema,
    candidate: candidateSchema,
    choices: z.int(),
    /** Where a blend's fit gave the order: the share of it that is the trees'. */
    treeSay: z.number().optional(),
    /** A copy of the column that stays because it costs less. */
    cheaperCopy: z.string().optional(),
  }),
  z.object({
    code: z.literal('screened'),
    ordering: orderingSchema,
    count: z.int(),
    left: z.int(),
    fromFit: z.boolean().default(false),
  }),
  z.object({ code: z.literal('chosen'), columns: names, instead: names.nullable() }),
  /** `gain` is on the variance scale, over the best set so far. */
  z.object({ code: z.literal('missed'), columns: names, gain: z.number() }),
  z.object({ code: z.literal('brought-back'), column: z.string() }),
  /** The same, when the path is walked again and the column has yet to go. */
  z.object({ code: z.literal('held'), column: z.string() }),
  z.object({ code: z.literal('pinned') }),
  /** From a project of format 1, which holds only the sentence. */
  z.object({ code: z.literal('recorded'), text: z.string() }),
])
export type Reason = z.infer<typeof reasonSchema>

export const stepSchema = z.object({
  kind: z.enum(['removed', 'screened', 'returned']),
  removed: names,
  returned: names,
  predicted: forecastSchema,
  /** The Shapley forecast is from a sample of subsets. */
  shapleySampled: z.boolean(),
  /** The loss on the variance scale after refitting in newly shuffled folds. Negative is a gain. */
  measured: estimateSchema,
  after: pathPointSchema,
  /** False when the analyst did something other than what was suggested. */
  suggested: z.boolean(),
  reason: reasonSchema,
  /** The reason in words. */
  why: z.string(),
  note: z.string().nullable(),
})
export type Step = z.infer<typeof stepSchema>

export const suggestionSchema = z.object({
  ...stepSchema.pick({ predicted: true, shapleySampled: true, reason: true, why: true }).shape,
  /** `screened` removes many columns of a wide table at once. */
  kind: z.enum(['removed', 'screened']),
  columns: names,
  /** Every column that is left, weakest first. */
  candidates: z.array(candidateSchema),
})
export type Suggestion = z.infer<typeof suggestionSchema>

export const recommendationSchema = z.object({
  /** How many of the branch's steps lead to it. */
  position: z.int(),
  /** The same for the set with the best score. */
  bestPosition: z.int(),
  kept: names,
  verdict: z.enum(['clear', 'inconclusive', 'nothing-predicts']),
  /** True until the branch has been walked to its end under its present pins and the analyst's own steps. */
  provisional: z.boolean(),
  /** Each marked stop, with its loss against the set with the best score. Null for an earlier version's path. */
  stops: z
    .record(stopSchema, z.object({ position: z.int(), columns: z.int(), loss: estimateSchema }))
    .nullable()
    .default(null),
  text: z.string(),
})
export type Recommendation = z.infer<typeof recommendationSchema>

/** What has seen the rows that score a curve. */
const optimismSchema = z.enum(['by-hand', 'brought-back', 'explainer', 'earlier'])
export type Optimism = z.infer<typeof optimismSchema>

/** The share of the folds whose own set of the same size holds each column, highest first. */
const survivalSchema = z.array(
  z.object({
    name: z.string(),
    share: z.number(),
    /** The folds had to keep it, for a pin or a step by hand, so its share says nothing of the data. */
    isGiven: z.literal(true).optional(),
  }),
)
export type Survival = z.infer<typeof survivalSchema>

/** The columns that the analyst last removed by hand, and those last brought back. A pin overrules both. */
const ownChoicesSchema = z.object({ removed: names, held: names })
export type OwnChoices = z.infer<typeof ownChoicesSchema>

export const branchSchema = z.object({
  id: z.int(),
  name: z.string(),
  ordering: orderingSchema,
  pinned: names,
  /** Of the steps that stand. */
  own: ownChoicesSchema,
  /** With every column. */
  start: pathPointSchema,
  /** Those from `position` on are undone, and can be redone. */
  steps: z.array(stepSchema),
  position: z.int(),
  canUndo: z.boolean(),
  canRedo: z.boolean(),
  /** The columns at `position`, in the file's order. */
  kept: names,
  /** Null at the end of the path, and after a cancelled job until `selection.suggest` is called. */
  suggestion: suggestionSchema.nullable(),
  /** Nothing more can be removed at `position`. */
  atEnd: z.boolean(),
  recommendation: recommendationSchema,
  /** Null where the whole curve is honest. */
  optimism: optimismSchema.nullable(),
  /** At `position`. */
  survival: survivalSchema.nullable(),
  /** At the finished choice, where this path leads to it. */
  finalSurvival: survivalSchema.nullable(),
  /** The mean absolute difference between predicted and measured loss. */
  forecastError: forecastSchema,
})
export type Branch = z.infer<typeof branchSchema>

/** `loss` is paired, and positive when the kept columns do worse, whichever way the metric runs. */
const comparisonSchema = z.object({
  metric: metricSchema,
  all: estimateSchema,
  kept: estimateSchema,
  loss: estimateSchema,
  /** Of always giving the working rows' mean, or their class shares. */
  baseline: z.number(),
})
export type Comparison = z.infer<typeof comparisonSchema>

const diagnosticsSchema = z.object({
  /** For the positive class of two; for more, each class against the rest. Empty for regression, as is the next. */
  roc: z.array(
    z.object({
      class: z.string(),
      auc: z.number(),
      points: z.array(z.object({ falsePositiveRate: z.number(), truePositiveRate: z.number() })),
    }),
  ),
  /** For the positive class of two; for more, the class that was predicted. */
  calibration: z.array(z.object({ predicted: z.number(), observed: z.number(), rows: z.int() })),
  /** Rows, as `confusion[actual][predicted]` in the order of `classes`. Null for regression. */
  confusion: z.array(z.array(z.int())).nullable(),
  /** At most 500 rows, evenly spread. Empty for classes. */
  residuals: z.array(z.object({ actual: z.number(), predicted: z.number() })),
  /** For counts and amounts: tenths of the exposure from the lowest predictions up, with their mean rates. */
  lift: z
    .array(z.object({ rows: z.int(), share: z.number(), actual: z.number(), expected: z.number() }))
    .optional(),
  /** For survival: up to three groups by predicted risk, lowest first. `calibration` is then at the horizon. */
  kaplanMeier: z
    .object({
      horizon: z.number(),
      groups: z.array(
        z.object({
          name: z.string(),
          rows: z.int(),
          events: z.int(),
          points: z.array(z.object({ time: z.number(), surviving: z.number() })),
        }),
      ),
    })
    .optional(),
})
export type Diagnostics = z.infer<typeof diagnosticsSchema>

/** The rows of one class or subgroup. */
const sliceSchema = z.object({
  name: z.string(),
  rows: z.int(),
  all: z.number(),
  kept: z.number(),
  loss: estimateSchema,
})
export type Slice = z.infer<typeof sliceSchema>

/** What judges a final choice: rows that were sealed or, where none were, nested validation. */
export const testKindSchema = z.enum(['sealed', 'nested'])
export type TestKind = z.infer<typeof testKindSchema>

/** What each outer fold kept, and how many rows it tested. */
const outerFoldsSchema = z.array(z.object({ kept: names, rows: z.int() }))
export const defaultOuterFolds = 5

/** What decides where to stop, and how the sealed test is judged. */
export const decisionSchema = setupSchema
  .pick({ metric: true, cutoff: true, stop: true, tolerance: true, level: true })
  .strip()
export type Decision = z.infer<typeof decisionSchema>

export const holdoutSchema = z.object({
  branch: z.int(),
  test: testKindSchema,
  /** Where nested validation is the test, the scores of "the kept columns" are those of each fold's own. */
  folds: outerFoldsSchema.nullable(),
  kept: names,
  dropped: names,
  rows: z.int(),
  classes: names.nullable(),
  /** As it was when these columns were first tested. It gives `text`, `headline`, `margin`, `pooled` and `predicts`. */
  rule: decisionSchema,
  /** What Winnow advised by that rule when the choice was finished. Format 1 did not keep it. */
  recommendation: recommendationSchema.nullable(),
  /** The conclusion in plain words. */
  text: z.string(),
  /** The same by the present rule, where that is another. */
  revised: z.string().nullable(),
  /** The scores that `text` gives. Null where no metric can be had. */
  headline: comparisonSchema.nullable(),
  /** The largest loss that counts as "about as well", in the conclusion's metric. Null where no metric can be had. */
  margin: z.number().nullable(),
  /** Where nested validation repeated this choice beside a sealed test: its loss, and that of both, which the conclusion judges. */
  pooled: z.object({ nestedRows: z.int(), nestedLoss: estimateSchema, loss: estimateSchema }).nullable(),
  /** False when neither model beats the baseline by more than noise. */
  predicts: z.boolean(),
  warnings: z.array(messageSchema),
  /** Every metric that suits the task and can be computed on these rows. */
  metrics: z.array(comparisonSchema),
  diagnostics: z.object({ all: diagnosticsSchema, kept: diagnosticsSchema }),
  /** Where there are several targets, each one's own test. */
  targets: z.array(
    z.object({
      name: z.string(),
      task: taskSchema,
      classes: names.nullable(),
      metrics: z.array(comparisonSchema),
      diagnostics: z.object({ all: diagnosticsSchema, kept: diagnosticsSchema }),
    }),
  ),
  /** The share of each class that is found (recall), in the tested rows. */
  perClass: z.array(sliceSchema),
  /** The same out of fold in the working rows, which hold more of a rare class. Optimistic, and empty without sealed rows. */
  perClassWorking: z.array(sliceSchema),
  /** One for each protected column. */
  subgroups: z.array(z.object({ column: z.string(), metric: metricSchema, groups: z.array(sliceSchema) })),
  /** How well the kept columns predict each protected one, in the working rows. */
  proxies: z.array(proxySchema),
  /** The wrapped model, where there is one, the full refit and the reduced refit. */
  models: z.array(
    z.object({
      role: z.enum(['wrapped', 'full', 'reduced']),
      name: z.string(),
      columns: z.int(),
      /** The model may have been trained on the tested rows. */
      inSample: z.boolean(),
      /** The protected columns that it reads, which only a wrapped model can. */
      protectedInputs: names,
      scores: z.array(z.object({ metric: metricSchema, score: estimateSchema })),
    }),
  ),
  /** What fits the kept columns. The model with all of them is the selection's learner's. */
  learner: learnerSchema,
  /** Of the model of the kept columns. Null for a learner that is no blend. */
  blend: blendSchema.nullable(),
})
export type Holdout = z.infer<typeof holdoutSchema>

/** The best set found for each budget, cheapest first. A column without a cost is free. Optimistic. */
const budgetsSchema = z.array(
  z.object({
    cost: z.number(),
    kept: names,
    /** The one that ranks the sets, which for sensitivity is balanced accuracy. */
    metric: metricSchema,
    score: estimateSchema,
  }),
)
export type Budgets = z.infer<typeof budgetsSchema>

/** Losses are on the variance scale, against the kept set. */
export const substitutesSchema = z.array(
  z.object({
    column: z.string(),
    /** If the column goes and nothing takes its place. */
    lossWithout: estimateSchema,
    /** Best first. `recovered` is the share of `lossWithout` that the stand-in wins back. */
    standIns: z.array(
      z.object({
        column: z.string(),
        loss: estimateSchema,
        recovered: z.number(),
        /** To the kept column, on the scale of a correlation. The first release did not record it. */
        likeness: z.number().optional(),
      }),
    ),
  }),
)
export type Substitutes = z.infer<typeof substitutesSchema>

export const stabilitySchema = z.object({
  resamples: z.int(),
  /** The share of resamples that kept each column, highest first. */
  columns: z.array(z.object({ name: z.string(), share: z.number() })),
  /** Nogueira's index: 1 when every resample keeps the same set, 0 for sets drawn at random. */
  agreement: z.number().nullable(),
})
export type Stability = z.infer<typeof stabilitySchema>

/** The whole selection repeated in each outer fold of the working rows. */
export const nestedSchema = z.object({
  folds: outerFoldsSchema,
  metrics: z.array(comparisonSchema),
})
export type Nested = z.infer<typeof nestedSchema>

const selectionSchema = z.object({
  /** If either is true, only `selection.start` goes on from here. */
  ...statusSchema.shape,
  learner: learnerSchema,
  /** As saved if the selection is stale, or if the setup's metric is refused. */
  ...decisionSchema.shape,
  /** Why the setup's metric cannot be used, if it cannot. */
  refusal: z.string().nullable(),
  task: taskSchema,
  /** Of always giving the mean, or the class shares. The last two are null for regression. */
  baseline: z.object({
    score: z.number(),
    accuracy: z.number().nullable(),
    standardisedAccuracy: z.number().nullable(),
  }),
  columns: names,
  /** Those of the active branch. */
  pinned: names,
  branches: z.array(branchSchema),
  activeBranch: z.int(),
  /** Set where neighbouring rows are alike, and most of the gain is lost in unbroken stretches. */
  stretches: stretchesSchema.nullable(),
  /** How often this project's sealed test has been opened. */
  timesOpened: z.int(),
  /** Each of the rest is null until its route has been called. */
  holdout: holdoutSchema.nullable(),
  budgets: budgetsSchema.nullable(),
  substitutes: substitutesSchema.nullable(),
  stability: stabilitySchema.nullable(),
  nested: nestedSchema.nullable(),
})
export type Selection = z.infer<typeof selectionSchema>

const note = z.string().nullable().default(null)
const folds = z.int().min(2).max(20).default(defaultOuterFolds)

/** Every job but `start` works on the active branch, and each answers with the whole selection. */
const job = <Shape extends z.ZodRawShape>(title: string, request: Shape) => ({
  job: title,
  request: z.strictObject(request),
  result: selectionSchema,
})

export const selectionRoutes = {
  'selection.get': { request: nothing, result: selectionSchema.nullable() },
  /** Begins a new branch with every column. The other branches stay, unless they are stale or of an earlier version. */
  'selection.start': job('Starting the exclusion', {
    ordering: orderingSchema.default('sobol'),
    /** Whether a wide table loses its weakest columns in cheap rounds first. */
    screen: z.boolean().default(true),
    /** A shortcut for `selection.run`: only the columns that may be the weakest are estimated again at each step. */
    race: z.boolean().default(false),
    /** Takes up a branch that Winnow would only walk again, if there is one. */
    resume: z.boolean().default(false),
  }),
  'selection.suggest': job('Finding the next step', {}),
  /** Without `columns`, accepts the suggestion. Undone steps are redone if this is their next, and else kept as a branch. */
  'selection.remove': job('Removing a column', { columns: names.min(1).optional(), note }),
  'selection.bringBack': job('Bringing a column back', { column: z.string(), note }),
  /** For the active branch, whose pins `setup.keep` holds. Pinning a column that has been removed brings it back. */
  'selection.pin': job('Pinning a column', { column: z.string(), pinned: z.boolean().default(true), note }),
  /** `step` counts from 0. */
  'selection.note': job('Saving a note', { step: z.int().min(0), note }),
  /** The last step or pin. */
  'selection.undo': job('Undoing a step', {}),
  'selection.redo': job('Redoing a step', {}),
  /** Undoes or redoes until `position` steps stand. */
  'selection.goTo': job('Moving along the path', { position: z.int().min(0) }),
  /** A new active branch that shares the first `position` steps; by default all that stand. */
  'selection.branch': job('Starting a branch', {
    name: z.string().min(1).optional(),
    ordering: orderingSchema.optional(),
    position: z.int().min(0).optional(),
  }),
  'selection.switch': job('Switching branch', { branch: z.int() }),
  /** Both take the analyst's own steps first and walk the rest; `recommendation` then goes back to the recommended stop. */
  'selection.run': job('Removing columns', { until: z.enum(['recommendation', 'end']) }),
  /** Tests the columns that stand, or `columns`: on the sealed rows or, with none, in so many outer `folds`. */
  'selection.finish': job('Testing the final choice', {
    columns: names.min(1).optional(),
    /** Fits the kept columns in place of the project's learner. */
    learner: simplerLearnerSchema.nullable().default(null),
    folds,
    note,
  }),
  'selection.budgets': job('Finding the best set for each budget', {}),
  /** For the finished choice, or else for the columns that stand. */
  'selection.substitutes': job('Finding substitutes', {}),
  'selection.stability': job('Repeating the selection on resamples', {
    resamples: z.int().min(2).max(200).default(10),
  }),
  'selection.nested': job('Running nested validation', { folds }),
  /** Writes the final model: as SQL where the path ends in .sql, and else as ONNX. */
  'selection.exportModel': {
    job: 'Exporting the model',
    request: z.strictObject({ path: z.string() }),
    result: z.object({ path: z.string(), columns: names }),
  },
} satisfies Routes
