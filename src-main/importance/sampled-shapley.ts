// Shapley effects from random orders of the variables, each walked both ways, which is exact for pairwise interactions.
// What a variable adds when it comes first or last is known exactly, so only the places between are sampled.
import { addScaled } from '../compute/matrices.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { range, sampleVariance, sum } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Subset } from '../learners/learner.ts'
import { baselineErrors, valuesOf, type Estimator } from './estimator.ts'
import { gainsOf, type Step } from './gains.ts'
import { marginOf, ratioInterval } from '../evaluation/intervals.ts'

export interface SampledEffect {
  value: number
  /** From having only these rows. */
  rowMargin: number
  /** From walking only these orders. */
  orderMargin: number
}

/**
 * A variable's place depends on its name alone. So when another variable is dropped, each order stays as it was, and every
 * subset that lacked that variable is in the cache already.
 */
export const drawnOrder = ({ data, seed }: Estimator, variables: Subset, draw: number): number[] =>
  variables
    .map((variable) => ({ variable, key: deriveSeed(seed, 'order', draw, data.variables[variable].name) }))
    .sort((a, b) => a.key - b.key)
    .map(({ variable }) => variable)

function drawOrders(estimator: Estimator, variables: Subset, count: number): number[][] {
  const orders: number[][] = []
  const timesAtAnEnd = new Map<number, number>()
  // A spread needs two samples from between the ends.
  const mostAtAnEnd = variables.length > 3 ? count - 2 : count
  for (let draw = 0; orders.length < count; draw++) {
    const order = drawnOrder(estimator, variables, draw)
    const ends = [order[0], order[order.length - 1]]
    if (ends.some((variable) => timesAtAnEnd.get(variable) === mostAtAnEnd)) continue
    for (const variable of new Set(ends)) timesAtAnEnd.set(variable, (timesAtAnEnd.get(variable) ?? 0) + 1)
    orders.push(order)
  }
  return orders
}

const stepsAt = (order: number[], place: number, draw?: number): Step[] => [
  { before: order.slice(0, place), after: order.slice(0, place + 1), draw },
  { before: order.slice(place + 1), after: order.slice(place), draw },
]

export async function sampleShapley(
  estimator: Estimator,
  variables: Subset,
  orderCount: number,
  run: Run,
): Promise<SampledEffect[]> {
  const count = variables.length
  const drawn = drawOrders(estimator, variables, orderCount)
  const samples = variables.map((variable) => {
    const others = without(variables, [variable])
    const inner = (count > 3 ? drawn : [others.toSpliced(1, 0, variable)])
      .map((order, draw) => ({ order, place: order.indexOf(variable), draw: count > 3 ? draw : undefined }))
      .filter(({ place }) => place > 0 && place < count - 1)
    return [
      stepsAt([variable, ...others], 0),
      ...inner.map(({ order, place, draw }) => stepsAt(order, place, draw)),
    ]
  })

  const baseline = await baselineErrors(estimator, run)
  const gains = await gainsOf(estimator, samples.flat(2), run, 'Sampled Shapley effects')
  let next = 0
  function meanGain({ length }: Step[]): Float64Array {
    const gain = new Float64Array(baseline.length)
    for (const own of gains.slice(next, (next += length))) addScaled(gain, own, 1 / length)
    return gain
  }

  const scale = sum(baseline)
  const { level } = estimator.method
  const innerShare = Math.max(count - 2, 0) / count
  const effects = samples.map((ofVariable) => {
    const [atEnds, ...inner] = ofVariable.map(meanGain)
    const gain = atEnds.map((part) => part * (1 - innerShare))
    for (const sample of inner) addScaled(gain, sample, innerShare / inner.length)
    const { value, high } = ratioInterval(gain, baseline, level, estimator)
    const values = inner.map((sample) => (innerShare * sum(sample)) / scale)
    const variance = inner.length > 1 ? sampleVariance(values) / inner.length : 0
    const orderMargin = variance > 0 ? marginOf(variance, inner.length, level) : 0
    return { value, variance, rowMargin: high - value, orderMargin }
  })

  // The effects must sum to v(variables). The gap is sampling error, so it goes to those whose samples varied.
  const [whole] = await valuesOf(estimator, [variables], run)
  const gap = whole - sum(effects.map(({ value }) => value))
  const spread = sum(effects.map(({ variance }) => variance))
  return range(count).map((place) => {
    const { value, variance, rowMargin, orderMargin } = effects[place]
    return { value: value + gap * (spread > 0 ? variance / spread : 1 / count), rowMargin, orderMargin }
  })
}
