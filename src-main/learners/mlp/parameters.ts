import { z } from 'zod'

/** How a feature becomes inputs: a scaled number, with a flag where training met gaps, or flags for the commonest levels. */
const encodingSchema = z.union([
  z.object({ centre: z.number(), slope: z.number(), flagsGaps: z.boolean() }),
  z.object({
    /** -1 is a gap. */
    levels: z.array(z.int().min(-1)),
    /** Further inputs, each with a number for every level and last for a gap. */
    means: z.array(z.array(z.number())).optional(),
  }),
])
export type Encoding = z.infer<typeof encodingSchema>

export const mlpParametersSchema = z.object({
  kind: z.literal('mlp'),
  /** One for each feature. */
  encodings: z.array(encodingSchema),
  hidden: z.array(z.int().min(1)).min(1),
  /** The network gives a logit for each class, or for a number (value − centre) / scale. */
  output: z.union([
    z.object({ classes: z.int().min(1) }),
    z.object({ centre: z.number(), scale: z.number() }),
  ]),
  weights: z.array(z.number()),
})
export type MlpParameters = z.infer<typeof mlpParametersSchema>
