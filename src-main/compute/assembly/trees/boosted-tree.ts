// One tree of a boosted model, grown depth first from histograms.
import { beginHistograms, bestMerit, buildHistogram, startOf, subtractHistogram } from './histogram'
import { curvatureScale, dispersion, residualScale } from './scores'
import { beginSplits, bestSplit, binSums, blindSplit, keepSplit, keptLeft, nodeSums, order } from './split'
import { setSplitRules, totalOf, weightOf, writeSplit } from './split'
import {
  binCountOf,
  featureCount,
  gains,
  isCategory,
  nodeAt,
  partition,
  rowOrder,
  trainRows,
  values,
} from './table'

let minLeaf = 0
let ridge: f64 = 0
let minGain: f64 = 0
let choicePrice: f64 = 0
/** Two for each depth. */
let histograms: usize = 0
/** f64 a feature: the nats that it takes to name one of its cuts, neighbouring cuts being much alike. */
let cutChoices: usize = 0

let maxDepth = 0
let rootFeature = -1
let secondFeature = -1
let nodeCount = 0
let scaledRidge: f64 = 0
/** The merit that one degree of freedom wins by chance. */
let chanceMerit: f64 = 0
let bestGain: f64 = 0

/** Gains are in units of the dispersion, and `price` of them is charged for each nat of choice in a split. */
export function beginBoosting(depth: i32, leafRows: i32, addedWeight: f64, leastGain: f64, price: f64): void {
  minLeaf = leafRows
  ridge = addedWeight
  minGain = leastGain
  choicePrice = price
  beginSplits()
  beginHistograms()
  histograms = heap.alloc(startOf(featureCount) * 2 * depth)
  cutChoices = heap.alloc(featureCount * 8)
  for (let feature = 0; feature < featureCount; feature++)
    store<f64>(cutChoices + feature * 8, Math.log(1 + 2 * Math.log(max(1, binCountOf(feature) - 2))))
}

/** Hands one feature's bins to split.ts, and returns how many hold rows. */
function listBins(histogram: usize, feature: i32): i32 {
  const first = histogram + startOf(feature)
  const into = binSums
  let count = 0
  let before: i64 = 0
  for (let bin = 0, end = binCountOf(feature); bin < end; bin++) {
    const running = load<i64>(first + bin * 8)
    store<i64>(into + bin * 8, running - before)
    store<u8>(order + count, bin)
    count += <i32>(running !== before)
    before = running
  }
  return count
}

function bestFeature(histogram: usize, whole: i64, minWeight: i32): i32 {
  const unsplit = (<f64>totalOf(whole) * <f64>totalOf(whole)) / (<f64>weightOf(whole) + scaledRidge)
  let best = unsplit + minGain * chanceMerit
  let found = -1
  for (let feature = 0; feature < featureCount; feature++) {
    let merit: f64
    if (isCategory(feature)) merit = bestSplit(feature, listBins(histogram, feature), 0)
    else {
      const first = histogram + startOf(feature)
      const last = histogram + startOf(feature + 1)
      const gaps = load<i64>(first)
      merit = bestMerit(first, last, whole, 0, <f32>scaledRidge, minWeight)
      if (gaps !== 0) merit = max(merit, bestMerit(first, last, whole, gaps, <f32>scaledRidge, minWeight))
      merit -= choicePrice * chanceMerit * load<f64>(cutChoices + feature * 8)
    }
    if (merit > best) {
      best = merit
      found = feature
    }
  }
  bestGain = (best - unsplit) / chanceMerit
  return found
}

function addLeaf(index: i32, sum: i64): void {
  const step = (<f64>totalOf(sum) / (<f64>weightOf(sum) + scaledRidge)) * (curvatureScale / residualScale)
  store<i32>(nodeAt(index), -1)
  store<f32>(values + index * 4, <f32>step)
  store<f32>(gains + index * 4, 0)
}

function grow(index: i32, depth: i32, histogram: usize, whole: i64, start: i32, end: i32): void {
  if (end - start < 2 * minLeaf) return
  // Rows are not counted by bin: a leaf's least size is taken as that many of the node's mean curvature.
  const minWeight = max(1, <i32>(((<f64>minLeaf - 0.5) * <f64>weightOf(whole)) / <f64>(end - start)))
  store<i64>(nodeSums, whole)
  setSplitRules(scaledRidge, minWeight, choicePrice * chanceMerit)
  const forced = depth === 0 ? rootFeature : depth === 1 ? secondFeature : -1
  const feature = forced >= 0 ? forced : bestFeature(histogram, whole, minWeight)
  if (feature < 0) return
  const count = listBins(histogram, feature)
  if (count < 2) return
  if (forced >= 0) blindSplit(feature, count)
  else if (bestSplit(feature, count, 0) === -Infinity) return
  else store<f32>(gains + index * 4, <f32>bestGain)
  keepSplit(count)

  const left = nodeCount
  const leftSum = keptLeft
  nodeCount += 2
  writeSplit(nodeAt(index), feature, left, weightOf(whole))
  addLeaf(left, leftSum)
  addLeaf(left + 1, whole - leftSum)
  if (depth + 1 === maxDepth) return

  const middle = partition(nodeAt(index), start, end)
  if (max(middle - start, end - middle) < 2 * minLeaf) return
  const leftHistogram = histograms + startOf(featureCount) * 2 * (depth + 1)
  const rightHistogram = leftHistogram + startOf(featureCount)
  if (middle - start <= end - middle) {
    buildHistogram(leftHistogram, start, middle)
    subtractHistogram(rightHistogram, histogram, leftHistogram)
  } else {
    buildHistogram(rightHistogram, middle, end)
    subtractHistogram(leftHistogram, histogram, rightHistogram)
  }
  grow(left, depth + 1, leftHistogram, leftSum, start, middle)
  grow(left + 1, depth + 1, rightHistogram, whole - leftSum, middle, end)
}

/**
 * Grows a tree of Newton steps and returns its count of nodes. The top two levels split blindly on the given
 * features, unless those are -1. `sameGradients` says that the last tree's root histogram still holds.
 */
export function growBoostedTree(depth: i32, first: i32, second: i32, sameGradients: bool): i32 {
  maxDepth = depth
  rootFeature = first
  secondFeature = second
  scaledRidge = max(ridge * curvatureScale, 1e-3)
  chanceMerit = max((dispersion * residualScale * residualScale) / curvatureScale, 1e-30)
  for (let row = 0, into = rowOrder, end = trainRows; row < end; row++) store<i32>(into + row * 4, row)
  if (!sameGradients) buildHistogram(histograms, 0, trainRows)
  const whole = load<i64>(histograms + startOf(1) - 8)
  nodeCount = 1
  addLeaf(0, whole)
  grow(0, 0, histograms, whole, 0, trainRows)
  return nodeCount
}
