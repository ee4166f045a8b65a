import { dot } from '../../compute/matrices.ts'
import { remembered } from '../../compute/remembered.ts'
import { sum } from '../../compute/statistics.ts'
import { freeScores } from '../../targets/link.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import { trainingGroups, trainingTarget, type Sample } from '../sample.ts'

export interface LossAt {
  loss: number
  /** For each score, each row's weighted gradient. */
  slopes: Float64Array[]
  /** Each row's weighted curvature. Several classes share one, so that one matrix serves them all. */
  curvatures: Float64Array
  /** With its own parameters fitted to the scores. */
  target: TrainingTarget
}

/** `scores` are measured from the guess, and are overwritten. */
export function lossAt(plain: TrainingTarget, scores: Float64Array[]): LossAt {
  const { weights, start } = plain
  const target = plain.given?.(scores[0].map((score) => start[0] + score)) ?? plain
  const [gradient, curvature] = [new Float64Array(start.length), new Float64Array(start.length)]
  const curvatures = new Float64Array(weights.length)
  const free = freeScores(target)
  let loss = 0
  for (let row = 0; row < weights.length; row++) {
    for (let k = 0; k < start.length; k++) gradient[k] = start[k] + scores[k][row]
    loss += weights[row] * target.loss(row, gradient, gradient, curvature)
    for (let k = 0; k < start.length; k++) {
      scores[k][row] = weights[row] * gradient[k]
      curvatures[row] += (weights[row] * curvature[k]) / free
    }
  }
  return { loss, slopes: scores, curvatures, target }
}

function squaresPerWeight(slopes: Float64Array, weights: Float64Array): number {
  let total = 0
  for (let row = 0; row < slopes.length; row++) total += slopes[row] ** 2 / weights[row]
  return total
}

/** The spread of the rows' gradients over their curvature, which is 1 where the loss is the true log-likelihood. */
export const dispersionAt = ({ slopes: [slopes], curvatures }: LossAt, weights: Float64Array): number =>
  squaresPerWeight(slopes, weights) / sum(curvatures)

const lossOfGuess = (target: TrainingTarget) =>
  lossAt(
    target,
    target.start.map(() => new Float64Array(target.weights.length)),
  )

/** How many rows tell as much as one independent row would, given their weights and their groups. */
function designEffect(sample: Sample, target: TrainingTarget): number {
  const { codes, count } = trainingGroups(sample)
  let [together, apart] = [0, 0]
  for (const slopes of lossOfGuess(target).slopes) {
    const totals = codes ? new Float64Array(count) : slopes
    codes?.forEach((group, row) => (totals[group] += slopes[row]))
    together += dot(totals, totals)
    apart += squaresPerWeight(slopes, target.weights)
  }
  return together > apart ? together / apart : 1
}

/** What a smooth fit minimises. The weights sum to the effective count of rows, or the penalties would come out too weak. */
export const objectiveOf = remembered((sample: Sample) => {
  const plain = trainingTarget(sample)
  const effect = designEffect(sample, plain)
  const target = { ...plain, weights: plain.weights.map((weight) => weight / effect) }
  return { target, effectiveRows: sum(target.weights), guess: lossOfGuess(target) }
})
