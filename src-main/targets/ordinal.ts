// Ordered grades, scored by the ranked probability score and fitted by proportional odds.
import { range, sigmoid, sum } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import { classification } from './classification.ts'
import type { EncodedTarget, TargetKind, TrainingTarget } from './target-kind.ts'

/** How far beyond the others lies the cut of a lowest or highest grade that training lacks. */
const farLogit = 16
const mostSteps = 100
/** The error after a Newton step is about the square of the step. */
const settled = 1e-3

/** ln(1 + eˣ), from the sigmoid of x. */
const softplus = (x: number, chance: number) => (x > 0 ? x - Math.log(chance) : -Math.log(1 - chance))

/** Training rows, with their grades counted among those that they hold. */
interface Graded {
  ranks: Int32Array
  weights: Float64Array
  /** The weight of each rank. */
  masses: number[]
}

/** The cuts of the marginal shares, moved and stretched as the scores' mean and spread suggest. */
function firstCuts({ weights, masses }: Graded, scores: ArrayLike<number>): number[] {
  const total = sum(masses)
  let [centre, squares] = [0, 0]
  for (let row = 0; row < weights.length; row++) {
    centre += (weights[row] * scores[row]) / total
    squares += (weights[row] * scores[row] ** 2) / total
  }
  const stretch = Math.sqrt(1 + (3 * Math.max(squares - centre ** 2, 0)) / Math.PI ** 2)
  return masses
    .slice(1)
    .map((_, cut) => centre + stretch * Math.log(sum(masses.slice(0, cut + 1)) / sum(masses.slice(cut + 1))))
}

/** Newton's step for the cuts. Only neighbours meet in the Hessian, so one sweep each way solves it. */
function stepFor(cuts: number[], { ranks, weights, masses }: Graded, scores: ArrayLike<number>) {
  const [slopes, bends, ties] = range(3).map(() => new Float64Array(cuts.length))
  for (let row = 0; row < ranks.length; row++)
    for (let cut = Math.max(ranks[row] - 1, 0); cut <= ranks[row] && cut < cuts.length; cut++) {
      const upTo = sigmoid(cuts[cut] - scores[row])
      slopes[cut] += weights[row] * (upTo - Number(cut === ranks[row]))
      bends[cut] += weights[row] * Math.max(upTo * (1 - upTo), 1e-12)
    }
  for (let cut = 1; cut < cuts.length; cut++) {
    const push = 1 / Math.expm1(cuts[cut] - cuts[cut - 1])
    ties[cut] = masses[cut] * push * (1 + push)
    slopes[cut - 1] += masses[cut] * push
    bends[cut - 1] += ties[cut]
    const share = ties[cut] / bends[cut - 1]
    slopes[cut] += share * slopes[cut - 1] - masses[cut] * push
    bends[cut] += ties[cut] * (1 - share)
  }
  const step = new Float64Array(cuts.length)
  for (let cut = cuts.length - 1; cut >= 0; cut--)
    step[cut] = ((ties[cut + 1] ?? 0) * (step[cut + 1] ?? 0) - slopes[cut]) / bends[cut]
  return step
}

/** The likeliest cuts for these scores. No step moves one by more than 1, or more than halves a gap. */
function fitCuts(graded: Graded, scores: ArrayLike<number>, cuts = firstCuts(graded, scores)): number[] {
  for (let steps = 0; steps < mostSteps; steps++) {
    const step = stepFor(cuts, graded, scores)
    const largest = Math.max(...step.map(Math.abs))
    const closing = cuts.slice(1).map((cut, at) => (2 * (step[at] - step[at + 1])) / (cut - cuts[at]))
    const damping = Math.max(1, largest, ...closing)
    cuts = cuts.map((cut, at) => cut + step[at] / damping)
    if (largest < settled) break
  }
  return cuts
}

function training({ classes, values: all }: EncodedTarget, rows: Int32Array, weights: Float64Array) {
  const values = valuesAt(all, rows)
  const held = [...new Set(values)].sort((a, b) => a - b)
  const ranks = Int32Array.from(values, (value) => held.indexOf(value))
  const masses = held.map(() => 0)
  ranks.forEach((rank, place) => (masses[rank] += weights[place]))

  function given(scores: ArrayLike<number>, from?: number[]): TrainingTarget {
    const fitted = fitCuts({ ranks, weights, masses }, scores, from)
    const ends = [(fitted.at(0) ?? 0) - farLogit, ...fitted, (fitted.at(-1) ?? 0) + farLogit]
    const cuts = range((classes?.length ?? 0) - 1).map((k) => ends[held.filter((one) => one <= k).length])
    const bounds = [-Infinity, ...cuts, Infinity]
    const gapLosses = bounds.slice(1).map((upper, k) => -Math.log(-Math.expm1(bounds[k] - upper)))
    return {
      values,
      weights,
      link: 'cumulative',
      cuts,
      centre: 0,
      scale: 1,
      start: [0],
      classCount: 0,
      given: (next) => given(next, fitted),
      loss(place, scores, gradient, curvature) {
        const grade = values[place]
        const over = scores[0] - bounds[grade + 1]
        const under = bounds[grade] - scores[0]
        const above = sigmoid(over)
        const below = sigmoid(under)
        gradient[0] = above - below
        curvature[0] = above * (1 - above) + below * (1 - below)
        return softplus(over, above) + softplus(under, below) + gapLosses[grade]
      },
    }
  }
  return { ...given(new Float64Array(rows.length)), given }
}

export const ordinal: TargetKind = {
  ...classification,
  isSquaredError: false,
  training,
  readouts: () => [{ of: (chances) => chances.reduce((grade, chance, k) => grade + k * chance, 0) }],

  rowLoss({ classes, values }, predictions, row) {
    const { length } = classes as string[]
    let [upTo, total] = [0, 0]
    for (let k = 0; k < length; k++)
      total += ((upTo += predictions[row * length + k]) - Number(values[row] <= k)) ** 2
    return total / (length - 1)
  },
}
