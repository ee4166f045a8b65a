// The training rows of a boosted tree's nodes, as a bit a row. A split then reads sixteen rows at a time, and only its
// smaller side is ever listed.
import { columnOf, rowOrder, trainRows, zeroed } from './table'

let setBytes: usize = 0
/** Two for each depth. */
let sets: usize = 0
/** i32 a row, rising: what `listRows` found last. */
export let listed: usize = 0
let listedSet: usize = 0
let listedEnd: usize = 0
/** How many rows the last split sent left. */
export let rowsOnLeft = 0

export function beginRowSets(depth: i32): void {
  setBytes = <usize>((trainRows + 63) >> 6) * 8
  sets = zeroed(setBytes * 2 * (depth + 1))
  listed = heap.alloc(trainRows * 4)
}

export function rowSetAt(depth: i32, isRight: bool): usize {
  return sets + setBytes * (2 * depth + <i32>isRight)
}

/** Gives the root the first `rows` of the row order. */
export function fillRoot(rows: i32): void {
  listedSet = 0
  memory.fill(sets, 0, setBytes)
  const wholeBytes = rows === trainRows ? rows >> 3 : 0
  memory.fill(sets, 255, wholeBytes)
  for (let place = wholeBytes * 8; place < rows; place++) {
    const row = rows === trainRows ? place : load<i32>(rowOrder + place * 4)
    store<u8>(sets + (row >> 3), <i32>load<u8>(sets + (row >> 3)) | (1 << (row & 7)))
  }
}

/** Which of sixteen bins go left, as all ones. `shifts` and `bound` serve a number, and the levels a category. */
function sentLeft(bins: v128, isNumber: bool, shifts: v128, bound: v128, low: v128, high: v128, bits: v128): v128 {
  if (isNumber) return i8x16.le_u(i8x16.sub(bins, shifts), bound)
  const byte = i8x16.shr_u(bins, 3)
  const levels = v128.or(i8x16.swizzle(low, byte), i8x16.swizzle(high, i8x16.sub(byte, i8x16.splat(16))))
  const bit = i8x16.swizzle(bits, v128.and(bins, i8x16.splat(7)))
  return i8x16.eq(v128.and(levels, bit), bit)
}

/** Deals a node's rows to the two sets of the depth below. */
export function splitRows(node: usize, set: usize, depth: i32): void {
  const column = columnOf(load<i32>(node))
  const cut = load<i32>(node, 8)
  // Less one, the gaps' bin wraps round to the largest.
  const gapsRight = 1 - load<i32>(node, 12)
  const shifts = i8x16.splat(<i8>gapsRight)
  const bound = i8x16.splat(<i8>(cut - gapsRight))
  const low = v128.load(node, 16)
  const high = v128.load(node, 32)
  const bits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0)
  const left = rowSetAt(depth + 1, false)
  const right = rowSetAt(depth + 1, true)
  let count: u64 = 0
  for (let at: usize = 0, end = setBytes; at < end; at += 8) {
    const bins = column + at * 8
    const first = i8x16.bitmask(inline.always(sentLeft(v128.load(bins), cut >= 0, shifts, bound, low, high, bits)))
    const second = i8x16.bitmask(inline.always(sentLeft(v128.load(bins, 16), cut >= 0, shifts, bound, low, high, bits)))
    const third = i8x16.bitmask(inline.always(sentLeft(v128.load(bins, 32), cut >= 0, shifts, bound, low, high, bits)))
    const fourth = i8x16.bitmask(inline.always(sentLeft(v128.load(bins, 48), cut >= 0, shifts, bound, low, high, bits)))
    const own = load<u64>(set + at)
    const onLeft = own & (<u64>first | (<u64>second << 16) | (<u64>third << 32) | (<u64>fourth << 48))
    store<u64>(left + at, onLeft)
    store<u64>(right + at, own ^ onLeft)
    count += popcnt(onLeft)
  }
  rowsOnLeft = <i32>count
  listedSet = 0
}

/** Fills `listed` with a set's rows, and returns where they end. */
export function listRows(set: usize): usize {
  if (set === listedSet) return listedEnd
  let into = listed
  for (let at: usize = 0, end = setBytes; at < end; at += 8)
    for (let bits = load<u64>(set + at); bits !== 0; bits &= bits - 1, into += 4)
      store<u32>(into, <u32>at * 8 + <u32>ctz(bits))
  listedSet = set
  return (listedEnd = into)
}
