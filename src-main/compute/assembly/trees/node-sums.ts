// Gathers one feature's sums (see split.ts) over the rows of a deep tree's node, most of which are tiny.
import { binSums, order, totalOf, weightOf } from './split'
import { binCountOf, columnOf, trainRows, width } from './table'

/** For each training row, its sum. */
export let rowSums: usize = 0
/** For each training row, an i32: the byte offset of the output that its sum is added to. */
export let rowOutputs: usize = 0
const occupied = memory.data(256, 16)
const copies = memory.data(256 * 4 * 8, 16)

export const mostTinyRows = 16
export const hasNoCut: f32 = -1
export const hasGaps: f32 = -2
const tinyBins = memory.data(16 * 4, 16)
const tinyWeights = memory.data(16 * 4, 16)
const tinyTotals = memory.data(16 * 4, 16)

export function beginNodeSums(): void {
  rowSums = heap.alloc(trainRows * 8)
  rowOutputs = heap.alloc(trainRows * 4)
}

/** Rows take turns among four copies of each bin, since an addition must wait for the last one to the same place. */
function gatherMany(column: usize, bins: i32, first: usize, last: usize): i32 {
  const from = rowSums
  for (let at = first; at < last; at += 4) {
    const row = load<u32>(at)
    const place = <usize>load<u8>(column + row) * 32 + (at & 12) * 2
    store<i64>(place, load<i64>(place, copies) + load<i64>(from + row * 8), copies)
  }
  let count = 0
  for (let bin = 0; bin < bins; bin++) {
    const pair = i64x2.add(v128.load(bin * 32, copies), v128.load(bin * 32 + 16, copies))
    const sum = i64x2.extract_lane(pair, 0) + i64x2.extract_lane(pair, 1)
    v128.store(bin * 32, i64x2.splat(0), copies)
    v128.store(bin * 32 + 16, i64x2.splat(0), copies)
    store<i64>(binSums + bin * 8, sum)
    store<u8>(order + count, bin)
    count += <i32>(sum !== 0)
  }
  return count
}

/** Visits only the bins that hold rows. */
function gatherFew(column: usize, bins: i32, first: usize, last: usize): i32 {
  const sums = binSums
  const from = rowSums
  const binBytes = <usize>width * 8
  for (let at = first; at < last; at += 4) {
    const row = load<u32>(at)
    const bin = <usize>load<u8>(column + row)
    const place = sums + bin * binBytes + <usize>(width > 1 ? load<i32>(rowOutputs + row * 4) : <i32>0)
    store<i64>(place, load<i64>(place) + load<i64>(from + row * 8))
    store<u8>(bin, 255, occupied)
  }
  let count = 0
  for (let lowest = 0; lowest < bins; lowest += 64) {
    let bits: u64 = 0
    for (let part = 0; part < 64; part += 16) {
      bits |= (<u64>i8x16.bitmask(v128.load(lowest + part, occupied))) << part
      v128.store(lowest + part, i64x2.splat(0), occupied)
    }
    for (; bits !== 0; bits &= bits - 1) store<u8>(order + count++, lowest + <i32>ctz(bits))
  }
  return count
}

/** Fills `binSums` and `order` from the rows listed from `first` to `last`, and counts the bins that hold any. */
export function gatherSums(feature: i32, first: usize, last: usize): i32 {
  const bins = binCountOf(feature)
  const isMany = width === 1 && <i32>(last - first) >= 2 * bins
  return isMany
    ? gatherMany(columnOf(feature), bins, first, last)
    : gatherFew(columnOf(feature), bins, first, last)
}

export function clearSums(count: i32): void {
  const binBytes = <usize>width * 8
  for (let k = binSums, end = k + binBytes; k < end; k += 8)
    for (let i = 0; i < count; i++) store<i64>(k + <usize>load<u8>(order + i) * binBytes, 0)
}

/** Prepares `tinyGain` for a node of at most `mostTinyRows` rows and one output. */
export function beginTinyNode(first: usize, last: usize, whole: i64): void {
  const mean = <f64>totalOf(whole) / <f64>weightOf(whole)
  for (let at: usize = 0; at < last - first; at += 4) {
    const sum = load<i64>(rowSums + load<u32>(first + at) * 8)
    store<i32>(at, weightOf(sum), tinyWeights)
    store<f32>(at, <f32>(<f64>totalOf(sum) - mean * <f64>weightOf(sum)), tinyTotals)
  }
}

/**
 * What a number's best cut adds to the node's merit, or `hasNoCut`, or `hasGaps`. Every row is tried
 * as the last on the left against every other, which for so few rows is quicker than any sorting.
 */
export function tinyGain(feature: i32, first: usize, last: usize, wholeWeight: i32, minWeight: i32): f32 {
  const column = columnOf(feature)
  const bytes = last - first
  let gaps = 0
  for (let at: usize = 0; at < bytes; at += 4) {
    const bin = <i32>load<u8>(column + load<u32>(first + at))
    store<i32>(at, bin, tinyBins)
    gaps |= <i32>(bin === 0)
  }
  if (gaps !== 0) return hasGaps
  let best = f32x4.splat(-1)
  // Lanes past the last row hold stale bins, which are cuts like any other.
  for (let cut: usize = 0; cut < bytes; cut += 16) {
    let cuts = v128.load32_zero(cut, tinyBins)
    cuts = v128.load32_lane(cut + 4, cuts, 1, tinyBins)
    cuts = v128.load32_lane(cut + 8, cuts, 2, tinyBins)
    cuts = v128.load32_lane(cut + 12, cuts, 3, tinyBins)
    let weights = i32x4.splat(0)
    let totals = weights
    for (let at: usize = 0; at < bytes; at += 4) {
      const isRight = i32x4.gt_s(v128.load32_splat(at, tinyBins), cuts)
      weights = i32x4.add(weights, v128.and(isRight, v128.load32_splat(at, tinyWeights)))
      totals = f32x4.add(totals, v128.and(isRight, v128.load32_splat(at, tinyTotals)))
    }
    const others = i32x4.sub(i32x4.splat(wholeWeight), weights)
    const product = f32x4.mul(f32x4.convert_i32x4_s(weights), f32x4.convert_i32x4_s(others))
    const allowed = i32x4.gt_s(i32x4.min_s(weights, others), i32x4.splat(minWeight - 1))
    best = f32x4.pmax(best, v128.bitselect(f32x4.div(f32x4.mul(totals, totals), product), best, allowed))
  }
  best = f32x4.pmax(best, f32x4.shuffle(best, best, 2, 3, 0, 1))
  const largest = f32x4.extract_lane(f32x4.pmax(best, f32x4.shuffle(best, best, 1, 0, 3, 2)), 0)
  return largest < 0 ? hasNoCut : largest * <f32>wholeWeight
}
