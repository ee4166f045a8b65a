import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { learnerSchema, metricSchema, taskSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'
import { savedResult, statusSchema } from './saved.ts'

/** A plain one is fitted to counts or amounts as numbers, with no link. */
const member = { learner: learnerSchema, isPlain: z.boolean().optional() }

/** The members of a blend. Their weights sum to 1. */
export const blendSchema = z.array(z.object({ ...member, weight: z.number() }))
export type Blend = z.infer<typeof blendSchema>

/** Out of fold in the working rows, with every column. */
export const learnerScoresSchema = z.object({
  task: taskSchema,
  rows: z.int(),
  level: z.number(),
  /** The skill first. */
  metrics: z.array(metricSchema),
  learners: z.array(
    z.object({
      ...member,
      /** One for each metric; null where these rows cannot give it. */
      scores: z.array(estimateSchema.nullable()),
      /** How much less skill it has than the blend, paired. Null for the blend. */
      behindBlend: estimateSchema.nullable(),
    }),
  ),
  blend: blendSchema,
})
export type LearnerScores = z.infer<typeof learnerScoresSchema>

export const learnerScoresRoutes = {
  /** Whether the comparison is so little work that it may start unasked. */
  'learnerScores.isQuick': { request: nothing, result: z.boolean() },
  'learnerScores.compute': {
    job: 'Comparing the learners',
    request: nothing,
    result: learnerScoresSchema.extend(statusSchema.shape),
  },
  'learnerScores.get': { request: nothing, result: savedResult(learnerScoresSchema) },
} satisfies Routes
