import { z } from 'zod'
import { estimatorCatalog } from './catalog/estimators.ts'
import { learnerCatalog } from './catalog/learners.ts'
import { metricNames } from './catalog/metrics.ts'
import { namesIn } from './catalog/names.ts'
import { stopCatalog } from './catalog/stops.ts'
import { targetCatalog } from './catalog/targets.ts'
import { repairSchema } from './repairs.ts'

export const taskSchema = z.enum(namesIn(targetCatalog))
export type Task = z.infer<typeof taskSchema>

export const learnerSchema = z.enum(namesIn(learnerCatalog))
export type LearnerName = z.infer<typeof learnerSchema>

export const estimatorSchema = z.enum(namesIn(estimatorCatalog))

export const shapleyModeSchema = z.enum(['auto', 'exact', 'sampled', 'off'])
export type ShapleyMode = z.infer<typeof shapleyModeSchema>

export const backendSchema = z.enum(['auto', 'cpu', 'webgpu', 'tensorflow'])
export type BackendChoice = z.infer<typeof backendSchema>

export const metricSchema = z.enum(metricNames)
export type MetricName = z.infer<typeof metricSchema>

export const stopSchema = z.enum(namesIn(stopCatalog))
export type StopName = z.infer<typeof stopSchema>

export const directionSchema = z.enum(['up', 'down'])
export type Direction = z.infer<typeof directionSchema>

/** With both a time and a group. `late-groups` is `new-groups` with only those that begin after the working rows end. */
export const testOnSchema = z.enum(['later-rows', 'new-groups', 'late-groups'])
export type TestOn = z.infer<typeof testOnSchema>

export const rowOrderSchema = z.enum(['oldest-first', 'newest-first'])

const column = z.string().nullable()
const columns = z.array(z.string())

/** Which rows and columns are studied, and how they are split. */
export const dataSetupSchema = z.strictObject({
  target: column,
  /** Predicted beside `target`, from the same columns. A task then holds for each. */
  otherTargets: columns,
  task: taskSchema.nullable(),
  positiveClass: z.string().nullable(),
  /** For a count: how long, or how much, each row was at risk. */
  exposure: column,
  /** For grades: their names, lowest first. Numbers and the usual scales need none. */
  order: z.array(z.string()),
  /** For survival, where `target` is the follow-up time: whether it ended in the event. `positiveClass` is its value. */
  event: column,
  /** For survival: the time at which risks are given. Null for the median follow-up. */
  horizon: z.number().positive().nullable(),
  ignore: columns,
  /** Pinned: never removed, and used even if flagged as constant or an identifier. */
  keep: columns,
  /** Used as a feature although a check would leave it out. */
  include: columns,
  protect: columns,
  group: column,
  /** Without a `group`: group the rows that are found to be copies, or of one customer. */
  autoGroup: z.boolean(),
  time: column,
  /** Without a `time`: the order of the rows is time. */
  rowOrder: rowOrderSchema.nullable(),
  /** The weekday and month of the time are features. */
  calendar: z.boolean(),
  testOn: testOnSchema,
  weight: column,
  /** Marks the rows of the sealed test set. */
  testColumn: column,
  /** Columns that count as one variable. A member may hold `*`. */
  columnGroups: z.array(z.object({ name: z.string().min(1), members: columns.min(1) })),
  repairs: z.array(repairSchema),
  /** Wild values of the target are limited in fitting and choosing. */
  limitWild: z.boolean(),
  sampleRows: z.int().min(10).nullable(),
  /** With 0 no row is sealed, and nested validation is the test. */
  testShare: z
    .number()
    .min(0)
    .max(0.5)
    .refine((share) => share === 0 || share >= 0.05, 'The test share must be 0, or at least 0.05 (5%)'),
  seed: z.int().min(0).max(0xffffffff),
})

/** How the value of a set of columns is estimated. */
const methodSetupSchema = z.strictObject({
  learner: learnerSchema,
  /** As one of these columns rises, the prediction never moves against its direction. Sorted, so that order outdates nothing. */
  monotone: z
    .array(z.object({ column: z.string(), direction: directionSchema }))
    .overwrite((given) => given.toSorted((a, b) => (a.column < b.column ? -1 : 1))),
  estimator: estimatorSchema,
  shapley: shapleyModeSchema,
  /** The most subsets that Shapley effects may evaluate; null picks by cost. */
  budget: z.int().min(2).nullable(),
  folds: z.int().min(2).max(20),
  level: z.number().min(0.5).max(0.999),
})

/** What decides where to stop. Changing these does not outdate an index. */
const decisionSetupSchema = z.strictObject({
  metric: metricSchema,
  cutoff: z.number().gt(0).lt(1),
  stop: stopSchema,
  /** Where it is set, it decides in place of `stop`. */
  tolerance: z.number().min(0).nullable(),
  costs: z.array(z.object({ column: z.string(), cost: z.number().min(0) })),
})

export const setupSchema = dataSetupSchema.extend(methodSetupSchema.shape).extend(decisionSetupSchema.shape)
export type DataSetup = z.infer<typeof dataSetupSchema>
export type MethodSetup = z.infer<typeof methodSetupSchema>
export type Setup = z.infer<typeof setupSchema>

export const targetsOf = ({ target, otherTargets }: Pick<Setup, 'target' | 'otherTargets'>): string[] =>
  target === null ? [] : [target, ...otherTargets]

export const hasTime = ({ time, rowOrder }: DataSetup): boolean => time !== null || rowOrder !== null

export const defaultSetup: Setup = {
  target: null,
  otherTargets: [],
  task: null,
  positiveClass: null,
  exposure: null,
  order: [],
  event: null,
  horizon: null,
  ignore: [],
  keep: [],
  include: [],
  protect: [],
  group: null,
  autoGroup: true,
  time: null,
  rowOrder: null,
  calendar: true,
  testOn: 'later-rows',
  weight: null,
  testColumn: null,
  columnGroups: [],
  repairs: [],
  limitWild: true,
  sampleRows: null,
  testShare: 0.2,
  seed: 0,
  learner: 'auto',
  monotone: [],
  estimator: 'learner',
  shapley: 'auto',
  budget: null,
  folds: 5,
  level: 0.9,
  metric: 'r2',
  cutoff: 0.5,
  stop: 'best',
  tolerance: null,
  costs: [],
}
