import { sum } from '../../compute/statistics.ts'
import { freeScores } from '../../targets/link.ts'
import type { Sample } from '../sample.ts'
import { curvatureOf, type Curvature } from './curvature.ts'
import type { Design } from './design.ts'
import type { Misfit } from './misfit.ts'
import { dispersionAt, objectiveOf } from './objective.ts'
import { commonVariances, groupsOf, nextVariances, sumOverAll } from './penalties.ts'
import { descend, solveExactly, type Penalised } from './solve.ts'

/** The loss as a quadratic in a design's columns. For squared error that is the loss itself. */
export interface Quadratic {
  curvature: Curvature
  /** Each row's part in `curvature`. */
  weights: Float64Array
  /** For each score, at the guess. */
  gradients: Float64Array[]
}

export interface Start extends Quadratic {
  variances: Float64Array
  /** For each score. */
  coefficients: Float64Array[]
}

export interface SmoothFit extends Penalised, Start {
  /** The unexplained variance of a number, or its like; 1 where the loss is a log-likelihood. */
  dispersion: number
  /** The variance that slopes have in common, and that of bends. */
  common: number[]
}

const mostRounds = 30
/** The matrices are made again once the rows' curvatures have moved by this share. */
const staleShare = 0.2

export function isStale(weights: Float64Array, curvatures: Float64Array): boolean {
  let moved = 0
  for (let row = 0; row < weights.length; row++) moved += Math.abs(curvatures[row] - weights[row])
  return moved > staleShare * sum(weights)
}

export function quadraticOf(sample: Sample, design: Design, weights: Float64Array): Quadratic {
  const gradients = objectiveOf(sample).guess.slopes.map((byRow) => design.transposedTimes(byRow))
  return { curvature: curvatureOf(design, weights), weights, gradients }
}

/** Fits and tunes the penalties by turns, until the degrees of freedom settle. `adjust` may overrule a common variance. */
export function tune(
  sample: Sample,
  design: Design,
  { curvature, weights, gradients, variances, coefficients }: Start,
  adjust: (own: number, kind: number) => number = (own) => own,
): SmoothFit {
  const { target, effectiveRows, guess } = objectiveOf(sample)
  const isSquaredError = target.link === 'identity'
  const kinds = groupsOf(design)
  let before = kinds.map(() => Infinity)
  // The loss is in units of the dispersion and sums over the scores, and so must its tolerances.
  let noise = (target.isDispersed ? dispersionAt(guess, target.weights) : 1) * freeScores(target)
  let misfit: Misfit | undefined
  for (let round = 1; ; round++) {
    const covariance = curvature.invert(variances)
    const penalised = { target, design, variances, covariance }
    const solved = isSquaredError
      ? solveExactly(penalised, gradients, guess.loss)
      : descend(penalised, coefficients, 0.01 * noise, misfit)
    ;({ coefficients, misfit } = solved)
    const freedom = variances.map((prior, column) =>
      Math.max(1 - covariance.entry(column, column) / prior, 1e-12),
    )
    // As in generalised cross-validation. Plain n − df lets a table with more columns than rows pass its noise off as signal.
    const left = Math.max(effectiveRows - sum(freedom), 1) ** 2 / effectiveRows
    const unexplained = !misfit
      ? 2 * solved.loss
      : target.isDispersed
        ? effectiveRows * misfit.dispersion
        : left
    const dispersion = Math.max(unexplained / left, 1e-12)
    const squares = new Float64Array(design.width)
    const unit = dispersion * freeScores(target)
    for (const own of coefficients)
      for (let column = 0; column < own.length; column++) squares[column] += own[column] ** 2 / unit
    const evidence = { variances, squares, freedom }
    const common = commonVariances(design, evidence).map(adjust)
    const used = kinds.map((groups) => sumOverAll(groups, freedom))
    const curvatures = misfit?.curvatures ?? weights
    const hasMoved = !isSquaredError && isStale(weights, curvatures)
    const isSettled =
      !hasMoved && used.every((now, kind) => Math.abs(now - before[kind]) < 0.05 + 0.02 * sum(used))
    if (isSettled || round === mostRounds) {
      const last = isSquaredError ? solved : descend(penalised, coefficients, 1e-4 * unit, misfit)
      coefficients = last.coefficients
      const fitted = { ...target, cuts: last.target.cuts, centre: last.target.centre }
      return { ...penalised, target: fitted, curvature, weights, gradients, coefficients, dispersion, common }
    }
    noise = unit
    before = used
    if (hasMoved) curvature = curvatureOf(design, (weights = curvatures))
    variances = nextVariances(design, evidence, common)
  }
}
