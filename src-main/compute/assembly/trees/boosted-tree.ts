// One tree of a boosted model, grown depth first from histograms.
//
// A split's gain is a χ²: its fall in loss over the dispersion, less a price for the choice among its cuts.
import { bestMerit, drawCut, drawnCut, setCutRules } from './cuts'
import { designEffect, forFewGroups, measureResiduals } from './groups'
import { buildHistogram, Layout, subtractHistogram } from './histogram'
import { beginNoise, gumbelsFrom, mix } from './noise'
import { curvatureScale, dispersion, gradientVersion, residualScale } from './scores'
import { beginSplits, bestSplit, binSums, blindSplit, keepSplit, keptLeft, nodeSums } from './split'
import { order, setLevelPrice, setSplitRules, totalOf, weightOf, writeSplit } from './split'
import { supportOf } from './support'
import { binCountOf, featureCount, gains, isCategory, nodeAt, partition, rowOrder, seedOf } from './table'
import { trainRows, values, zeroed } from './table'

let minLeaf = 0
let ridge: f64 = 0
let choicePrice: f64 = 0
let supportShare: f64 = 0
let everything = changetype<Layout>(0)
let admitted = changetype<Layout>(0)
/** i32 a feature: one more than its slot among the admitted, or 0. */
let admittedPlaces: usize = 0
/** Two for each depth. */
let histograms: usize = 0
/** f64 a feature: the nats that it takes to name one of its cuts, neighbouring cuts being much alike. */
let cutChoices: usize = 0

let layout = changetype<Layout>(0)
let entryGain: f64 = 0
let entryGainPerDepth: f64 = 0
let convincingGain: f64 = 0
let minGain: f64 = 0
let minGainPerDepth: f64 = 0
let featureHeat: f64 = 0
let cutHeat: f64 = 0
let treeSeed: u32 = 0

const trial = memory.data(48, 16)
/** Whether a split of the last tree won the convincing gain, with support. */
export let convincing = false
let maxDepth = 0
let rootFeature = -1
let secondFeature = -1
let nodeCount = 0
/** The gradients that the root's histogram was built from, or -1 when its layout has changed. */
let rootVersion = -1
let scaledRidge: f64 = 0
/** The merit that one degree of freedom wins by chance. */
let chanceMerit: f64 = 0
let chosenGain: f64 = 0

/** `price` is charged for each nat of choice in a split. To pass a bar, a split needs `support` times it in support. */
export function beginBoosting(depth: i32, leafRows: i32, addedWeight: f64, price: f64, support: f64): void {
  supportShare = support
  minLeaf = leafRows
  ridge = addedWeight
  choicePrice = price
  rootVersion = -1
  beginSplits()
  beginNoise()
  everything = new Layout()
  admitted = new Layout()
  admittedPlaces = zeroed(featureCount * 4)
  cutChoices = heap.alloc(featureCount * 8)
  for (let feature = 0; feature < featureCount; feature++) {
    everything.append(feature)
    store<f64>(cutChoices + feature * 8, Math.log(1 + 2 * Math.log(max(1, binCountOf(feature) - 2))))
  }
  histograms = heap.alloc(everything.startOf(featureCount) * 2 * depth)
}

/** Lets a feature split without winning the entry gain. */
export function admit(feature: i32): void {
  admitted.append(feature)
  store<i32>(admittedPlaces + feature * 4, admitted.slots)
  if (layout === admitted) rootVersion = -1
}

/** Says whether trees look beyond the admitted features, what gain another feature then needs, and what gain convinces. */
export function setSearch(everyFeature: bool, gain: f64, gainPerDepth: f64, enough: f64): void {
  convincingGain = enough
  const wanted = everyFeature ? everything : admitted
  if (wanted !== layout) rootVersion = -1
  layout = wanted
  entryGain = gain
  entryGainPerDepth = gainPerDepth
}

/** Says what gain any split needs. With heat, features and cuts are drawn in proportion to exp(gain / heat). */
export function setGrowth(gain: f64, gainPerDepth: f64, features: f64, cuts: f64, seed: u32): void {
  minGain = gain
  minGainPerDepth = gainPerDepth
  featureHeat = features
  cutHeat = cuts
  treeSeed = mix(seed)
}

/** Hands one slot's bins to split.ts, and returns how many hold rows. */
function listBins(histogram: usize, slot: i32): i32 {
  const first = histogram + layout.startOf(slot)
  const into = binSums
  let count = 0
  let before: i64 = 0
  for (let bin = 0, end = binCountOf(layout.featureAt(slot)); bin < end; bin++) {
    const running = load<i64>(first + bin * 8)
    store<i64>(into + bin * 8, running - before)
    store<u8>(order + count, bin)
    count += <i32>(running !== before)
    before = running
  }
  return count
}

function chooseSlot(histogram: usize, whole: i64, depth: i32, seed: u32, start: i32, end: i32): i32 {
  const unsplit = (<f64>totalOf(whole) * <f64>totalOf(whole)) / (<f64>weightOf(whole) + scaledRidge)

  let best = -Infinity
  let chosen = -1
  for (let slot = 0; slot < layout.slots; slot++) {
    const feature = layout.featureAt(slot)
    const chance = chanceMerit * designEffect(feature)
    setLevelPrice(choicePrice * chance)
    let gain: f64
    if (isCategory(feature))
      gain = forFewGroups((bestSplit(feature, listBins(histogram, slot), 0) - unsplit) / chance, feature)
    else {
      const first = histogram + layout.startOf(slot)
      const last = histogram + layout.startOf(slot + 1)
      const gaps = load<i64>(first)
      let merit = bestMerit(first, last, 0)
      if (gaps !== 0) merit = max(merit, bestMerit(first, last, gaps))
      if (merit === 0) continue
      gain =
        forFewGroups((<f64>merit - unsplit) / chance, feature) -
        choicePrice * load<f64>(cutChoices + feature * 8)
    }
    if (gain <= minGain + minGainPerDepth * depth) continue
    const isNew = load<i32>(admittedPlaces + feature * 4) === 0
    const bar = entryGain + entryGainPerDepth * depth
    if (isNew && gain <= bar) continue
    const drawn = gain + featureHeat * <f64>load<f32>(gumbelsFrom(seed ^ seedOf(feature)))
    if (drawn <= best) continue
    if (
      isNew &&
      !isSupported(trial, whole, writeSlotSplit(trial, histogram, slot, whole, false, 0, 0), start, end, bar)
    )
      continue
    best = drawn
    chosen = slot
    chosenGain = gain
  }
  return chosen
}

/** Writes a number's split into a node, and returns the sum on its left. */
function splitNumber(node: usize, histogram: usize, slot: i32, whole: i64, heat: f32, seed: u32): i64 {
  const first = histogram + layout.startOf(slot)
  const last = histogram + layout.startOf(slot + 1)

  const gaps = load<i64>(first)
  const withGapsLeft = drawCut(first, last, 0, heat, seed)
  let cut = drawnCut
  let gapsLeft = gaps === 0 || drawCut(first, last, gaps, heat, seed) <= withGapsLeft
  if (!gapsLeft) cut = drawnCut
  const running = load<i64>(first + cut * 8)
  if (gaps === 0) gapsLeft = weightOf(running) >= weightOf(whole - running)
  // Without heat, all the cuts between two rows tie, and the middle one is taken.
  if (heat === 0 && cut > 0) {
    let lowest = cut
    while (lowest > 1 && load<i64>(first + (lowest - 1) * 8) === running) lowest--
    while (first + (cut + 1) * 8 < last && load<i64>(first + (cut + 1) * 8) === running) cut++
    cut = (lowest + cut) >> 1
  }
  store<i32>(node, layout.featureAt(slot))
  store<i32>(node, nodeCount, 4)
  store<i32>(node, cut, 8)
  store<i32>(node, <i32>gapsLeft, 12)
  return gapsLeft ? running : running - gaps
}

/** Writes the split of a slot's feature into a node, and returns the sum on its left, or 0 if there is no split. */
function writeSlotSplit(
  node: usize,
  histogram: usize,
  slot: i32,
  whole: i64,
  blind: bool,
  heat: f64,
  seed: u32,
): i64 {
  const feature = layout.featureAt(slot)
  const chance = chanceMerit * designEffect(feature)
  setLevelPrice(choicePrice * chance)
  if (!blind && !isCategory(feature))
    return splitNumber(node, histogram, slot, whole, <f32>(heat * chance), mix(seed + seedOf(feature)))
  const count = listBins(histogram, slot)
  if (count < 2) return 0
  if (blind) blindSplit(feature, count)
  else bestSplit(feature, count, 0)
  keepSplit(count)
  writeSplit(node, feature, nodeCount, weightOf(whole))
  return keptLeft
}

function isSupported(node: usize, whole: i64, left: i64, start: i32, end: i32, bar: f64): bool {
  return supportShare === 0 || bar <= 0 || supportOf(node, whole, left, start, end) > supportShare * bar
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
  const seed = mix(treeSeed + depth)
  store<i64>(nodeSums, whole)
  setSplitRules(scaledRidge, minWeight)
  setCutRules(whole, <f32>scaledRidge, minWeight)
  const forced = depth === 0 ? rootFeature : depth === 1 ? secondFeature : -1
  let slot = forced
  if (forced < 0) slot = chooseSlot(histogram, whole, depth, seed, start, end)
  else if (layout === admitted) slot = load<i32>(admittedPlaces + forced * 4) - 1
  if (slot < 0) return
  const leftSum = writeSlotSplit(nodeAt(index), histogram, slot, whole, forced >= 0, cutHeat, seed)
  if (leftSum === 0) return
  if (forced < 0 && !convincing && chosenGain > convincingGain)
    convincing = isSupported(nodeAt(index), whole, leftSum, start, end, convincingGain)
  if (forced < 0) store<f32>(gains + index * 4, <f32>chosenGain)

  const left = nodeCount
  nodeCount += 2
  addLeaf(left, leftSum)
  addLeaf(left + 1, whole - leftSum)
  if (depth + 1 === maxDepth) return

  const middle = partition(nodeAt(index), start, end)
  if (max(middle - start, end - middle) < 2 * minLeaf) return
  const bytes = layout.startOf(layout.slots)
  const leftHistogram = histograms + bytes * 2 * (depth + 1)
  const rightHistogram = leftHistogram + bytes
  if (middle - start <= end - middle) {
    buildHistogram(layout, leftHistogram, start, middle)
    subtractHistogram(rightHistogram, histogram, leftHistogram, bytes)
  } else {
    buildHistogram(layout, rightHistogram, middle, end)
    subtractHistogram(leftHistogram, histogram, rightHistogram, bytes)
  }
  grow(left, depth + 1, leftHistogram, leftSum, start, middle)
  grow(left + 1, depth + 1, rightHistogram, whole - leftSum, middle, end)
}

/** Grows a tree of Newton steps and counts its nodes. Its top two levels split blindly on the given features, unless -1. */
export function growBoostedTree(depth: i32, first: i32, second: i32): i32 {
  maxDepth = depth
  rootFeature = first
  secondFeature = second
  scaledRidge = max(ridge * curvatureScale, 1e-3)
  chanceMerit = max((dispersion * residualScale * residualScale) / curvatureScale, 1e-30)
  let rows = i32x4(0, 1, 2, 3)
  for (let at = rowOrder, end = at + trainRows * 4; at < end; at += 16) {
    v128.store(at, rows)
    rows = i32x4.add(rows, i32x4.splat(4))
  }
  if (rootVersion !== gradientVersion) buildHistogram(layout, histograms, 0, trainRows)
  if (rootVersion !== gradientVersion) measureResiduals()
  rootVersion = gradientVersion
  const whole = load<i64>(histograms + layout.startOf(1) - 8)
  nodeCount = 1
  convincing = false
  addLeaf(0, whole)
  grow(0, 0, histograms, whole, 0, trainRows)
  return nodeCount
}
