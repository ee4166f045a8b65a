import { weightedMean } from '../../../src-shared/scoring/row-scores.ts'
import { addScaled } from '../../compute/matrices.ts'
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
    const apart = (other: number) =>
      sum(own.map((weight, member) => Math.abs(weight - blends[other][member])))
    return range(blends.length).filter((other) => Math.round(steps.own * apart(other)) === 2)
  }),
)

/** A member with less is left out, since it would cost its time and room for nothing. */
const leastWeight = 0.01

export function blended(members: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const blend = new Float64Array(members[0].length)
  members.forEach(
    (predictions, member) => weights[member] > 0 && addScaled(blend, predictions, weights[member]),
  )
  return blend
}

/** How many equal rows would tell as much as those that have a prediction. */
function effectiveTestedRows({ rows, weights }: TargetRows, predictions: Float64Array): number {
  let [mass, squares] = [0, 0]
  for (let row = 0, outputs = predictions.length / rows; row < rows; row++) {
    const weight = Number.isNaN(predictions[row * outputs]) ? 0 : weights ? weights[row] : 1
    mass += weight
    squares += weight * weight
  }
  return mass ** 2 / squares || 0
}

/** What perfect predictions would be. */
const outcomesOf = remembered((data: TargetRows) =>
  residualsOf(data, new Float64Array(data.rows * kindOf(data.target).outputs(data.target))),
)

/** The weighted sum of the products of two members' residuals. */
function residualProduct(data: TargetRows, a: Float64Array, b: Float64Array): number {
  const { rows, weights } = data
  const outcomes = outcomesOf(data)
  const outputs = a.length / rows
  let total = 0
  for (let row = 0; row < rows; row++) {
    if (Number.isNaN(a[row * outputs])) continue
    let own = 0
    for (let at = row * outputs, end = at + outputs; at < end; at++)
      own += (outcomes[at] - a[at]) * (outcomes[at] - b[at])
    total += weights ? weights[row] * own : own
  }
  return total
}

function squaredErrors(data: TargetRows, repeats: readonly Float64Array[][], blends: number[][]): number[] {
  const errors = blends.map(() => 0)
  for (let a = 0; a < blends[0].length; a++)
    for (let b = 0; b <= a; b++) {
      const product =
        (a === b ? 1 : 2) * sum(repeats.map((members) => residualProduct(data, members[a], members[b])))
      for (let at = 0; at < blends.length; at++) errors[at] += blends[at][a] * blends[at][b] * product
    }
  return errors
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
  const rows = effectiveTestedRows(data, repeats[0][0])
  if (rows === 0) return range(count).map(() => 1 / count)
  const losses = isSquaredError
    ? squaredErrors(data, repeats, blends)
    : ownLosses(data, repeats, blends, rows)
  const least = Math.min(...losses)
  const totals = new Float64Array(count)
  losses.forEach((loss, blend) => addScaled(totals, blends[blend], Math.exp(-shortfallOf(loss, least, rows))))
  const means = Array.from(totals, (total) => (total < leastWeight * sum(totals) ? 0 : total))
  return means.map((weight) => weight / sum(means))
}
