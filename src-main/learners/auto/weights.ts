import { weightedMean } from '../../../src-shared/scoring/row-scores.ts'
import { dot } from '../../compute/matrices.ts'
import { range, sum } from '../../compute/statistics.ts'
import { kindOf, residualsOf, rowLosses } from '../../targets/kinds.ts'
import type { TargetRows } from '../../targets/target-kind.ts'

/** Of the grid of weights. It is coarser where each point costs a pass over the rows. */
const steps = { squared: 20, own: 6 }

/** Every way to deal `total` steps among so many members. */
const dealings = (members: number, total: number): number[][] =>
  members === 1
    ? [[total]]
    : range(total + 1).flatMap((own) => dealings(members - 1, total - own).map((rest) => [own, ...rest]))

const grids: Record<string, number[][]> = {}
const gridOf = (members: number, total: number) =>
  (grids[`${members} ${total}`] ??= dealings(members, total).map((dealt) => dealt.map((own) => own / total)))

/** A member with less is left out, since it would cost its time and room for nothing. */
const leastWeight = 0.01

export function blended(members: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const blend = new Float64Array(members[0].length)
  for (const [member, predictions] of members.entries())
    for (let i = 0, weight = weights[member]; i < blend.length; i++) blend[i] += weight * predictions[i]
  return blend
}

/** The weighted sums of products of the members' residuals, and the effective count of rows that have any. */
function residualProducts(data: TargetRows, members: readonly Float64Array[]) {
  const residuals = members.map((predictions) => residualsOf(data, predictions))
  const outputs = members[0].length / data.rows
  let [mass, squares] = [0, 0]
  for (let row = 0; row < data.rows; row++) {
    const weight = Number.isNaN(members[0][row * outputs]) ? 0 : (data.weights?.[row] ?? 1)
    mass += weight
    squares += weight ** 2
    for (const own of residuals)
      for (let at = row * outputs; at < (row + 1) * outputs; at++)
        own[at] = weight && own[at] * Math.sqrt(weight)
  }
  return { products: residuals.map((a) => residuals.map((b) => dot(a, b))), rows: mass ** 2 / squares || 0 }
}

/** Each blend's loss beyond the least, in nats, from its squared error. */
function squaredShortfalls(data: TargetRows, repeats: readonly Float64Array[][], blends: number[][]) {
  const found = repeats.map((members) => residualProducts(data, members))
  const count = repeats[0].length
  const products = range(count).map((a) =>
    range(count).map((b) => sum(found.map((one) => one.products[a][b]))),
  )
  const errors = blends.map((weights) => {
    let error = 0
    for (let a = 0; a < count; a++)
      for (let b = 0; b < count; b++) error += weights[a] * weights[b] * products[a][b]
    return error
  })
  return shortfallsOf(errors, found[0].rows)
}

/** The same from any loss. It has no closed form, so each blend is scored row by row. */
function ownShortfalls(data: TargetRows, repeats: readonly Float64Array[][], blends: number[][]) {
  const lossOf = (predictions: Float64Array) => weightedMean(data, rowLosses(data, predictions))
  const losses = blends.map((weights) => sum(repeats.map((members) => lossOf(blended(members, weights)))))
  return shortfallsOf(losses, residualProducts(data, repeats[0]).rows)
}

function shortfallsOf(losses: number[], rows: number): number[] {
  const least = Math.min(...losses)
  return losses.map((loss) => (loss > least ? (rows / 2) * (loss / Math.max(least, 0) - 1) : 0))
}

/**
 * Weights that are not negative and sum to 1, from `repeats[repeat][member]`, the out-of-fold predictions. They are the
 * posterior mean under a flat prior: the best blend where the rows are many, and nearer to an even one where they are few.
 */
export function blendWeights(data: TargetRows, repeats: readonly Float64Array[][]): number[] {
  const count = repeats[0].length
  const { isSquaredError } = kindOf(data.target)
  const blends = gridOf(count, isSquaredError ? steps.squared : steps.own)
  const shortfalls = (isSquaredError ? squaredShortfalls : ownShortfalls)(data, repeats, blends)
  const odds = shortfalls.map((shortfall) => Math.exp(-shortfall))
  const means = range(count)
    .map(
      (member) =>
        dot(
          odds,
          blends.map((weights) => weights[member]),
        ) / sum(odds),
    )
    .map((weight) => (weight < leastWeight ? 0 : weight))
  return means.map((weight) => weight / sum(means))
}
