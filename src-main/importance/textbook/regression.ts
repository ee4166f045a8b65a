// Unpenalised regression by Newton's method: least squares, logistic or multinomial, as the target's loss has it.
import { chiSquaredTail, fTail } from '../../compute/tail-probabilities.ts'
import { range, sum } from '../../compute/statistics.ts'
import { freeScores } from '../../targets/link.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import { submatrix, sweep } from '../estimators/moments.ts'

/** Adds `values[row]` to the one of its `width` columns that `codes[row]` names, or to its only one. */
export interface Term {
  width: number
  codes: ArrayLike<number> | null
  values: Float64Array
}

export interface Fit {
  /** From the guess, the intercept's first. Each column has one for each score that is fitted. */
  coefficients: Float64Array
  /** Twice the loss: the deviance, or the residual sum of squares. */
  deviance: number
  /** The rows times the dispersion that their gradients show. */
  pearson: number
  /** How many coefficients could be told apart. */
  rank: number
  /** For each term, Wald's statistic at a dispersion of 1. */
  tests: { statistic: number; freedom: number }[]
}

const mostSteps = 25
const mostHalvings = 12
const converged = 1e-7
const collinearity = 1e-10

const sizeOf = (terms: Term[], target: TrainingTarget) =>
  (1 + sum(terms.map(({ width }) => width))) * freeScores(target)

/** About the multiplications of one Newton step; without end where the rows are too few for the coefficients. */
export function workOfStep(terms: Term[], target: TrainingTarget): number {
  const [rows, size] = [target.values.length, sizeOf(terms, target)]
  return size >= rows ? Infinity : (rows * ((1 + terms.length) * freeScores(target)) ** 2) / 2 + size ** 3
}

/** The loss, and its Hessian with the gradient as a last line and column. */
function expand(terms: Term[], firsts: number[], target: TrainingTarget, coefficients: Float64Array) {
  const { start, values, weights } = target
  const fitted = freeScores(target)
  const size = coefficients.length + 1
  const matrix = new Float64Array(size * size)
  const [scores, gradient, curvature] = range(3).map(() => new Float64Array(start.length))
  const [places, entries] = [new Int32Array(terms.length), new Float64Array(terms.length)]
  function readRow(row: number): number {
    for (let k = 0; k < start.length; k++) scores[k] = start[k]
    for (let a = 0; a < terms.length; a++) {
      places[a] = firsts[a] + (terms[a].codes?.[row] ?? 0) * fitted
      entries[a] = terms[a].values[row]
      for (let k = 0; k < fitted; k++) scores[k] += entries[a] * coefficients[places[a] + k]
    }
    return scores[0]
  }
  const profiled = target.given?.(values.map((_, row) => readRow(row))) ?? target
  let [loss, pearson] = [0, 0]
  for (let row = 0; row < values.length; row++) {
    readRow(row)
    loss += weights[row] * profiled.loss(row, scores, gradient, curvature)
    pearson += weights[row] * gradient[0] ** 2
    for (let k = 0; k < fitted; k++)
      for (let l = 0; l < fitted; l++) {
        const bend =
          k === l
            ? curvature[k]
            : -(gradient[k] + Number(values[row] === k)) * (gradient[l] + Number(values[row] === l))
        for (let a = 0; a < terms.length; a++) {
          const entry = weights[row] * entries[a]
          if (k === l) matrix[(size - 1) * size + places[a] + k] += entry * gradient[k]
          const [line, bent] = [(places[a] + k) * size + l, entry * bend]
          for (let b = 0; b <= a; b++) matrix[line + places[b]] += bent * entries[b]
        }
      }
  }
  for (let a = 0; a < size; a++) for (let b = 0; b < a; b++) matrix[b * size + a] = matrix[a * size + b]
  // The first entry is the intercept's, and so the sum of the curvatures.
  return { loss, matrix, pearson: (values.length * pearson) / matrix[0] }
}

/** Sweeps those of the columns that add something to the ones before them, and returns them. */
function sweepIndependent(matrix: Float64Array, size: number, columns: number[]): number[] {
  const floors = columns.map((column) => collinearity * matrix[column * (size + 1)])
  const swept: number[] = []
  for (const [place, column] of columns.entries()) {
    if (matrix[column * (size + 1)] <= floors[place]) continue
    sweep(matrix, size, column)
    swept.push(column)
  }
  return swept
}

/** b′V⁻¹b, where V is these coefficients' part of the inverse Hessian. */
function waldStatistic(inverse: Float64Array, coefficients: Float64Array, own: number[]): number {
  const { length } = own
  const matrix = submatrix({ matrix: inverse, size: coefficients.length + 1 }, [...own, coefficients.length])
  own.forEach((column, at) => {
    matrix[at * (length + 1) + length] = matrix[length * (length + 1) + at] = coefficients[column]
  })
  matrix[matrix.length - 1] = 0
  sweepIndependent(matrix, length + 1, range(length))
  return -matrix[matrix.length - 1]
}

export const withIntercept = (terms: Term[], { values }: TrainingTarget): Term[] => [
  { width: 1, codes: null, values: new Float64Array(values.length).fill(1) },
  ...terms,
]

/** With an intercept. */
export function regress(given: Term[], target: TrainingTarget): Fit {
  const terms = withIntercept(given, target)
  const fitted = freeScores(target)
  let size = 0
  const firsts = terms.map(({ width }) => (size += width * fitted) - width * fitted)
  let coefficients = new Float64Array(size)
  let here = expand(terms, firsts, target, coefficients)
  let active = sweepIndependent(here.matrix, size + 1, range(size))
  const rank = active.length
  // The corner of the swept matrix is minus the deviance that a full step should save.
  for (let step = 0; step < mostSteps && -here.matrix[here.matrix.length - 1] > converged; step++) {
    const from = here
    const moved = coefficients.slice()
    for (let halving = 0; halving < mostHalvings && here.loss >= from.loss; halving++) {
      for (const column of active)
        moved[column] = coefficients[column] - from.matrix[column * (size + 1) + size] / 2 ** halving
      here = expand(terms, firsts, target, moved)
    }
    coefficients = moved
    active = sweepIndependent(here.matrix, size + 1, active)
  }
  const tests = given.map(({ width }, at) => {
    const own = active.filter(
      (column) => column >= firsts[at + 1] && column < firsts[at + 1] + width * fitted,
    )
    return { statistic: waldStatistic(here.matrix, coefficients, own), freedom: own.length }
  })
  return { coefficients, deviance: 2 * here.loss, pearson: here.pearson, rank, tests }
}

/**
 * The p-value of one term of a fit: by F where a dispersion is estimated. Otherwise by Wald, which misses a term that separates the
 * classes, or by the likelihood ratio against `refit` if that is smaller.
 */
export function pValueOf(fit: Fit, term: number, target: TrainingTarget, refit: (() => Fit) | null): number {
  const { statistic, freedom } = fit.tests[term]
  if (freedom === 0) return 1
  if (target.link === 'identity')
    return fTail(statistic, freedom, fit.deviance, target.values.length - fit.rank)
  if (target.isDispersed) return fTail(statistic, freedom, fit.pearson, target.values.length - fit.rank)
  const smaller = refit?.()
  const byRatio =
    smaller && smaller.rank < fit.rank
      ? chiSquaredTail(smaller.deviance - fit.deviance, fit.rank - smaller.rank)
      : 1
  return Math.min(chiSquaredTail(statistic, freedom), byRatio)
}
