// What the estimators that fit no learner have in common.
import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import type { Caveat } from '../../../src-shared/importance-facts.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import type { Run } from '../../compute/run.ts'
import { range, sum } from '../../compute/statistics.ts'
import type { WorkerTask } from '../../compute/worker-task.ts'
import type { Subset } from '../../learners/learner.ts'
import type { Dataset, Feature } from '../../table/dataset.ts'
import { makeBlocks, type Blocks } from '../../evaluation/blocks.ts'
import { effectiveRows } from '../../table/weights.ts'
import { kindOf, targetKey } from '../../targets/kinds.ts'
import { inNameOrder, valuesOf, type ErrorSource } from '../estimator.ts'

/** What their worker tasks are given. In a task, a variable is its place in `variables`. */
export interface Sample {
  data: Dataset
  blocks: Blocks
  /** Each variable's features, all in the order of their names, so that no sum depends on the file's column order. */
  variables: Feature[][]
}

/** Gets subsets in dictionary order, each with its variables rising, so that one often extends the one before. */
export type SubsetTask<Context, Output> = WorkerTask<Context, Subset[], Output[]>

export const sampleOf = (data: Dataset): Sample => ({
  data,
  blocks: makeBlocks(data),
  variables: inNameOrder(data, range(data.variables.length)).map((variable) =>
    data.variables[variable].features
      .map((feature) => data.features[feature])
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
  ),
})

/** From a dataset's variables to a sample's. */
export function placesIn({ data }: Sample): (subset: Subset) => number[] {
  const places = new Int32Array(data.variables.length)
  inNameOrder(data, range(places.length)).forEach((variable, place) => (places[variable] = place))
  return (subset) => subset.map((variable) => places[variable]).sort((a, b) => a - b)
}

export function sharedPrefix(first: Subset, second: Subset): number {
  let length = 0
  while (length < first.length && first[length] === second[length]) length++
  return length
}

function inDictionaryOrder(first: Subset, second: Subset): number {
  const place = sharedPrefix(first, second)
  return (first[place] ?? -1) - (second[place] ?? -1)
}

const mostSubsetsPerTask = 256

export async function forEachInPool<Context extends Sample, Output>(
  task: SubsetTask<Context, Output>,
  sample: Context,
  subsets: readonly Subset[],
  run: Run,
  deliver: (index: number, output: Output) => void,
): Promise<void> {
  const placed = subsets.map(placesIn(sample))
  const order = range(placed.length).sort((a, b) => inDictionaryOrder(placed[a], placed[b]))
  const size = Math.min(mostSubsetsPerTask, Math.ceil(order.length / run.pool.size / 2))
  await Promise.all(
    range(Math.ceil(order.length / size)).map(async (chunk) => {
      const indices = order.slice(chunk * size, (chunk + 1) * size)
      const input = indices.map((index) => placed[index])
      const outputs = await run.pool.run(task, sample, input, run.signal)
      indices.forEach((index, place) => deliver(index, outputs[place]))
    }),
  )
}

/** `variant` names whatever else the context holds. */
export function pooledErrors<Context extends Sample>(
  task: SubsetTask<Context, Float64Array>,
  sample: Context,
  variant: unknown = null,
): ErrorSource {
  const { target, weights, groups, times } = sample.data
  const place = placesIn(sample)
  let sampleKey: string | undefined
  const describe = () =>
    fingerprint(
      task.name,
      variant,
      targetKey(target),
      weights,
      groups,
      times,
      sample.variables.map((features) => features.map(({ levels, values }) => [levels, fingerprint(values)])),
    )
  return {
    key: (subset) => `${(sampleKey ??= describe())}${fingerprint(place(subset))}`,
    compute: (subsets, run, deliver) => forEachInPool(task, sample, subsets, run, deliver),
  }
}

/** A fit to the very rows that it is scored on flatters by its parameters: this is adjusted R² less R². */
export async function inSampleShortfalls(
  source: ErrorSource,
  countParameters: SubsetTask<Sample, number>,
  sample: Sample,
  subsets: readonly Subset[],
  run: Run,
): Promise<number[]> {
  const rows = effectiveRows(sample.data)
  const shortfalls = await valuesOf(source, subsets, run)
  await forEachInPool(countParameters, sample, subsets, run, (index, parameters) => {
    shortfalls[index] = ((shortfalls[index] - 1) * (parameters - 1)) / Math.max(rows - parameters, 1)
  })
  return shortfalls
}

/** The target as columns whose variances are summed. Of two classes one is enough, since the other mirrors it. */
export function targetColumns({ target }: Dataset): Float64Array[] {
  const { outputs, outcome } = kindOf(target)
  const columns = range(outputs(target)).map((k) => target.values.map((_, row) => outcome(target, row, k)))
  if (!predictsProbabilities(target)) return columns.map(standardised)
  return columns.length === 2 ? columns.slice(1) : columns
}

/** With mean 0 and variance 1. A gap becomes the mean. */
export function standardised(values: Float64Array): Float64Array {
  const present = values.filter((value) => !Number.isNaN(value))
  if (present.every((value) => value === present[0])) return new Float64Array(values.length)
  const centre = sum(present) / present.length
  const spread = Math.sqrt(sum(present.map((value) => (value - centre) ** 2)) / present.length)
  return values.map((value) => (Number.isNaN(value) ? 0 : (value - centre) / spread))
}

/** `flattery` applies once there are fewer than 20 rows for each of the `parameters`. */
export function caveatsOf({ rows, times }: Dataset, parameters = 0, ...flattery: Caveat[]): Caveat[] {
  return [...(parameters > rows / 20 ? flattery : []), ...(times ? [{ code: 'ignores-time' } as const] : [])]
}
