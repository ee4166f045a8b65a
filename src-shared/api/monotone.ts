import { z } from 'zod'
import { estimateSchema } from '../estimate.ts'
import { learnerSchema, metricSchema, setupSchema, taskSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'
import { savedResult, statusSchema } from './saved.ts'

/** The learner with and without the directions: out of fold in the working rows, with every column. */
export const monotoneCostSchema = z.object({
  directions: setupSchema.shape.monotone,
  learner: learnerSchema,
  task: taskSchema,
  rows: z.int(),
  level: z.number(),
  /** The skill first. `cost` is how much worse the constrained score is, paired. */
  metrics: z.array(
    z.object({
      metric: metricSchema,
      free: estimateSchema,
      constrained: estimateSchema,
      cost: estimateSchema,
    }),
  ),
})
export type MonotoneCost = z.infer<typeof monotoneCostSchema>

/** Both give null while no column has a direction. */
export const monotoneRoutes = {
  'monotoneCost.compute': {
    job: 'Measuring what the directions cost',
    request: nothing,
    result: monotoneCostSchema.extend(statusSchema.shape).nullable(),
  },
  'monotoneCost.get': { request: nothing, result: savedResult(monotoneCostSchema) },
} satisfies Routes
