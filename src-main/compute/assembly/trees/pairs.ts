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
let products: usize = 0

export function beginPairs(): void {
  step = (trainRows + mostRows - 1) / mostRows
  rows = (trainRows + step - 1) / step
  rowBytes = ((rows + 15) & ~15) * 2
  sides = zeroed(rowBytes * featureCount)
  shares = heap.alloc(featureCount * 8)
  products = zeroed(rowBytes)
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

function productAt(side: usize, share: f64, i: i32): f64 {
  return <f64>totalOf(load<i64>(gradients + i * step * 8)) * (<f64>load<i16>(side + i * 2) - share)
}

/** Fills `products` with each residual times the feature's centred side, centred in turn, and returns Σ product². */
function setProducts(feature: i32): f64 {
  const side = sides + rowBytes * feature
  const share = load<f64>(shares + feature * 8)
  let total: f64 = 0
  let largest = 1
  for (let i = 0; i < rows; i++) {
    total += productAt(side, share, i)
    largest = max(largest, abs(totalOf(load<i64>(gradients + i * step * 8))))
  }
  const mean = total / rows
  const scale = 16000 / <f64>largest
  let squares: i64 = 0
  for (let i = 0; i < rows; i++) {
    const product = <i32>nearest((productAt(side, share, i) - mean) * scale)
    store<i16>(products + i * 2, product)
    squares += product * product
  }
  return <f64>squares
}

/** Finds the pair whose sides interact most in the present residuals, and returns that score test's χ². */
export function findPair(): f64 {
  let best: f64 = 0
  const from = products
  const bytes = rowBytes
  for (let first = 0; first < featureCount - 1; first++) {
    const squares = setProducts(first)
    for (let second = first + 1; second < featureCount; second++) {
      const side = sides + bytes * second
      let sums = i32x4.splat(0)
      for (let at: usize = 0; at < bytes; at += 32) {
        const low = i32x4.dot_i16x8_s(v128.load(from + at), v128.load(side + at))
        sums = i32x4.add(
          sums,
          i32x4.add(low, i32x4.dot_i16x8_s(v128.load(from + at, 16), v128.load(side + at, 16))),
        )
      }
      sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1))
      const total = <f64>(i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1))
      const share = load<f64>(shares + second * 8)
      const variance = squares * share * (1 - share)
      // The test needs several rows in the smallest cell, or one large residual would decide it.
      if (variance === 0 || total * total <= best * variance || fewestRows(first, second) < 4) continue
      best = (total * total) / variance
      firstOfPair = first
      secondOfPair = second
    }
  }
  return best
}

function fewestRows(first: i32, second: i32): f64 {
  const one = load<f64>(shares + first * 8)
  const other = load<f64>(shares + second * 8)
  return min(one, 1 - one) * min(other, 1 - other) * rows
}
