import { z } from 'zod'
import { simplerLearners } from '../catalog/learners.ts'
import { estimateSchema } from '../estimate.ts'
import { learnerSchema, metricSchema, taskSchema } from '../setup.ts'
import type { Routes } from './route.ts'

export const simplerLearnerSchema = z.enum(simplerLearners)
export type SimplerLearner = z.infer<typeof simplerLearnerSchema>

/** Out of fold in the working rows, with one set of columns, in the metric that decides. */
export const simplerCostsSchema = z.object({
  task: taskSchema,
  metric: metricSchema,
  level: z.number(),
  /** The project's own learner. */
  learner: learnerSchema,
  score: z.number(),
  /** `loss` is paired, and positive where the simpler learner does worse. */
  simpler: z.array(z.object({ learner: simplerLearnerSchema, score: z.number(), loss: estimateSchema })),
})
export type SimplerCosts = z.infer<typeof simplerCostsSchema>

export const simplerRoutes = {
  /** Looks at no sealed row, and saves nothing. Null where no learner is simpler than the project's. */
  'simpler.compare': {
    job: 'Trying simpler learners',
    request: z.strictObject({ columns: z.array(z.string()).min(1) }),
    result: simplerCostsSchema.nullable(),
  },
} satisfies Routes
