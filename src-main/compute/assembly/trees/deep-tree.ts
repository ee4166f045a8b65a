// A tree of weighted means that is grown until its leaves are pure.
import { beginNodeSums, beginTinyNode, clearSums, gatherSums, mostTinyRows, rowOutputs } from './node-sums'
import { hasGaps, hasNoCut, rowSums, tinyGain } from './node-sums'
import { mix } from './noise'
import { beginSplits, bestSplit, keepSplit, keptLeft, nodeSums, setLevelPrice, setSplitRules } from './split'
import { totalOf, weightOf, writeSplit } from './split'
import { featureCount, isCategory, nodeAt, nodeWeights, partition, rowOrder, seedOf } from './table'
import { trainRows, values, width } from './table'

/** f32 a row: the value, 0 or 1 for two classes, or the class where there are more. */
export let deepTargets: usize = 0
/** f32 a row. A row of weight 0 is left out. */
export let deepWeights: usize = 0
/** The features that a node has drawn, an i32 each. */
let drawn: usize = 0
const maxDepth = 64

let classifies = false
let minLeaf = 0
let drawnShare: f64 = 0
let levelPrice: f64 = 0
let nodeCount = 0
let weightScale: f64 = 0
/** A bit for each of the first 64 features that is known to hold one value in the present node. */
let constants: u64 = 0

/** Each node tries about `share` of the features. `price` is as in split.ts, in units of the node's variance. */
export function beginDeepTrees(hasClasses: bool, leafRows: i32, share: f64, price: f64): void {
  classifies = hasClasses
  minLeaf = leafRows
  drawnShare = share
  levelPrice = 0
  for (let feature = 0; feature < featureCount; feature++) if (isCategory(feature)) levelPrice = price
  beginSplits()
  beginNodeSums()
  deepTargets = heap.alloc(trainRows * 4)
  deepWeights = heap.alloc(trainRows * 4)
  drawn = heap.alloc(featureCount * 4)
}

function targetAt(at: usize): f32 {
  return load<f32>(deepTargets + load<u32>(at) * 4)
}

/** The merit of one feature's best split, which is kept if it beats `toBeat`. */
function tryFeature(feature: i32, first: usize, last: usize, sortedOutput: i32, toBeat: f64): f64 {
  const count = gatherSums(feature, first, last)
  if (count === 1 && feature < 64) constants |= (<u64>1) << feature
  const merit = bestSplit(feature, count, sortedOutput)
  if (merit > toBeat) keepSplit(count)
  clearSums(count)
  return merit
}

/**
 * Keeps the best split of the drawn features and returns its feature, drawing more until one can split. A feature's
 * draw depends on its own seed and the node's, so removing one feature leaves the others' draws alone.
 */
function chooseFeature(first: usize, last: usize, whole: i64, minWeight: i32, seed: u32): i32 {
  const rows = <i32>((last - first) >> 2)
  const sortedOutput = width > 1 ? <i32>targetAt(first + (mix(seed) % rows) * 4) : 0
  const isTiny = width === 1 && rows <= mostTinyRows
  const unsplit = width === 1 ? (<f64>totalOf(whole) * <f64>totalOf(whole)) / <f64>weightOf(whole) : 0
  if (isTiny) beginTinyNode(first, last, whole)
  const band = <u64>(drawnShare * 0x1_0000_0000)
  let best = -Infinity
  let chosen = -1
  let chosenDraw: u32 = 0
  let isKept = false
  for (let low: u64 = 0; chosen < 0 && low < 0x1_0000_0000; low += band) {
    let count = 0
    for (let feature = 0; feature < featureCount; feature++) {
      store<i32>(drawn + count * 4, feature)
      const mayVary = feature < 64 ? (<i32>(~constants >> feature)) & 1 : 1
      count += mayVary & (<i32>(<u64>mix(seed ^ seedOf(feature)) - low < band))
    }
    for (let i = 0; i < count; i++) {
      const feature = load<i32>(drawn + i * 4)
      const draw = mix(seed ^ seedOf(feature))
      // In small nodes many features tie, and the lower draw wins.
      const slack = chosen < 0 ? 0 : abs(best) * 1e-6 + unsplit * 1e-15 + 1e-9
      const toBeat = unsplit + best + slack * <f64>(1 - 2 * <i32>(draw < chosenDraw))
      const gain =
        isTiny && !isCategory(feature) ? tinyGain(feature, first, last, weightOf(whole), minWeight) : hasGaps
      if (gain === hasNoCut) continue
      const isGathered = gain === hasGaps
      const merit = isGathered ? tryFeature(feature, first, last, sortedOutput, toBeat) : unsplit + gain
      if (merit <= toBeat) continue
      best = merit - unsplit
      chosen = feature
      chosenDraw = draw
      isKept = isGathered
    }
  }
  if (chosen >= 0 && !isKept) tryFeature(chosen, first, last, 0, -Infinity)
  return chosen
}

/** Sets `nodeSums` and the node's values. */
function addLeaf(index: i32, first: usize, last: usize, whole: i64): void {
  const weight = <f64>weightOf(whole)
  store<i64>(nodeSums, whole)
  if (width > 1) {
    for (let k = 0; k < width; k++) store<i64>(nodeSums + k * 8, 0)
    for (let at = first; at < last; at += 4) {
      const place = nodeSums + load<u32>(rowOutputs + load<u32>(at) * 4)
      store<i64>(place, load<i64>(place) + load<i64>(rowSums + load<u32>(at) * 8))
    }
  }
  for (let k = 0; k < width; k++)
    store<f32>(values + (index * width + k) * 4, <f32>(<f64>totalOf(load<i64>(nodeSums + k * 8)) / weight))
  store<i32>(nodeAt(index), -1)
  store<f32>(nodeWeights + index * 4, <f32>(weight / weightScale))
}

function varianceOf(index: i32, first: usize, last: usize): f64 {
  const mean = <f64>load<f32>(values + index * width * 4)
  if (classifies && width === 1) return mean * (1 - mean)
  let squares: f64 = 0
  if (classifies) {
    for (let at = values + index * width * 4, end = at + width * 4; at < end; at += 4)
      squares += load<f32>(at) * load<f32>(at)
    return (1 - squares) / 2
  }
  for (let at = first; at < last; at += 4) squares += (targetAt(at) - mean) * (targetAt(at) - mean)
  return squares / <f64>((last - first) >> 2)
}

function isPure(first: usize, last: usize): bool {
  const target = targetAt(first)
  for (let at = first + 4; at < last; at += 4) if (targetAt(at) !== target) return false
  return true
}

function grow(index: i32, depth: i32, seed: u32, whole: i64, start: i32, end: i32): void {
  const first = rowOrder + start * 4
  const last = rowOrder + end * 4
  addLeaf(index, first, last, whole)
  if (end - start < 2 * minLeaf || depth === maxDepth || isPure(first, last)) return
  const rowWeight = <f64>weightOf(whole) / (end - start)
  const minWeight = minLeaf > 1 ? <i32>((<f64>minLeaf - 0.5) * rowWeight) : 1
  setSplitRules(0, minWeight)
  setLevelPrice(levelPrice > 0 ? levelPrice * rowWeight * varianceOf(index, first, last) : 0)
  const feature = chooseFeature(first, last, whole, minWeight, seed)
  if (feature < 0) return
  const left = nodeCount
  const leftSum = keptLeft
  nodeCount += 2
  writeSplit(nodeAt(index), feature, weightOf(whole))
  store<i32>(nodeAt(index), left, 4)
  const middle = partition(nodeAt(index), start, end)
  const known = constants
  grow(left, depth + 1, mix(seed + 1), leftSum, start, middle)
  constants = known
  grow(left + 1, depth + 1, mix(seed + 2), whole - leftSum, middle, end)
}

/** Grows a tree on the rows of positive weight, and returns its count of nodes. */
export function growDeepTree(seed: u32): i32 {
  let weights: f64 = 0
  let sizes: f64 = 0
  let rows = 0
  for (let row = 0; row < trainRows; row++) {
    const weight = <f64>load<f32>(deepWeights + row * 4)
    weights += weight
    sizes += weight * abs(<f64>load<f32>(deepTargets + row * 4))
    store<i32>(rowOrder + rows * 4, row)
    rows += <i32>(weight > 0)
  }
  weightScale = <f64>(1 << 30) / (classifies ? weights : max(weights, sizes))
  let whole: i64 = 0
  for (let i = 0; i < rows; i++) {
    const row = load<u32>(rowOrder + i * 4)
    const weight = (<i32>(<f64>load<f32>(deepWeights + row * 4) * weightScale)) | 1
    const target = <f64>load<f32>(deepTargets + row * 4)
    const sum = ((<i64>(width > 1 ? weight : <i32>nearest(weight * target))) << 32) + weight
    store<i64>(rowSums + row * 8, sum)
    if (width > 1) store<i32>(rowOutputs + row * 4, <i32>target * 8)
    whole += sum
  }
  nodeCount = 1
  constants = 0
  grow(0, 0, seed, whole, 0, rows)
  return nodeCount
}
