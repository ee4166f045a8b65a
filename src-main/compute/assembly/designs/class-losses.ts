// The log losses of targets/classification.ts, two rows at a time. Each returns the weighted sum over the rows, turns
// `scores` into weighted gradients, and writes the weighted curvatures.
import { both, exponential, logarithm, one } from './exponentials'
import { sumOfLanes } from './lanes'
import { rows } from './table'

export function logisticLoss(scores: usize, classes: usize, weights: usize, curvatures: usize): f64 {
  const end = rows * 8
  const zero = f64x2.splat(0)
  // Short loops let the processor work on many rows at once. Until the last, `curvatures` holds the lesser odds.
  for (let at: usize = 0; at < end; at += 16) {
    const score = v128.load(scores + at)
    v128.store(curvatures + at, inline.always(exponential(f64x2.pmin(score, f64x2.sub(zero, score)))))
  }
  let loss = zero
  for (let at: usize = 0; at < end; at += 16) {
    const softened = inline.always(logarithm(f64x2.add(both(one), v128.load(curvatures + at))))
    loss = f64x2.add(loss, f64x2.mul(v128.load(weights + at), softened))
  }
  for (let at: usize = 0; at < end; at += 16) {
    const score = v128.load(scores + at)
    const weight = v128.load(weights + at)
    const truth = v128.load(classes + at)
    const odds = v128.load(curvatures + at)
    const greater = f64x2.div(both(one), f64x2.add(both(one), odds))
    const lesser = f64x2.mul(odds, greater)
    const chance = v128.bitselect(greater, lesser, f64x2.gt(score, zero))
    v128.store(scores + at, f64x2.mul(weight, f64x2.sub(chance, truth)))
    v128.store(curvatures + at, f64x2.mul(weight, f64x2.mul(greater, lesser)))
    loss = f64x2.add(loss, f64x2.mul(weight, f64x2.sub(f64x2.pmax(score, zero), f64x2.mul(truth, score))))
  }
  return sumOfLanes(loss)
}

/** `scores` holds each of `count` classes in turn. A row's curvature is the mean over the scores that are free. */
export function softmaxLoss(
  scores: usize,
  classes: usize,
  weights: usize,
  curvatures: usize,
  count: usize,
): f64 {
  const step = rows * 8
  const perFree = f64x2.splat(1 / <f64>(count - 1))
  let loss = f64x2.splat(0)
  for (let row: usize = 0; row < step; row += 16) {
    const first = scores + row
    const end = first + count * step
    const firstOwn = first + <usize>load<f64>(classes + row) * step
    const secondOwn = first + 8 + <usize>load<f64>(classes + row, 8) * step
    let largest = v128.load(first)
    for (let at = first + step; at < end; at += step) largest = f64x2.pmax(largest, v128.load(at))
    const own = f64x2.sub(v128.load64_lane(secondOwn, v128.load64_zero(firstOwn), 1), largest)
    let total = f64x2.splat(0)
    for (let at = first; at < end; at += step) {
      const odds = inline.always(exponential(f64x2.sub(v128.load(at), largest)))
      v128.store(at, odds)
      total = f64x2.add(total, odds)
    }
    const weight = v128.load(weights + row)
    const perTotal = f64x2.div(both(one), total)
    let curvature = f64x2.splat(0)
    for (let at = first; at < end; at += step) {
      const chance = f64x2.mul(v128.load(at), perTotal)
      const weighted = f64x2.mul(weight, chance)
      v128.store(at, weighted)
      curvature = f64x2.add(curvature, f64x2.mul(weighted, f64x2.sub(both(one), chance)))
    }
    store<f64>(firstOwn, load<f64>(firstOwn) - f64x2.extract_lane(weight, 0))
    store<f64>(secondOwn, load<f64>(secondOwn) - f64x2.extract_lane(weight, 1))
    v128.store(curvatures + row, f64x2.mul(curvature, perFree))
    loss = f64x2.add(loss, f64x2.mul(weight, f64x2.sub(inline.always(logarithm(total)), own)))
  }
  return sumOfLanes(loss)
}
