// A quick search of all pairs of features for an interaction, which a greedy tree cannot see if neither matters alone.
import { gradients } from './scores'
import { totalOf } from './split'
import { binCountOf, columnOf, featureCount, isCategory, trainRows, zeroed } from './table'

export let firstOfPair = 0
export let secondOfPair = 0

const mostRows = 4096
const counts = memory.data(256 * 4)
let step = 0
let rows = 0
let rowBytes: usize = 0
/** i16 a sampled row for each feature: 1 up to its median or in its commonest level, and else 0. */
let sides: usize = 0
/** f64 a feature: the mean of its sides. */
let shares: usize = 0
/** i16 a sampled row. */
let residuals: usize = 0
let products: usize = 0
/** f64 a feature: Σ residual over the rows on its side. */
let sideTotals: usize = 0

export function beginPairs(): void {
  step = (trainRows + mostRows - 1) / mostRows
  rows = (trainRows + step - 1) / step
  rowBytes = ((rows + 15) & ~15) * 2
  sides = zeroed(rowBytes * featureCount)
  shares = heap.alloc(featureCount * 8)
  residuals = zeroed(rowBytes)
  products = zeroed(rowBytes)
  sideTotals = heap.alloc(featureCount * 8)
  for (let feature = 0; feature < featureCount; feature++) {
    const column = columnOf(feature)
    memory.fill(counts, 0, binCountOf(feature) * 4)
    for (let i = 0; i < rows; i++) {
      const count = counts + <usize>load<u8>(column + i * step) * 4
      store<i32>(count, load<i32>(count) + 1)
    }
    const first: u32 = isCategory(feature) ? 1 : 0
    let last = first
    let held = load<i32>(counts + first * 4)
    while (first === 0 && 2 * held + load<i32>(counts + last * 4, 4) < rows)
      held += load<i32>(counts + ++last * 4)
    const into = sides + rowBytes * feature
    for (let i = 0; i < rows; i++)
      store<i16>(into + i * 2, <i32>(<u32>load<u8>(column + i * step) - first <= last - first))
    store<f64>(shares + feature * 8, <f64>held / rows)
  }
}

/** Fills `residuals`, scaled so that two squares add up within an i32. */
function setResiduals(): void {
  let largest = 1
  for (let i = 0; i < rows; i++) largest = max(largest, abs(totalOf(load<i64>(gradients + i * step * 8))))
  const scale = 32000 / <f64>largest
  for (let i = 0; i < rows; i++)
    store<i16>(residuals + i * 2, <i32>nearest(scale * totalOf(load<i64>(gradients + i * step * 8))))
}

/** Fills `products` with the residuals on the feature's side, and 0 elsewhere. */
function setProducts(feature: i32): void {
  const side = sides + rowBytes * feature
  for (let at: usize = 0; at < rowBytes; at += 16)
    v128.store(products + at, i16x8.mul(v128.load(residuals + at), v128.load(side + at)))
}

/** The sum of `values` over the rows on the feature's side. */
function sumOnSide(values: usize, feature: i32): f64 {
  const side = sides + rowBytes * feature
  let sums = i32x4.splat(0)
  for (let at: usize = 0, bytes = rowBytes; at < bytes; at += 32) {
    const low = i32x4.dot_i16x8_s(v128.load(values + at), v128.load(side + at))
    const high = i32x4.dot_i16x8_s(v128.load(values + at, 16), v128.load(side + at, 16))
    sums = i32x4.add(sums, i32x4.add(low, high))
  }
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1))
  return <f64>(i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1))
}

function sumOfSquares(values: usize): f64 {
  let sums = i64x2.splat(0)
  for (let at = values, end = values + rowBytes; at < end; at += 16) {
    const pairs = i32x4.dot_i16x8_s(v128.load(at), v128.load(at))
    sums = i64x2.add(sums, i64x2.add(i64x2.extend_low_i32x4_s(pairs), i64x2.extend_high_i32x4_s(pairs)))
  }
  return <f64>(i64x2.extract_lane(sums, 0) + i64x2.extract_lane(sums, 1))
}

/**
 * Finds the pair whose sides interact most in the present residuals, and returns that score test's χ². It correlates
 * residual × (first side − its mean) with the second side.
 */
export function findPair(): f64 {
  setResiduals()
  let whole: f64 = 0
  for (let i = 0; i < rows; i++) whole += load<i16>(residuals + i * 2)
  const wholeSquares = sumOfSquares(residuals)
  for (let feature = 0; feature < featureCount; feature++)
    store<f64>(sideTotals + feature * 8, sumOnSide(residuals, feature))
  let best: f64 = 0
  for (let first = 0; first < featureCount - 1; first++) {
    setProducts(first)
    const centre = load<f64>(shares + first * 8)
    const sum = load<f64>(sideTotals + first * 8) - centre * whole
    const squares =
      (1 - 2 * centre) * sumOfSquares(products) + centre * centre * wholeSquares - (sum * sum) / rows
    for (let second = first + 1; second < featureCount; second++) {
      const share = load<f64>(shares + second * 8)
      // The test needs several rows in the smallest cell, or one large residual would decide it.
      if (squares < 1 || min(centre, 1 - centre) * min(share, 1 - share) * rows < 4) continue
      const onSecond = inline.always(sumOnSide(products, second))
      const total = onSecond - centre * load<f64>(sideTotals + second * 8) - share * sum
      const variance = squares * share * (1 - share)
      if (total * total <= best * variance) continue
      best = (total * total) / variance
      firstOfPair = first
      secondOfPair = second
    }
  }
  return best
}
