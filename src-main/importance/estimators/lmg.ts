// Exact Shapley effects of least-squares R². Each variable in turn is left out or eliminated from the covariance of those
// still to be decided, so the matrix shrinks towards the leaves, and a subset costs a few operations on average.
import type { Subset } from '../../learners/learner.ts'
import { shapleyWeights } from '../shapley-weights.ts'
import { columnsOf, submatrix, type Moments } from './moments.ts'

/** Takes `column` out of the upper triangle beyond it. `from` and `into` may be one matrix. */
function eliminate(from: Float64Array, into: Float64Array, size: number, column: number): void {
  const line = column * size
  for (let a = column + 1; a < size; a++) {
    const factor = from[line + a] / from[line + column]
    for (let b = a; b < size; b++) into[a * size + b] = from[a * size + b] - factor * from[line + b]
  }
}

export function lmgShares(moments: Moments, variables: Subset): Float64Array {
  const count = variables.length
  const widest = variables
    .map((variable, place) => ({ place, columns: columnsOf(moments.variables[variable]) }))
    .sort((a, b) => b.columns.length - a.columns.length)
  const columns = [0, ...widest.flatMap((variable) => variable.columns), ...columnsOf(moments.targets)]
  const size = columns.length
  const floors = columns.map((column) => moments.floors[column])
  const starts = [1]
  for (const variable of widest) starts.push(starts[starts.length - 1] + variable.columns.length)

  const centred = submatrix(moments, columns)
  eliminate(centred, centred, size, 0)
  function residual(matrix: Float64Array): number {
    let variance = 0
    for (let column = starts[count]; column < size; column++) variance += matrix[column * (size + 1)]
    return variance
  }
  const variance = residual(centred)
  const scratch = widest.map(() => new Float64Array(size * size))
  const weights = Float64Array.of(0, ...shapleyWeights(count), 0)

  // A subset of size s counts −w(s) v for every variable, and (w(s − 1) + w(s)) v more for those in it.
  const shares = new Float64Array(count)
  let forEveryone = 0
  function visit(depth: number, members: number, matrix: Float64Array): number {
    if (depth === count) {
      const value = 1 - residual(matrix) / variance
      forEveryone -= weights[members + 1] * value
      return (weights[members] + weights[members + 1]) * value
    }
    let joined = matrix
    for (let column = starts[depth]; column < starts[depth + 1]; column++) {
      if (joined[column * (size + 1)] <= floors[column]) continue
      eliminate(joined, scratch[depth], size, column)
      joined = scratch[depth]
    }
    const withVariable = visit(depth + 1, members + 1, joined)
    shares[widest[depth].place] += withVariable
    return withVariable + visit(depth + 1, members, matrix)
  }
  visit(0, 0, centred)
  return shares.map((share) => share + forEveryone)
}
