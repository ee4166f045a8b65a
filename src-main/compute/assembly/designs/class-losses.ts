// The log losses of targets/classification.ts, two rows at a time. Each returns the weighted sum over the rows, turns
// `scores` into weighted gradients, and writes the weighted curvatures.
import { sumOfLanes } from './lanes'
import { rows } from './table'

// Constants are read from memory, since V8 would build each anew in every round of a loop.
const one = memory.data<f64>([1])
const leastExponent = memory.data<f64>([-700])
const log2e = memory.data<f64>([Math.LOG2E])
/** ln 2, in two parts of which the first has few enough digits to be multiplied exactly. */
const ln2 = memory.data<f64>([6.9314718036912381649e-1, 1.90821492927058770002e-10])
/** Added to this, a small whole number fills the lowest bits. */
const shift = memory.data<f64>([6755399441055744])
const rootOfHalf = memory.data<f64>([Math.SQRT1_2])
const padeEven = memory.data<f64>([1, 5.0 / 44, 1.0 / 792, 1.0 / 665280])
const padeOdd = memory.data<f64>([1.0 / 2, 1.0 / 66, 1.0 / 15840])
// prettier-ignore
const atanhSeries = memory.data<f64>([2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17])

function both(constant: usize): v128 {
  return v128.load64_splat(constant)
}

/** c₀ + c₁ x + c₂ x² */
function quadratic(c: usize, x: v128): v128 {
  return f64x2.add(both(c), f64x2.mul(x, f64x2.add(both(c + 8), f64x2.mul(x, both(c + 16)))))
}

/** eˣ for x ≤ 0, as 2ⁿ times Padé's (6, 6) approximant of the remainder. */
function exponential(x: v128): v128 {
  const bounded = f64x2.pmax(x, both(leastExponent))
  const bits = f64x2.add(f64x2.mul(bounded, both(log2e)), both(shift))
  const twos = f64x2.sub(bits, both(shift))
  const rest = f64x2.sub(f64x2.sub(bounded, f64x2.mul(twos, both(ln2))), f64x2.mul(twos, both(ln2 + 8)))
  const square = f64x2.mul(rest, rest)
  const even = f64x2.add(both(padeEven), f64x2.mul(square, inline.always(quadratic(padeEven + 8, square))))
  const odd = f64x2.mul(rest, inline.always(quadratic(padeOdd, square)))
  return i64x2.add(f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)), i64x2.shl(bits, 52))
}

/** ln x for x ≥ 1, as n ln 2 plus the series of 2 atanh((m − 1) / (m + 1)), where x = 2ⁿ m. */
function logarithm(x: v128): v128 {
  const bits = i64x2.shr_u(i64x2.sub(x, both(rootOfHalf)), 52)
  const twos = f64x2.sub(i64x2.add(bits, both(shift)), both(shift))
  const rest = i64x2.sub(x, i64x2.shl(bits, 52))
  const ratio = f64x2.div(f64x2.sub(rest, both(one)), f64x2.add(rest, both(one)))
  const square = f64x2.mul(ratio, ratio)
  const sixth = f64x2.mul(square, f64x2.mul(square, square))
  let series = f64x2.mul(sixth, inline.always(quadratic(atanhSeries + 48, square)))
  series = f64x2.mul(sixth, f64x2.add(series, inline.always(quadratic(atanhSeries + 24, square))))
  series = f64x2.add(series, inline.always(quadratic(atanhSeries, square)))
  return f64x2.add(f64x2.mul(twos, f64x2.add(both(ln2), both(ln2 + 8))), f64x2.mul(ratio, series))
}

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
