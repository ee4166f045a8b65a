import { addProduct, sumOfLanes } from './vectors'

/** eˣ for x ≤ 0 as 2ⁿ times a Taylor polynomial. It stops at e⁻⁴⁰, since subnormal numbers are slow. */
function exponential(x: v128): v128 {
  x = f32x4.pmax(x, f32x4.splat(-40))
  // Adding 1.5 · 2²³ leaves the nearest integer in the low bits.
  const shifted = addProduct(f32x4.splat(12582912), x, f32x4.splat(<f32>Math.LOG2E))
  const n = f32x4.sub(shifted, f32x4.splat(12582912))
  const r = addProduct(addProduct(x, n, f32x4.splat(-0.693359375)), n, f32x4.splat(2.1219444e-4))
  let p = addProduct(f32x4.splat(1.0 / 120), r, f32x4.splat(1.0 / 720))
  p = addProduct(f32x4.splat(1.0 / 24), r, p)
  p = addProduct(f32x4.splat(1.0 / 6), r, p)
  p = addProduct(f32x4.splat(0.5), r, p)
  p = addProduct(f32x4.splat(1), r, p)
  p = addProduct(f32x4.splat(1), r, p)
  return f32x4.mul(p, i32x4.shl(i32x4.add(shifted, i32x4.splat(127)), 23))
}

/** The cross-entropy of one row, without the outputs whose target is negative. `gradient` gets `scale` times its own. */
export function crossEntropy(gradient: usize, logits: usize, targets: usize, count: usize, scale: f32): f32 {
  const zero = f32x4.splat(0),
    lowest = f32x4.splat(-Infinity)
  const end = count << 2
  let top = lowest
  for (let at: usize = 0; at < end; at += 16)
    top = f32x4.pmax(
      top,
      v128.bitselect(v128.load(logits + at), lowest, f32x4.ge(v128.load(targets + at), zero)),
    )
  top = f32x4.pmax(top, v128.shuffle<f32>(top, top, 2, 3, 0, 1))
  top = f32x4.pmax(top, v128.shuffle<f32>(top, top, 1, 0, 3, 2))
  let totals = zero,
    fit = zero
  for (let at: usize = 0; at < end; at += 16) {
    const target = v128.load(targets + at)
    const counted = f32x4.ge(target, zero)
    const logit = v128.and(f32x4.sub(v128.load(logits + at), top), counted)
    const share = v128.and(exponential(logit), counted)
    v128.store(gradient + at, share)
    totals = f32x4.add(totals, share)
    fit = addProduct(fit, target, logit)
  }
  const total = sumOfLanes(totals)
  if (total === 0) return 0
  const toShare = f32x4.splat(scale / total),
    toTarget = f32x4.splat(-scale)
  for (let at: usize = 0; at < end; at += 16) {
    const target = f32x4.pmax(v128.load(targets + at), zero)
    v128.store(gradient + at, addProduct(f32x4.mul(v128.load(gradient + at), toShare), target, toTarget))
  }
  return Mathf.log(total) - sumOfLanes(fit)
}

/** The mean squared error of one row, of any width. `gradient` gets `scale` times its own. */
export function squaredError(gradient: usize, outputs: usize, targets: usize, count: usize, scale: f32): f32 {
  let total: f32 = 0
  for (let at: usize = 0; at < count << 2; at += 4) {
    const error = load<f32>(outputs + at) - load<f32>(targets + at)
    store<f32>(gradient + at, (2 * scale * error) / <f32>count)
    total += error * error
  }
  return total / <f32>count
}

/** One AdamW update. It also clears the gradient, and moves `averages` the share `blend` towards the weights. */
export function update(
  weights: usize,
  gradient: usize,
  means: usize,
  squares: usize,
  averages: usize,
  count: usize,
  rate: f32,
  shrink: f32,
  blend: f32,
  beta1: f64,
  beta2: f64,
  epsilon: f32,
): void {
  const toMean = f32x4.splat(<f32>(1 - beta1)),
    toSquare = f32x4.splat(<f32>(1 - beta2))
  const back = f32x4.splat(-rate),
    kept = f32x4.splat(shrink),
    guard = f32x4.splat(epsilon),
    toWeight = f32x4.splat(blend)
  // The moments of a weight whose gradient stays 0 would decay into subnormal numbers, which are slow.
  const tiny = f32x4.splat(1e-30),
    zero = f32x4.splat(0)
  for (let at: usize = 0; at < count << 2; at += 16) {
    const g = v128.load(gradient + at)
    let mean = v128.load(means + at),
      square = v128.load(squares + at)
    mean = addProduct(mean, toMean, f32x4.sub(g, mean))
    mean = v128.andnot(mean, f32x4.lt(f32x4.abs(mean), tiny))
    square = f32x4.pmax(addProduct(square, toSquare, f32x4.sub(f32x4.mul(g, g), square)), tiny)
    const direction = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), guard))
    const weight = addProduct(f32x4.mul(v128.load(weights + at), kept), back, direction)
    const average = v128.load(averages + at)
    v128.store(weights + at, weight)
    v128.store(averages + at, addProduct(average, toWeight, f32x4.sub(weight, average)))
    v128.store(means + at, mean)
    v128.store(squares + at, square)
    v128.store(gradient + at, zero)
  }
}
