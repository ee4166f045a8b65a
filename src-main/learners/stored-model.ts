import { z } from 'zod'
import { repairSchema } from '../../src-shared/repairs.ts'
import { learnerSchema, type LearnerName } from '../../src-shared/setup.ts'
import type { Dataset } from '../table/dataset.ts'
import { links } from '../targets/link.ts'
import { mlpParametersSchema } from './mlp/parameters.ts'

const index = z.int().min(0)
const numbers = z.array(z.number())

/** A row's scores start at `base`, each tree or term adds to them, and `link` turns them into predictions. */
const additive = { link: z.enum(links), base: numbers.min(1), cuts: numbers.optional() }

const treesSchema = z.object({
  kind: z.literal('trees'),
  ...additive,
  trees: z.array(
    z.object({
      /** The first score that a leaf's numbers are added to. */
      output: index,
      /** The root is first. A child is another split, or where negative the leaf `~child`. */
      splits: z.array(
        z.object({
          feature: index,
          /** Where it is given, the number that is tested is the level's entry in this one of `levelMeans`. */
          means: index.optional(),
          /** The largest number that goes left, or the levels that do not go where gaps go. */
          rule: z.union([z.number(), z.array(index)]),
          gapsLeft: z.boolean(),
          left: z.int(),
          right: z.int(),
        }),
      ),
      leaves: numbers,
    }),
  ),
  /** Each has a number for every level of a category, and last for a gap. */
  levelMeans: z.array(numbers).optional(),
})

const linearSchema = z.object({
  kind: z.literal('linear'),
  ...additive,
  /** One for each feature. Each list has a number for each score. */
  terms: z.array(
    z.union([
      /** A value beyond the `limits` counts as the nearer one. */
      z.object({ centre: z.number(), slopes: numbers, gap: numbers, limits: numbers.length(2).optional() }),
      /** A broken line through `heights` at the `knots`, and level beyond them. */
      z.object({ knots: numbers.min(2), heights: z.array(numbers), gap: numbers }),
      z.object({ levels: z.array(z.object({ level: index, effects: numbers })), gap: numbers }),
    ]),
  ),
})

/** The weighted mean of its members' predictions. They all read the same features. */
const blendSchema = z.object({
  kind: z.literal('blend'),
  members: z.array(
    z.object({
      learner: learnerSchema,
      weight: z.number(),
      parameters: z.discriminatedUnion('kind', [treesSchema, linearSchema]),
    }),
  ),
})

const singleSchema = z.discriminatedUnion('kind', [
  treesSchema,
  linearSchema,
  blendSchema,
  mlpParametersSchema,
])
export type SingleParameters = z.infer<typeof singleSchema>

/** One model for each target, whose predictions stand side by side. They all read the same features. */
const severalSchema = z.object({ kind: z.literal('several'), parts: z.array(singleSchema) })

export const storedModelSchema = z.object({
  learner: learnerSchema,
  features: z.array(
    z.object({
      name: z.string(),
      column: z.string(),
      levels: z.array(z.string()).nullable(),
      datePart: z.enum(['days', 'month', 'weekday']).nullable(),
    }),
  ),
  target: z.object({
    name: z.string(),
    classes: z.array(z.string()).nullable(),
    /** Of several targets: what each of a row's numbers is. */
    outputs: z.array(z.string()).optional(),
  }),
  parameters: z.discriminatedUnion('kind', [...singleSchema.options, severalSchema]),
  /** Those that its rows had. `predict` takes a repaired table; an export applies them itself. */
  repairs: z.array(repairSchema).optional(),
})

/** A fitted model as JSON. */
export type StoredModel = z.infer<typeof storedModelSchema>
export type ModelParameters = StoredModel['parameters']

/** `parameters` know a feature by its place in `features`. */
export const storedModelOf = (
  learner: LearnerName,
  data: Dataset,
  features: readonly number[],
  parameters: ModelParameters,
): StoredModel => ({
  learner,
  features: features
    .map((feature) => data.features[feature])
    .map(({ name, column, levels, datePart }) => ({ name, column, levels, datePart })),
  target: { name: data.target.name, classes: data.target.classes },
  parameters,
})

export const blendOf = (model: Pick<StoredModel, 'parameters'> | null) =>
  model?.parameters.kind === 'blend'
    ? model.parameters.members.map(({ learner, weight, parameters: { link } }) => ({
        learner,
        ...(link === 'floored' && { isPlain: true }),
        weight,
      }))
    : null
