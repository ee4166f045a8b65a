import { dot } from '../../compute/matrices.ts'
import { range, sum } from '../../compute/statistics.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import type { Covariance } from './curvature.ts'
import type { Design } from './design.ts'
import { minimise } from './minimise.ts'
import { lossAt, type LossAt } from './objective.ts'

/** A fit's problem at given penalties. */
export interface Penalised {
  target: TrainingTarget
  design: Design
  /** The inverse of each column's penalty. */
  variances: Float64Array
  covariance: Covariance
}

interface Solution extends LossAt {
  /** For each score. */
  coefficients: Float64Array[]
}

/** For squared error, from the matrices alone. `gradients` are those at the guess. */
export function solveExactly(
  { variances, covariance }: Penalised,
  gradients: Float64Array[],
  guess: LossAt,
): Solution {
  const coefficients = gradients.map((gradient) => gradient.map((slope) => -slope))
  let { loss } = guess
  coefficients.forEach((own, k) => {
    covariance.apply(own)
    loss += (dot(own, gradients[k]) - sum(own.map((value, column) => value ** 2 / variances[column]))) / 2
  })
  return { ...guess, coefficients, loss }
}

const byScore = ({ width }: Design, point: Float64Array) =>
  range(point.length / width).map((k) => point.subarray(k * width, (k + 1) * width))

/** `point` holds each score's coefficients in turn. `total` and `gradient` count the penalty in. */
export function penalisedLoss({ target, design, variances }: Penalised, point: Float64Array) {
  const { width } = design
  const found = lossAt(
    target,
    byScore(design, point).map((own) => design.times(own)),
  )
  const gradient = new Float64Array(point.length)
  found.slopes.forEach((byRow, k) => gradient.set(design.transposedTimes(byRow), k * width))
  let penalty = 0
  for (let i = 0; i < point.length; i++) {
    gradient[i] += point[i] / variances[i % width]
    penalty += point[i] ** 2 / variances[i % width]
  }
  return { ...found, gradient, total: found.loss + penalty / 2 }
}

/** For any loss. Its first step is to the least point of the quadratic approximation. */
export function descend(penalised: Penalised, from: Float64Array[], tolerance: number): Solution {
  const { target, design, covariance } = penalised
  const start = new Float64Array(from.length * design.width)
  from.forEach((own, k) => start.set(own, k * design.width))
  let last: LossAt = { loss: 0, slopes: [], curvatures: new Float64Array(), target }
  function objective(point: Float64Array, into: Float64Array): number {
    const { gradient, total, ...found } = penalisedLoss(penalised, point)
    last = found
    into.set(gradient)
    return total
  }
  const precondition = (vector: Float64Array) =>
    byScore(design, vector).forEach((own) => covariance.apply(own))
  const found = minimise(objective, start, precondition, tolerance)
  return { ...last, coefficients: byScore(design, found) }
}
