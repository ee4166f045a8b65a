import type { Estimate } from '../../src-shared/estimate.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { addScaled } from '../compute/matrices.ts'
import { createPause } from '../compute/pause.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import type { Subset } from '../learners/learner.ts'
import { baselineErrors, errorsOf, inNameOrder, type Estimator } from './estimator.ts'
import { ratioInterval, withMargin } from '../evaluation/intervals.ts'
import { planShapley } from './plan.ts'
import { sampleShapley } from './sampled-shapley.ts'
import { shapleyWeights } from './shapley-weights.ts'

export interface ShapleyEffects {
  kind: 'exact' | 'sampled'
  /** In the order of the variables that were given. */
  effects: Estimate[]
}

const subsetsPerChunk = 1024
/** Beyond this only each chunk's sums are cached: enough to resume, at a fiftieth of the room. */
const mostVariablesWithCachedSubsets = 15

/** Of `variables` among themselves, as the estimator's method asks. Null where that is `off`, or `auto` finds it too dear. */
export async function shapleyEffects(
  estimator: Estimator,
  variables: Subset,
  run: Run,
): Promise<ShapleyEffects | null> {
  const { kind, orders } = planShapley(estimator, variables.length)
  if (kind === 'off') return null
  const ordered = inNameOrder(estimator.data, variables)
  const effects = await (kind === 'sampled'
    ? sampledEffects(estimator, ordered, orders, run)
    : orders > 0
      ? sweptEffects(estimator, ordered, orders, run)
      : exactEffects(estimator, ordered, run))
  return { kind, effects: variables.map((variable) => effects[ordered.indexOf(variable)]) }
}

async function sampledEffects(estimator: Estimator, variables: Subset, orders: number, run: Run) {
  const sampled = await sampleShapley(estimator, variables, orders, run)
  return sampled.map(({ value, rowMargin, orderMargin }) =>
    withMargin(value, Math.hypot(rowMargin, orderMargin)),
  )
}

async function sweptEffects(estimator: Estimator, variables: Subset, orders: number, run: Run) {
  const values = (await estimator.sweep?.effects(variables, run)) ?? []
  const sampled = await sampleShapley(estimator, variables, orders, run)
  return sampled.map(({ rowMargin }, place) => withMargin(values[place], rowMargin))
}

async function exactEffects(estimator: Estimator, variables: Subset, run: Run): Promise<Estimate[]> {
  const baseline = await baselineErrors(estimator, run)
  const blocks = baseline.length
  const total = 2 ** variables.length
  const weights = shapleyWeights(variables.length)
  const names = variables.map((variable) => estimator.data.variables[variable].name)
  const keep = variables.length <= mostVariablesWithCachedSubsets

  // The last variables vary fastest, so that a chunk's subsets share their first ones, and the work on them.
  const holds = (mask: number, place: number) => (mask >> (variables.length - 1 - place)) & 1

  async function sumChunk(first: number): Promise<Float64Array> {
    const masks = range(Math.min(subsetsPerChunk, total - first)).map((offset) => first + offset)
    const subsets = masks.map((mask) => variables.filter((_, place) => holds(mask, place)))
    const withinAll: Run = {
      ...run,
      progress: (chunk) =>
        run.progress({ ...chunk, done: first + masks.length - chunk.total + chunk.done, total }),
    }
    const errors = await errorsOf(estimator, subsets, withinAll, { stage: 'Exact Shapley effects', keep })
    const sums = new Float64Array(variables.length * blocks)
    const ofVariable = variables.map((_, place) => sums.subarray(place * blocks, (place + 1) * blocks))
    masks.forEach((mask, index) => {
      const size = subsets[index].length
      const explained = baseline.map((error, block) => error - errors[index][block])
      ofVariable.forEach((into, place) =>
        addScaled(into, explained, holds(mask, place) ? weights[size - 1] : -weights[size]),
      )
    })
    return sums
  }

  const sums = new Float64Array(variables.length * blocks)
  const pause = createPause(run.signal)
  for (let first = 0; first < total; first += subsetsPerChunk) {
    await pause()
    const key = fingerprint('shapley-chunk', estimator.key(variables), names, first)
    let chunk = run.cache.get(key)
    if (!chunk) run.cache.set(key, (chunk = await sumChunk(first)))
    addScaled(sums, chunk, 1)
  }
  return variables.map((_, place) =>
    ratioInterval(
      sums.subarray(place * blocks, (place + 1) * blocks),
      baseline,
      estimator.method.level,
      estimator,
    ),
  )
}
