// The binned table of one fit, and the tree that is being grown or applied.

import { mix } from './noise'

export let trainRows = 0
/** Bytes from one column to the next. The training rows come first, then the test rows, then padding. */
export let stride = 0
export let featureCount = 0
/** A byte a row. Bin 0 holds the gaps. */
export let columns: usize = 0
/** For each feature four i32: its count of bins, whether it is a category, its direction (1, -1 or 0), and its seed. */
export let features: usize = 0
/** Twelve i32 a node: feature (-1 in a leaf), left child, last bin on the left (-1 for a category), whether
 * gaps go left, and a bit for each level that goes left. The right child follows the left one. */
export let nodes: usize = 0
/** f32, `width` a node. */
export let values: usize = 0
export let nodeWeights: usize = 0
export let gains: usize = 0
export let width = 1
/** The training rows, each node's side by side. */
export let rowOrder: usize = 0
let spareRows: usize = 0
let leaves: usize = 0

export function zeroed(bytes: usize): usize {
  const start = heap.alloc(bytes)
  memory.fill(start, 0, bytes)
  return start
}

export function begin(train: i32, test: i32, count: i32, maxNodes: i32, valuesPerNode: i32): void {
  heap.reset()
  trainRows = train
  stride = (train + test + 15) & ~15
  featureCount = count
  width = valuesPerNode
  columns = heap.alloc(<usize>stride * count)
  features = heap.alloc(count * 16)
  nodes = heap.alloc(maxNodes * 48)
  values = heap.alloc(maxNodes * width * 4)
  nodeWeights = heap.alloc(maxNodes * 4)
  gains = heap.alloc(maxNodes * 4)
  rowOrder = heap.alloc(stride * 4)
  spareRows = heap.alloc(stride * 4)
  leaves = heap.alloc(stride * 4)
}

/** Seeds each feature by its training bins, so that a copy under another name behaves as the original does. */
export function seedFeatures(): void {
  for (let feature = 0; feature < featureCount; feature++) {
    const column = columnOf(feature)
    let seed: u32 = 1
    let row = 0
    for (; row + 4 <= trainRows; row += 4) seed = rotl(seed, 5) + mix(load<u32>(column + row) + row)
    for (; row < trainRows; row++) seed = mix(seed + load<u8>(column + row))
    store<u32>(features + feature * 16, seed, 12)
  }
}

export function binCountOf(feature: i32): i32 {
  return load<i32>(features + feature * 16)
}

export function isCategory(feature: i32): bool {
  return load<i32>(features + feature * 16, 4) !== 0
}

export function directionOf(feature: i32): i32 {
  return load<i32>(features + feature * 16, 8)
}

export function seedOf(feature: i32): u32 {
  return load<u32>(features + feature * 16, 12)
}

export function columnOf(feature: i32): usize {
  return columns + <usize>feature * stride
}

export function nodeAt(index: i32): usize {
  return nodes + index * 48
}

function levelGoesLeft(node: usize, bin: u32): u32 {
  return (load<u32>(node + ((bin >> 5) << 2), 16) >> bin) & 1
}

export function goesLeft(node: usize, bin: i32): i32 {
  const cut = load<i32>(node, 8)
  return cut < 0 ? levelGoesLeft(node, bin) : select(load<i32>(node, 12), <i32>(bin <= cut), bin === 0)
}

const levelBits = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], 16)

/** The same for sixteen bins, each as all ones or none. */
export function sentLeft(node: usize, bins: v128): v128 {
  const cut = load<i32>(node, 8)
  const gapsRight = 1 - load<i32>(node, 12)
  if (cut >= 0)
    return i8x16.le_u(i8x16.sub(bins, i8x16.splat(<i8>gapsRight)), i8x16.splat(<i8>(cut - gapsRight)))
  const byte = i8x16.shr_u(bins, 3)
  const levels = v128.or(
    i8x16.swizzle(v128.load(node, 16), byte),
    i8x16.swizzle(v128.load(node, 32), i8x16.sub(byte, i8x16.splat(16))),
  )
  const bit = i8x16.swizzle(v128.load(levelBits), v128.and(bins, i8x16.splat(7)))
  return i8x16.eq(v128.and(levels, bit), bit)
}

/** Moves the node's left rows before its right ones, keeping their order, and returns where the right ones start. */
export function partition(node: usize, start: i32, end: i32): i32 {
  const column = columnOf(load<i32>(node))
  const cut = load<i32>(node, 8)
  const first = rowOrder + start * 4
  const last = rowOrder + end * 4
  let left = first
  let right = spareRows
  // Each row is written to both sides and one side advances, since a branch here is mispredicted half the time.
  if (cut < 0) {
    for (let at = first; at < last; at += 4) {
      const row = load<u32>(at)
      const step = levelGoesLeft(node, load<u8>(column + row)) << 2
      store<u32>(left, row)
      store<u32>(right, row)
      left += step
      right += step ^ 4
    }
  } else {
    // Less one, the gaps' bin wraps round to the largest.
    const shift: u32 = 1 - load<i32>(node, 12)
    const bound: u32 = cut + 1 - shift
    for (let at = first; at < last; at += 4) {
      const row = load<u32>(at)
      const step = (<u32>(<u32>load<u8>(column + row) - shift < bound)) << 2
      store<u32>(left, row)
      store<u32>(right, row)
      left += step
      right += step ^ 4
    }
  }
  if (last - left > 128) memory.copy(left, spareRows, last - left)
  else for (let at = left, from = spareRows; at < last; at += 4, from += 4) store<u32>(at, load<u32>(from))
  return <i32>((left - rowOrder) >> 2)
}

function descend(index: i32, start: i32, end: i32): void {
  const node = nodeAt(index)
  if (load<i32>(node) < 0) {
    for (let i = start; i < end; i++) store<i32>(leaves + load<u32>(rowOrder + i * 4) * 4, index)
    return
  }
  const middle = partition(node, start, end)
  if (middle > start) descend(load<i32>(node, 4), start, middle)
  if (middle < end) descend(load<i32>(node, 4) + 1, middle, end)
}

/**
 * Returns an i32 for each row from `start`, which for every `step`th row up to `end` is its leaf, or -1 where
 * `skipped` (an f32 a row, or 0 for none) is positive.
 */
export function findLeaves(start: i32, end: i32, step: i32, skipped: usize): usize {
  let count = 0
  for (let row = start; row < end; row += step) {
    store<i32>(leaves + row * 4, -1)
    store<i32>(rowOrder + count * 4, row)
    count += <i32>(skipped === 0 || load<f32>(skipped + row * 4) === 0)
  }
  descend(0, 0, count)
  return leaves + start * 4
}
