import { both, exponential, one } from './exponentials'
import { sumOfLanes } from './lanes'
import { rows } from './table'

/** `dispersionAt` of learners/smooth/objective.ts, for the last loss. */
export let dispersion: f64 = 0

/**
 * The loss of targets/deviance.ts, up to a constant, two rows at a time. It returns the weighted sum over the rows, turns
 * `scores` into weighted gradients, and turns `offsets` into weighted curvatures.
 */
export function tweedieLoss(scores: usize, actuals: usize, weights: usize, offsets: usize, power: f64): f64 {
  const ofMean = f64x2.splat(2 - power)
  const ofActual = f64x2.splat(1 - power)
  let loss = f64x2.splat(0)
  let squares = loss
  let curvatures = loss
  for (let at: usize = 0, end = rows * 8; at < end; at += 16) {
    const score = f64x2.add(v128.load(scores + at), v128.load(offsets + at))
    const weight = v128.load(weights + at)
    const actual = v128.load(actuals + at)
    // The mean and the actual value, each over the mean to the power of 1 less than the variance's.
    const mean = power === 2 ? both(one) : inline.always(exponential(f64x2.mul(ofMean, score)))
    const seen =
      power === 1 ? actual : f64x2.mul(actual, inline.always(exponential(f64x2.mul(ofActual, score))))
    const slope = f64x2.sub(mean, seen)
    const curvature = f64x2.mul(weight, f64x2.sub(f64x2.mul(ofMean, mean), f64x2.mul(ofActual, seen)))
    v128.store(scores + at, f64x2.mul(weight, slope))
    v128.store(offsets + at, curvature)
    squares = f64x2.add(squares, f64x2.mul(f64x2.mul(weight, slope), slope))
    curvatures = f64x2.add(curvatures, curvature)
    const rising = power === 2 ? score : f64x2.div(mean, ofMean)
    const falling = power === 1 ? f64x2.mul(actual, score) : f64x2.div(seen, ofActual)
    loss = f64x2.add(loss, f64x2.mul(weight, f64x2.sub(rising, falling)))
  }
  dispersion = sumOfLanes(squares) / sumOfLanes(curvatures)
  return sumOfLanes(loss)
}
