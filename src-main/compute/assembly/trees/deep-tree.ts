// A tree that is grown until its leaves are pure. Most nodes are tiny, so only the bins that hold rows are visited.
import { mix } from './noise'
import { beginSplits, bestSplit, binSums, keepSplit, nodeSums, order, setSplitRules } from './split'
import { totalOf, weightOf, writeSplit } from './split'
import { binCountOf, columnOf, featureCount, nodeAt, nodeWeights, partition, rowOrder, seedOf } from './table'
import { trainRows, values, width } from './table'

/** f32 a row: the value, 0 or 1 for two classes, or the class where there are more. */
export let deepTargets: usize = 0
/** f32 a row. A row of weight 0 is left out. */
export let deepWeights: usize = 0
/** For each row: its sum (see split.ts), and the byte offset of the output that it is added to. */
let rowSums: usize = 0
/** Those of the present node's rows, side by side with the row's index. */
let nodeRows: usize = 0
const occupied = memory.data(256, 16)
const maxDepth = 64

let minLeaf = 0
let drawnShare: f64 = 0
let choicePrice: f64 = 0
let nodeCount = 0
let weightScale: f64 = 0

/** Each node tries about `share` of the features. */
export function beginDeepTrees(leafRows: i32, share: f64, price: f64): void {
  minLeaf = leafRows
  drawnShare = share
  choicePrice = price
  beginSplits()
  deepTargets = heap.alloc(trainRows * 4)
  deepWeights = heap.alloc(trainRows * 4)
  rowSums = heap.alloc(trainRows * 16)
  nodeRows = heap.alloc(trainRows * 16)
}

/** The merit of one feature's best split, which is kept if it beats `best`. */
function tryFeature(feature: i32, rows: i32, sortedOutput: i32, best: f64): f64 {
  const column = columnOf(feature)
  const sums = binSums
  const binBytes = <usize>width * 8
  for (let at = nodeRows, end = at + rows * 16; at < end; at += 16) {
    const bin = <usize>load<u8>(column + load<u32>(at, 12))
    const place = sums + bin * binBytes + load<u32>(at, 8)
    store<i64>(place, load<i64>(place) + load<i64>(at))
    store<u8>(bin, 255, occupied)
  }
  let count = 0
  for (let first = 0, end = binCountOf(feature); first < end; first += 64) {
    let bits: u64 = 0
    for (let part = 0; part < 64; part += 16) {
      bits |= (<u64>i8x16.bitmask(v128.load(first + part, occupied))) << part
      v128.store(first + part, i64x2.splat(0), occupied)
    }
    for (; bits !== 0; bits &= bits - 1) store<u8>(order + count++, first + <i32>ctz(bits))
  }
  const merit = bestSplit(feature, count, sortedOutput)
  if (merit > best) keepSplit(count)
  for (let k: usize = 0; k < binBytes; k += 8)
    for (let i = 0; i < count; i++) store<i64>(sums + <usize>load<u8>(order + i) * binBytes + k, 0)
  return merit
}

/** A feature's draw depends on its own seed and the node's, so removing one feature leaves the others' draws alone. */
function bestFeature(rows: i32, seed: u32): i32 {
  const sortedOutput = load<i32>(nodeRows + (mix(seed) % rows) * 16, 8) >> 3
  const band = <u64>(drawnShare * 0x1_0000_0000)
  let best = -Infinity
  let found = -1
  let foundDraw: u64 = 0
  for (let low: u64 = 0; found < 0 && low < 0x1_0000_0000; low += band) {
    for (let feature = 0; feature < featureCount; feature++) {
      const draw = <u64>mix(seed ^ seedOf(feature))
      if (draw - low >= band) continue
      // In small nodes many features tie, and the lower draw wins.
      const toBeat = found >= 0 && draw < foundDraw ? best - abs(best) * 1e-14 - 1e-300 : best
      const merit = tryFeature(feature, rows, sortedOutput, toBeat)
      if (merit <= toBeat) continue
      best = merit
      found = feature
      foundDraw = draw
    }
  }
  return found
}

function grow(index: i32, depth: i32, seed: u32, start: i32, end: i32): void {
  const rows = end - start
  const firstTarget = load<f32>(deepTargets + load<u32>(rowOrder + start * 4) * 4)
  let spread: f64 = 0
  let whole: i64 = 0
  for (let k = 0; k < width; k++) store<i64>(nodeSums + k * 8, 0)
  for (let i = 0; i < rows; i++) {
    const row = load<u32>(rowOrder + (start + i) * 4)
    const entry = rowSums + row * 16
    const place = nodeSums + load<u32>(entry, 8)
    const distance = <f64>(load<f32>(deepTargets + row * 4) - firstTarget)
    v128.store(nodeRows + i * 16, v128.load(entry))
    store<i64>(place, load<i64>(place) + load<i64>(entry))
    whole += load<i64>(entry)
    spread += distance * distance * <f64>weightOf(load<i64>(entry))
  }
  const weight = <f64>weightOf(whole)
  let squaredMeans: f64 = 0
  let mean: f64 = 0
  for (let k = 0; k < width; k++) {
    mean = <f64>totalOf(load<i64>(nodeSums + k * 8)) / weight
    squaredMeans += mean * mean
    store<f32>(values + (index * width + k) * 4, <f32>mean)
  }
  store<i32>(nodeAt(index), -1)
  store<f32>(nodeWeights + index * 4, <f32>(weight / weightScale))
  if (spread === 0 || rows < 2 * minLeaf || depth === maxDepth) return

  const offset = mean - firstTarget
  const variance = width > 1 ? (1 - squaredMeans) / 2 : spread / weight - offset * offset
  const rowWeight = weight / rows
  const chanceMerit = variance * rowWeight
  setSplitRules(0, minLeaf > 1 ? (<f64>minLeaf - 0.5) * rowWeight : 1, choicePrice * chanceMerit)
  const feature = bestFeature(rows, seed)
  if (feature < 0) return
  const left = nodeCount
  nodeCount += 2
  writeSplit(nodeAt(index), feature, left, weightOf(whole))
  const middle = partition(nodeAt(index), start, end)
  grow(left, depth + 1, mix(seed + 1), start, middle)
  grow(left + 1, depth + 1, mix(seed + 2), middle, end)
}

/** Grows a tree of weighted means on the rows of positive weight, and returns its count of nodes. */
export function growDeepTree(seed: u32): i32 {
  let weights: f64 = 0
  let sizes: f64 = 0
  for (let row = 0; row < trainRows; row++) {
    const weight = <f64>load<f32>(deepWeights + row * 4)
    weights += weight
    sizes += weight * abs(<f64>load<f32>(deepTargets + row * 4))
  }
  weightScale = <f64>(1 << 30) / (width > 1 ? weights : max(weights, sizes))
  let rows = 0
  for (let row = 0; row < trainRows; row++) {
    if (load<f32>(deepWeights + row * 4) === 0) continue
    const weight = max(1, nearest(<f64>load<f32>(deepWeights + row * 4) * weightScale))
    const target = <f64>load<f32>(deepTargets + row * 4)
    const entry = rowSums + row * 16
    store<i32>(entry, <i32>weight)
    store<i32>(entry, <i32>nearest(width > 1 ? weight : weight * target), 4)
    store<i32>(entry, width > 1 ? <i32>target * 8 : 0, 8)
    store<i32>(entry, row, 12)
    store<i32>(rowOrder + rows++ * 4, row)
  }
  nodeCount = 1
  grow(0, 0, seed, 0, rows)
  return nodeCount
}
