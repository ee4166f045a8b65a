// The best split of one feature, from the sums in its bins.
//
// A sum is an i64 with a signed total in its high half and a weight in its low half, so one addition gathers both.
// Being integers, sums are exact: equal columns tie exactly, and a sibling's sums follow by subtraction.

import { isCategory, width, zeroed } from './table'

/** `width` sums for each bin. */
export let binSums: usize = 0
/** `width` sums over the whole node. */
export let nodeSums: usize = 0
let leftSums: usize = 0
/** The bins that hold rows, a byte each. A split sends the first few of them left. */
export const order = memory.data(272)
const keptOrder = memory.data(272)
const keys = memory.data(260 * 4, 16)
const logFactorials = memory.data(257 * 8, 8)

let ridge: f64 = 0
let minWeight: f64 = 0
let levelPrice: f64 = 0

let bestPosition = 0
let bestLeft: i64 = 0
let gapsLast = false
let keptCount = 0
let keptPosition = 0
let keptGapsLast = false
/** The kept split's left sums, added over the outputs. */
export let keptLeft: i64 = 0

export function totalOf(sum: i64): i32 {
  return <i32>(sum >> 32)
}

export function weightOf(sum: i64): i32 {
  return <i32>sum
}

export function beginSplits(): void {
  binSums = zeroed(256 * width * 8)
  nodeSums = zeroed(width * 8)
  leftSums = zeroed(width * 8)
  if (load<f64>(logFactorials, 256 * 8) !== 0) return
  for (let i = 1; i <= 256; i++)
    store<f64>(logFactorials + i * 8, load<f64>(logFactorials + (i - 1) * 8) + Math.log(i))
}

export function setSplitRules(addedWeight: f64, leastWeight: f64): void {
  ridge = addedWeight
  minWeight = leastWeight
}

/** The price is charged for each nat that it takes to say which levels of a category go left. */
export function setLevelPrice(price: f64): void {
  levelPrice = price
}

function logChoices(count: i32, chosen: i32): f64 {
  return (
    load<f64>(logFactorials + count * 8) -
    load<f64>(logFactorials + chosen * 8) -
    load<f64>(logFactorials + (count - chosen) * 8) -
    Math.LN2
  )
}

/** The largest Σ total² / weight over both sides, among the cuts of `count` bins listed at `bins`. */
function scan(bins: usize, count: i32, price: f64): f64 {
  const outputs = width
  const sums = binSums
  let whole: i64 = 0
  for (let k = 0; k < outputs; k++) whole += load<i64>(nodeSums + k * 8)
  if (outputs > 1) for (let k = 0; k < outputs; k++) store<i64>(leftSums + k * 8, 0)
  let best = -Infinity
  let position = 0
  let leftAtBest: i64 = 0
  let left: i64 = 0
  for (let i = 1; i < count; i++) {
    const bin = sums + <usize>load<u8>(bins + i - 1) * outputs * 8
    let leftSquares: f64 = 0
    let rightSquares: f64 = 0
    if (outputs === 1) {
      left += load<i64>(bin)
      leftSquares = <f64>totalOf(left) * <f64>totalOf(left)
      rightSquares = <f64>totalOf(whole - left) * <f64>totalOf(whole - left)
    } else {
      for (let k = 0; k < outputs * 8; k += 8) {
        const sum = load<i64>(leftSums + k) + load<i64>(bin + k)
        store<i64>(leftSums + k, sum)
        left += load<i64>(bin + k)
        const onLeft = <f64>totalOf(sum)
        const onRight = <f64>totalOf(load<i64>(nodeSums + k) - sum)
        leftSquares += onLeft * onLeft
        rightSquares += onRight * onRight
      }
    }
    let leftWeight = <f64>weightOf(left)
    let rightWeight = <f64>weightOf(whole - left)
    if (leftWeight < minWeight) continue
    if (rightWeight < minWeight) break
    leftWeight += ridge
    rightWeight += ridge
    let merit = (leftSquares * rightWeight + rightSquares * leftWeight) / (leftWeight * rightWeight)
    if (price > 0) merit -= price * logChoices(count, i)

    const better = merit > best
    position = select(i, position, better)
    leftAtBest = select(left, leftAtBest, better)
    best = select(merit, best, better)
  }
  if (position > 0) {
    bestPosition = position
    bestLeft = leftAtBest
  }
  return best
}

/** Sorts `order` by the mean of one output. Each bin's place is the count of smaller keys, found without branches. */
function sortLevels(count: i32, output: i32): void {
  for (let i = 0; i < count; i++) {
    const bin = <i32>load<u8>(order + i)
    const sums = binSums + bin * width * 8
    let weight = ridge + 1
    for (let k = 0; k < width; k++) weight += <f64>weightOf(load<i64>(sums + k * 8))
    const bits = reinterpret<i32>(<f32>(<f64>totalOf(load<i64>(sums + output * 8)) / weight))
    store<i32>(keys + i * 4, ((bits ^ ((bits >> 31) & 0x7fffffff)) & ~255) | bin)
  }
  v128.store(keys + count * 4, i32x4.splat(i32.MAX_VALUE))
  for (let i = 0; i < count; i++) {
    const key = v128.load32_splat(keys + i * 4)
    let smaller = i32x4.splat(0)
    for (let j = 0; j < count * 4; j += 16) smaller = i32x4.sub(smaller, i32x4.lt_s(v128.load(keys + j), key))
    smaller = i32x4.add(smaller, i32x4.shuffle(smaller, smaller, 2, 3, 0, 1))
    store<u8>(order + i32x4.extract_lane(smaller, 0) + i32x4.extract_lane(smaller, 1), load<u8>(keys + i * 4))
  }
}

/** The merit of the feature's best split, or -Infinity. `order` lists its `count` bins, rising. */
export function bestSplit(feature: i32, count: i32, sortedOutput: i32): f64 {
  gapsLast = false
  if (count < 2) return -Infinity
  if (isCategory(feature)) {
    if (count > 2) sortLevels(count, sortedOutput)
    return scan(order, count, levelPrice)
  }
  const withGapsFirst = scan(order, count, 0)
  if (load<u8>(order) !== 0) return withGapsFirst
  const position = bestPosition
  const left = bestLeft
  store<u8>(order + count, 0)
  const withGapsLast = scan(order + 1, count, 0)
  gapsLast = withGapsLast > withGapsFirst
  if (gapsLast) return withGapsLast
  bestPosition = position
  bestLeft = left
  return withGapsFirst
}

/** A split that ignores the target: a number's median, or a category's first level against the rest. */
export function blindSplit(feature: i32, count: i32): void {
  const half = weightOf(load<i64>(nodeSums)) / 2
  gapsLast = false
  bestPosition = 1
  bestLeft = load<i64>(binSums + <usize>load<u8>(order) * 8)
  while (!isCategory(feature) && bestPosition < count - 1) {
    const next = load<i64>(binSums + <usize>load<u8>(order + bestPosition) * 8)
    if (weightOf(bestLeft) + weightOf(next) / 2 > half) break
    bestLeft += next
    bestPosition++
  }
}

/** Remembers the split just found, while other features are tried. */
export function keepSplit(count: i32): void {
  for (let i = 0; i < count; i += 16) v128.store(keptOrder + i, v128.load(order + <usize>gapsLast + i))
  keptCount = count
  keptPosition = bestPosition
  keptGapsLast = gapsLast
  keptLeft = bestLeft
}

/** The nats that it takes to say which levels the kept split of a category sends left. */
export function keptChoices(): f64 {
  return logChoices(keptCount, keptPosition)
}

/** Writes the kept split into a node. Gaps and levels that the node has not seen follow most of its weight. */
export function writeSplit(node: usize, feature: i32, nodeWeight: i32): void {
  const leftIsHeavier = weightOf(keptLeft) >= nodeWeight - weightOf(keptLeft)
  store<i32>(node, feature)

  if (isCategory(feature)) {
    v128.store(node, i32x4.splat(-(<i32>leftIsHeavier)), 16)
    v128.store(node, i32x4.splat(-(<i32>leftIsHeavier)), 32)
    const end = leftIsHeavier ? keptCount : keptPosition
    for (let i = leftIsHeavier ? keptPosition : 0; i < end; i++) {
      const bin = <u32>load<u8>(keptOrder + i)
      const word = node + ((bin >> 5) << 2)
      store<u32>(word, load<u32>(word, 16) ^ (1 << bin), 16)
    }
    store<i32>(node, -1, 8)
    store<i32>(node, load<i32>(node, 16) & 1, 12)
    return
  }
  const below = <i32>load<u8>(keptOrder + keptPosition - 1)
  const above = <i32>load<u8>(keptOrder + keptPosition)
  store<i32>(node, below === 0 ? 0 : above === 0 ? 255 : (below + above - 1) >> 1, 8)
  store<i32>(node, <i32>(!keptGapsLast && (load<u8>(keptOrder) === 0 || leftIsHeavier)), 12)
}
