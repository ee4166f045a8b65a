import type { Estimate } from '../../src-shared/estimate.ts'
import { addScaled } from '../compute/matrices.ts'
import type { Run } from '../compute/run.ts'
import { range, sum } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { marginOf, ratioInterval, withMargin } from '../evaluation/intervals.ts'
import { baselineErrors, type Estimator } from '../importance/estimator.ts'
import { gainsOf } from '../importance/gains.ts'
import { planShapley } from '../importance/plan.ts'
import { drawnOrder } from '../importance/sampled-shapley.ts'
import type { Subset } from '../learners/learner.ts'
import type { SelectionProblem } from './problem.ts'

/** A table with more columns gets Shapley forecasts only for the last steps, where they are cheap. */
const mostColumnsSampled = 16
const lastColumns = 6
/** Where each subset takes a refit, a table beyond this size has exact effects only for its very last columns. */
const smallTable = { columns: 8, rows: 10_000 }
const veryLastColumns = 4
/** In the units of `Estimator.cost`: what an analyst will wait for in one step. */
const mostExactWork = 2000

/** Which Shapley effects are worth computing at a step whose column is chosen in another way. */
export function shapleyForecastFor(
  { estimator, data, method }: SelectionProblem,
  left: number,
): 'all' | 'chosen' | 'none' {
  if (method.shapley !== 'auto') return method.shapley === 'off' ? 'none' : 'all'
  const all = data.variables.length
  if (all > mostColumnsSampled && left > lastColumns) return 'none'
  const { kind, work } = planShapley(estimator, left)
  if (kind !== 'exact') return 'chosen'
  if (all <= smallTable.columns && data.rows <= smallTable.rows) return 'all'
  const refitsEach = estimator.folds && !estimator.sweep
  return work <= mostExactWork && (!refitsEach || left <= veryLastColumns) ? 'all' : 'chosen'
}

/**
 * One variable's Shapley effect from one coalition of each size. Coalitions come in complementary pairs, so each of the
 * other variables is in exactly half of them.
 */
export async function sampleShapleyOf(
  estimator: Estimator,
  variables: Subset,
  chosen: number,
  run: Run,
): Promise<Estimate> {
  const others = without(variables, [chosen])
  const steps = range(variables.length).map((size) => {
    const pair = Math.min(size, others.length - size)
    const order = drawnOrder(estimator, others, pair)
    const before = size === pair ? order.slice(0, size) : order.slice(pair)
    return { before, after: [...before, chosen], draw: pair > 0 ? pair : undefined }
  })
  const baseline = await baselineErrors(estimator, run)
  const gains = await gainsOf(estimator, steps, run, 'Sampled Shapley effect')
  const { level } = estimator.method
  const count = gains.length
  const meanGain = new Float64Array(baseline.length)
  for (const gain of gains) addScaled(meanGain, gain, 1 / count)
  const { value, high } = ratioInterval(meanGain, baseline, level, estimator)
  // With one draw in each stratum, neighbouring strata stand in for repeats.
  const values = gains.map((gain) => sum(gain) / sum(baseline))
  const jumps = sum(values.slice(1).map((next, size) => (next - values[size]) ** 2))
  return withMargin(
    value,
    Math.hypot(high - value, marginOf(jumps / (2 * (count - 1) * count), count, level)),
  )
}
