// The training rows of a boosted tree's nodes, as a bit a row. A split then reads sixteen rows at a time, and only its
// smaller side is ever listed.
import { columnOf, rowOrder, sentLeft, trainRows, zeroed } from './table'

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
    store<u8>(sets + (row >> 3), (<i32>load<u8>(sets + (row >> 3))) | (1 << (row & 7)))
  }
}

/** Deals a node's rows to the two sets of the depth below. */
export function splitRows(node: usize, set: usize, depth: i32): void {
  const column = columnOf(load<i32>(node))
  const left = rowSetAt(depth + 1, false)
  const right = rowSetAt(depth + 1, true)
  let count: u64 = 0
  for (let at: usize = 0, end = setBytes; at < end; at += 8) {
    const bins = column + at * 8
    const first = i8x16.bitmask(inline.always(sentLeft(node, v128.load(bins))))
    const second = i8x16.bitmask(inline.always(sentLeft(node, v128.load(bins, 16))))
    const third = i8x16.bitmask(inline.always(sentLeft(node, v128.load(bins, 32))))
    const fourth = i8x16.bitmask(inline.always(sentLeft(node, v128.load(bins, 48))))
    const own = load<u64>(set + at)
    const onLeft = own & ((<u64>first) | ((<u64>second) << 16) | ((<u64>third) << 32) | ((<u64>fourth) << 48))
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
