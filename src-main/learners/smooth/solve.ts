import { dot, type Symmetric } from '../../compute/matrices.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import type { Design } from './design.ts'
import { minimise } from './minimise.ts'
import { byScore, misfitAt, type Misfit } from './misfit.ts'

/** A fit's problem at given penalties. */
export interface Penalised {
  target: TrainingTarget
  design: Design
  /** The inverse of each column's penalty. */
  variances: Float64Array
  covariance: Symmetric
}

export interface Solution {
  /** For each score. */
  coefficients: Float64Array[]
  /** Without the penalty. */
  loss: number
  /** With its own parameters fitted. */
  target: TrainingTarget
  /** Absent where no row was read. */
  misfit?: Misfit
}

function penaltyOf(variances: Float64Array, point: Float64Array): number {
  let squares = 0
  for (let first = 0; first < point.length; first += variances.length)
    for (let i = 0; i < variances.length; i++) squares += point[first + i] ** 2 / variances[i]
  return squares / 2
}

/** For squared error, from the matrices alone. `gradients` and `loss` are those at the guess. */
export function solveExactly(
  { target, variances, covariance }: Penalised,
  gradients: Float64Array[],
  loss: number,
): Solution {
  const coefficients = gradients.map((gradient) => covariance.times(gradient).map((step) => -step))
  coefficients.forEach((own, k) => (loss += dot(own, gradients[k]) / 2 - penaltyOf(variances, own)))
  return { coefficients, loss, target }
}

/** `total` and `gradient` count the penalty in. */
function withPenalty(variances: Float64Array, misfit: Misfit) {
  const { point } = misfit
  const gradient = misfit.gradient.slice()
  for (let first = 0; first < point.length; first += variances.length)
    for (let i = 0; i < variances.length; i++) gradient[first + i] += point[first + i] / variances[i]
  return { point, gradient, total: misfit.loss + penaltyOf(variances, point), misfit }
}

/** `point` holds each score's coefficients in turn. */
export const penalisedLoss = ({ target, design, variances }: Penalised, point: Float64Array) =>
  withPenalty(variances, misfitAt(target, design, point))

/** For any loss. Its first step is to the least point of the quadratic approximation. `known` is the misfit of `from`. */
export function descend(
  penalised: Penalised,
  from: Float64Array[],
  tolerance: number,
  known?: Misfit,
): Solution {
  const { design, variances, covariance } = penalised
  const start = new Float64Array(from.length * design.width)
  from.forEach((own, k) => start.set(own, k * design.width))
  const { point, misfit } = minimise(
    (next) => penalisedLoss(penalised, next),
    known ? withPenalty(variances, known) : penalisedLoss(penalised, start),
    (gradient) => covariance.times(gradient),
    tolerance,
  )
  return { coefficients: byScore(design, point), loss: misfit.loss, target: misfit.target, misfit }
}
