import { z } from 'zod'
import { countOf } from '../../src-shared/format.ts'
import { damagedModel, mostInputs, textOf, unsupportedModel, type InputSpec } from './runtime.ts'
import {
  buildEnsemble,
  justBelow,
  linkOf,
  treeRuntime,
  type Link,
  type TreeRuntime,
  type TreeSource,
} from './trees.ts'

const wholes = z.array(z.int())
const count = z.coerce.number().int().min(0).max(mostInputs)

/** Of the trees of a model that was trained with dropout. Older versions keep them beside the forest. */
const weightsSchema = z.array(z.number()).optional()

const treeSchema = z.object({
  left_children: wholes,
  right_children: wholes,
  split_indices: wholes,
  split_conditions: z.array(z.number().nullable()),
  default_left: z.array(z.union([z.int(), z.boolean()])),
  categories: wholes.default([]),
  categories_nodes: wholes.default([]),
  categories_segments: wholes.default([]),
  categories_sizes: wholes.default([]),
  tree_param: z.object({ size_leaf_vector: count.default(0) }),
})

const forestSchema = z.object({
  trees: z.array(treeSchema),
  tree_info: wholes,
  weight_drop: weightsSchema,
  gbtree_model_param: z.object({ num_parallel_tree: count.default(1) }),
  /** Since XGBoost 3.1: each column's categories, as numbers or as the bytes of texts. */
  cats: z
    .object({ enc: z.array(z.object({ offsets: wholes.optional(), values: z.array(z.number()) })) })
    .optional(),
})

const learnerSchema = z.object({
  attributes: z.object({ best_iteration: count.optional(), scikit_learn: z.string().optional() }),
  feature_names: z.array(z.string()).default([]),
  feature_types: z.array(z.string()).default([]),
  gradient_booster: z.object({
    name: z.string(),
    model: z.unknown().optional(),
    gbtree: z.object({ model: z.unknown() }).optional(),
    weight_drop: weightsSchema,
  }),
  learner_model_param: z.object({
    base_score: z.string(),
    num_class: count.max(10_000),
    num_feature: count,
    num_target: count.default(1),
  }),
  objective: z.object({ name: z.string() }),
})

const objectives = {
  identity: [
    'squarederror',
    'linear',
    'squaredlogerror',
    'pseudohubererror',
    'absoluteerror',
    'quantileerror',
  ].map((loss) => `reg:${loss}`),
  sigmoid: ['reg:logistic', 'binary:logistic', 'binary:logitraw'],
  softmax: ['multi:softprob', 'multi:softmax'],
  exp: ['count:poisson', 'reg:gamma', 'reg:tweedie'],
}

const unsupported = (what: string) => unsupportedModel('XGBoost', what)

function parsed<Body>(schema: z.ZodType<Body>, json: unknown): Body {
  const result = schema.safeParse(json)
  if (result.success) return result.data
  const [{ path, message }] = result.error.issues
  throw damagedModel('XGBoost', `${path.join('.')}: ${message}`)
}

/** `base_score` is a prediction, one for all outputs or a bracketed list; trees add to it before the link. */
function baseOf(text: string, objective: string, link: Link, outputs: number): number[] {
  const scores = text
    .replace(/^\[|\]$/g, '')
    .split(',')
    .map(Number.parseFloat)
  const base = Array.from({ length: outputs }, (_, output) => {
    const score = scores[scores.length === 1 ? 0 : output]
    if (link === 'exp') return Math.log(score)
    return link === 'sigmoid' && objective !== 'binary:logitraw' ? Math.log(score / (1 - score)) : score
  })
  if (base.every(Number.isFinite)) return base
  throw damagedModel('XGBoost', `its base_score is "${text}"`)
}

function sourceOf(tree: z.infer<typeof treeSchema>, output: number, weight: number): TreeSource {
  if (tree.tree_param.size_leaf_vector > 1) throw unsupported('the strategy multi_output_tree')
  const categories = new Map(
    tree.categories_nodes.map((node, index) => {
      const start = tree.categories_segments[index]
      return [node, new Set(tree.categories.slice(start, start + tree.categories_sizes[index]))]
    }),
  )
  return {
    root: 0,
    nodeAt(id) {
      const [left, right, input] = [tree.left_children[id], tree.right_children[id], tree.split_indices[id]]
      const condition = tree.split_conditions[id] ?? NaN
      if (left === undefined) return undefined
      if (left === -1) return [{ output, value: Math.fround(condition) * weight }]
      const gapGoesLeft = Boolean(tree.default_left[id])
      const listed = categories.get(id)
      // XGBoost sends the listed categories to the right.
      if (listed) return { input, test: listed, gapGoesLeft: !gapGoesLeft, left: right, right: left }
      return { input, test: justBelow(condition), gapGoesLeft, left, right }
    },
  }
}

function levelsOf(encoded: { offsets?: number[]; values: number[] } | undefined): string[] | undefined {
  if (!encoded?.values.length) return undefined
  const { offsets, values } = encoded
  if (!offsets) return values.map(String)
  return offsets.slice(1).map((end, index) => textOf(Uint8Array.from(values.slice(offsets[index], end))))
}

export function loadXgboost(json: unknown): TreeRuntime {
  const { learner } = parsed(z.object({ learner: learnerSchema }), json)
  const { gradient_booster: booster, learner_model_param: parameters, attributes } = learner
  const objective = learner.objective.name
  const link = linkOf(objective, objectives)
  if (!link) throw unsupported(`the objective ${objective}`)
  if (!['gbtree', 'dart'].includes(booster.name)) throw unsupported(`the booster ${booster.name}`)
  if (parameters.num_target > 1) throw unsupported(`${parameters.num_target} targets`)
  const forest = parsed(forestSchema, booster.gbtree?.model ?? booster.model)
  const outputs = Math.max(1, parameters.num_class)

  // After early stopping, XGBClassifier and XGBRegressor predict with the best round; a bare Booster uses all.
  const rounds =
    attributes.scikit_learn === undefined ? Infinity : (attributes.best_iteration ?? Infinity) + 1
  const used = forest.trees.slice(
    0,
    rounds * outputs * Math.max(1, forest.gbtree_model_param.num_parallel_tree),
  )
  const trees = buildEnsemble(
    'XGBoost',
    {
      inputs: parameters.num_feature,
      base: baseOf(parameters.base_score, objective, link, outputs),
      link,
      single: true,
    },
    used.map((tree, index) =>
      sourceOf(tree, forest.tree_info[index], (forest.weight_drop ?? booster.weight_drop)?.[index] ?? 1),
    ),
  )
  const inputs = Array.from({ length: parameters.num_feature }, (_, index): InputSpec => {
    const name = learner.feature_names[index] ?? null
    if (learner.feature_types[index] !== 'c') return { name, kind: 'number' }
    return { name, kind: 'category', levels: levelsOf(forest.cats?.enc[index]) }
  })
  return treeRuntime(trees, {
    summary: `XGBoost, ${countOf(used.length, 'tree')}, objective ${objective}`,
    inputs,
    keepsNames: true,
    // Names come from a data frame, whose categories are coded by rank; a bare array holds the codes themselves.
    codesAreNumbers: learner.feature_names.length === 0,
    notes:
      used.length < forest.trees.length
        ? [
            `The model stopped early, so its best ${countOf(rounds, 'round')} are used, as its own predict does.`,
          ]
        : [],
  })
}
