import { weightedMean } from '../../../src-shared/scoring/row-scores.ts'
import { addScaled, dot } from '../../compute/matrices.ts'
import { remembered } from '../../compute/remembered.ts'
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

/** For each blend, those that one step from one member to another leads to. */
const neighboursIn = remembered((blends: number[][]) =>
  blends.map((own) => {
    const apart = (other: number) => sum(own.map((weight, member) => Math.abs(weight - blends[other][member])))
    return range(blends.length).filter((other) => Math.round(steps.own * apart(other)) === 2)
  }),
)

/** A member with less is left out, since it would cost its time and room for nothing. */
const leastWeight = 0.01

export function blended(members: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const blend = new Float64Array(members[0].length)
  members.forEach((predictions, member) => weights[member] > 0 && addScaled(blend, predictions, weights[member]))
  return blend
}

/** Each row's weight, or 0 where it has no prediction. */
function testedWeights({ rows, weights }: TargetRows, predictions: Float64Array): Float64Array {
  const outputs = predictions.length / rows
  const tested = new Float64Array(rows)
  for (let row = 0; row < rows; row++)
    if (!Number.isNaN(predictions[row * outputs])) tested[row] = weights?.[row] ?? 1
  return tested
}

/** The weighted sums of products of the members' residuals. */
function residualProducts(data: TargetRows, members: readonly Float64Array[], weights: Float64Array) {
  const outputs = members[0].length / data.rows
  const residuals = members.map((predictions) => residualsOf(data, predictions))
  for (const own of residuals)
    for (let row = 0, at = 0; row < data.rows; row++)
      for (let k = 0, root = Math.sqrt(weights[row]); k < outputs; k++, at++) own[at] = root && root * own[at]
  return residuals.map((a) => residuals.map((b) => dot(a, b)))
}

function squaredErrors(products: number[][][], blends: number[][]): number[] {
  return blends.map((weights) => {
    let error = 0
    for (const own of products) for (let a = 0; a < weights.length; a++) error += weights[a] * dot(own[a], weights)
    return error
  })
}

/** A loss beyond the least, in nats. */
const shortfallOf = (loss: number, least: number, rows: number) =>
  loss > least ? (rows / 2) * (loss / Math.max(least, 0) - 1) : 0

/** A blend with this shortfall has next to no say, and one beyond it has less. */
const hopeless = 4

/** Any other loss is scored row by row, so the grid is searched outwards from its best blend. The rest stay infinite. */
function ownLosses(data: TargetRows, repeats: readonly Float64Array[][], blends: number[][], rows: number) {
  const lossOf = (weights: number[]) =>
    sum(repeats.map((members) => weightedMean(data, rowLosses(data, blended(members, weights)))))
  const losses = blends.map((weights) => (weights.includes(1) ? lossOf(weights) : Infinity))
  const open = range(blends.length).filter((blend) => losses[blend] < Infinity)
  let least = Infinity
  while (open.length > 0) {
    const next = open.sort((a, b) => losses[b] - losses[a]).pop() as number
    least = Math.min(least, losses[next])
    if (shortfallOf(losses[next], least, rows) > hopeless) break
    const unscored = neighboursIn(blends)[next].filter((other) => losses[other] === Infinity)
    for (const other of unscored) if ((losses[other] = lossOf(blends[other])) < Infinity) open.push(other)
  }
  return losses
}

/**
 * Weights that are not negative and sum to 1, from `repeats[repeat][member]`, the out-of-fold predictions. They are the
 * posterior mean under a flat prior: the best blend where the rows are many, and nearer to an even one where they are few.
 */
export function blendWeights(data: TargetRows, repeats: readonly Float64Array[][]): number[] {
  const count = repeats[0].length
  const { isSquaredError } = kindOf(data.target)
  const blends = gridOf(count, isSquaredError ? steps.squared : steps.own)
  const tested = testedWeights(data, repeats[0][0])
  if (sum(tested) === 0) return range(count).map(() => 1 / count)
  const rows = sum(tested) ** 2 / dot(tested, tested)
  const losses = isSquaredError
    ? squaredErrors(repeats.map((members) => residualProducts(data, members, tested)), blends)
    : ownLosses(data, repeats, blends, rows)
  const least = Math.min(...losses)
  const odds = losses.map((loss) => Math.exp(-shortfallOf(loss, least, rows)))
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
