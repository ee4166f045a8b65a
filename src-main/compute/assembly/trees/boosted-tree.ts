// One tree of a boosted model, grown depth first from histograms.
//
// A split's gain is a χ²: its fall in loss over the dispersion, less a price for the choice among its cuts.
import { bestMerit, setCutRules } from './cuts'
import { designEffect, forFewGroups, measureResiduals } from './groups'
import { holdOut } from './held-out'
import { buildHistogram, Layout, subtractHistogram } from './histogram'
import { beginNoise, gumbelsFrom, mix } from './noise'
import { beginRowSets, fillRoot, listed, listRows, rowSetAt, rowsOnLeft, splitRows } from './row-sets'
import { curvatureScale, dispersion, gradientVersion, meritOfChance, residualScale } from './scores'
import { listBins, writeSlotSplit } from './slot-split'
import { beginSplits, bestSplit, keptChoices, nodeSums, setLevelPrice, setSplitRules } from './split'
import { totalOf, weightOf } from './split'
import { squaresOf, supportOf } from './support'
import { binCountOf, featureCount, gains, isCategory, nodeAt, rowOrder, seedOf } from './table'
import { directionOf, trainRows, values, zeroed } from './table'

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
let isProbe = false
let maxDepth = 0
let rootFeature = -1
let secondFeature = -1
let nodeCount = 0
/** The gradients that the root's histogram was built from, or -1 when its layout has changed. */
let rootVersion = -1
let scaledRidge: f64 = 0
/** The merit that one degree of freedom wins by chance. */
let rootChanceMerit: f64 = 0
let chanceMerit: f64 = 0
let rootWeight: f64 = 0
let chosenGain: f64 = 0

/** To pass a bar, a split needs `support` times it in support. */
export function beginBoosting(depth: i32, support: f64): void {
  supportShare = support
  rootVersion = -1
  beginSplits()
  beginNoise()
  beginRowSets(depth)
  for (let row = 0; row < trainRows; row++) store<i32>(rowOrder + row * 4, row)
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

/** `price` is charged for each nat of choice in a split. */
export function setLeafRules(leafRows: i32, addedWeight: f64, price: f64): void {
  minLeaf = leafRows
  ridge = addedWeight
  choicePrice = price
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

/** Sets the price of a category's choices, and returns the merit that the feature wins by chance in this node. */
function chanceFor(feature: i32): f64 {
  const chance = chanceMerit * designEffect(feature)
  setLevelPrice(choicePrice * chance)
  return chance
}

/** A gain, cut back to what its support vouches for. An overwhelming gain needs a little less support. */
function supportedGain(gain: f64, node: usize, whole: i64, left: i64, set: usize): f64 {
  if (supportShare === 0 || gain <= 0) return gain
  const support = supportOf(node, whole, left, set)
  return min(gain, sqrt(support * sqrt(support * gain)) / supportShare)
}

function chooseSlot(histogram: usize, whole: i64, depth: i32, seed: u32, set: usize): i32 {
  const unsplit = (<f64>totalOf(whole) * <f64>totalOf(whole)) / (<f64>weightOf(whole) + scaledRidge)
  // Depth is charged for the many nodes that could each win by chance. Splitting off a few rows makes hardly any more.
  const halvings = min(<f64>depth, Math.log2(rootWeight / weightOf(whole)))
  let best = -Infinity
  let chosen = -1
  for (let slot = 0; slot < layout.slots; slot++) {
    const feature = layout.featureAt(slot)
    const chance = chanceFor(feature)
    let gain: f64
    if (isCategory(feature))
      gain = forFewGroups(
        (bestSplit(feature, listBins(layout, histogram, slot), 0) - unsplit) / chance,
        feature,
      )
    else {
      const first = histogram + layout.startOf(slot)
      const last = histogram + layout.startOf(slot + 1)
      const gaps = load<i64>(first)
      let merit = bestMerit(first, last, 0, directionOf(feature))
      if (gaps !== 0) merit = max(merit, bestMerit(first, last, gaps, directionOf(feature)))
      if (merit === 0) continue
      gain =
        forFewGroups((<f64>merit - unsplit) / chance, feature) -
        choicePrice * load<f64>(cutChoices + feature * 8)
    }
    if (gain <= minGain + minGainPerDepth * halvings) continue
    const isNew = load<i32>(admittedPlaces + feature * 4) === 0
    const bar = entryGain + entryGainPerDepth * halvings
    if (isNew && gain <= bar) continue
    const noise = featureHeat * <f64>load<f32>(gumbelsFrom(seed ^ seedOf(feature)))
    if (gain + noise <= best) continue
    if (supportShare > 0 ? isNew || isProbe : isNew && isCategory(feature)) {
      const left = writeSlotSplit(trial, layout, histogram, slot, whole, false, 0, 0)
      // Among many levels some always hold an outlier or a rare class, so the support must pay for picking them.
      const price = isNew && isCategory(feature) ? choicePrice * keptChoices() : 0
      if (price > 0 && supportOf(trial, whole, left, set) < price + bar / 2) continue
      const supported = supportedGain(gain, trial, whole, left, set)
      if (isProbe) gain = supported
      if ((isNew && supported <= bar) || gain + noise <= best) continue
    }
    best = gain + noise
    chosen = slot
    chosenGain = gain
  }
  return chosen
}

function addLeaf(index: i32, sum: i64): void {
  const step = (<f64>totalOf(sum) / (<f64>weightOf(sum) + scaledRidge)) * (curvatureScale / residualScale)
  store<i32>(nodeAt(index), -1)
  store<f32>(values + index * 4, <f32>step)
  store<f32>(gains + index * 4, 0)
}

/** `squares` is the node's Σ residual², which is only kept where splits need support. */
function grow(
  index: i32,
  depth: i32,
  histogram: usize,
  whole: i64,
  squares: f64,
  set: usize,
  rows: i32,
): void {
  if (rows < 2 * minLeaf) return
  const node = nodeAt(index)
  const rowWeight = <f64>weightOf(whole) / rows
  // Rows are not counted by bin: a leaf's least size is taken as that many of the node's mean curvature.
  const minWeight = max(1, <i32>((<f64>minLeaf - 0.5) * rowWeight))
  // Noise is seldom even, so a node is judged by its own, drawn a little towards the whole table's.
  if (supportShare > 0)
    chanceMerit = (max(squares, 0) / max(rowWeight, 1) + 20 * rootChanceMerit) / (rows + 20)
  const seed = mix(treeSeed + depth)
  store<i64>(nodeSums, whole)
  setSplitRules(scaledRidge, minWeight)
  setCutRules(whole, <f32>scaledRidge, minWeight)
  const forced = depth === 0 ? rootFeature : depth === 1 ? secondFeature : -1
  let slot = forced
  if (forced < 0) slot = chooseSlot(histogram, whole, depth, seed, set)
  else if (layout === admitted) slot = load<i32>(admittedPlaces + forced * 4) - 1
  if (slot < 0) return
  const heat = cutHeat * chanceFor(layout.featureAt(slot))
  const leftSum = writeSlotSplit(node, layout, histogram, slot, whole, forced >= 0, heat, seed)
  if (leftSum === 0) return
  if (forced < 0) store<f32>(gains + index * 4, <f32>chosenGain)
  if (forced < 0 && !convincing && chosenGain > convincingGain)
    convincing = supportedGain(chosenGain, node, whole, leftSum, set) > convincingGain

  const left = nodeCount
  nodeCount += 2
  store<i32>(node, left, 4)
  addLeaf(left, leftSum)
  addLeaf(left + 1, whole - leftSum)
  if (depth + 1 === maxDepth) return

  splitRows(node, set, depth)
  const leftRows = rowsOnLeft
  if (max(leftRows, rows - leftRows) < 2 * minLeaf) return
  const bytes = layout.startOf(layout.slots)
  const leftHistogram = histograms + bytes * 2 * (depth + 1)
  const rightHistogram = leftHistogram + bytes
  const isRightSmaller = 2 * leftRows > rows
  const smaller = rowSetAt(depth + 1, isRightSmaller)
  const built = isRightSmaller ? rightHistogram : leftHistogram
  buildHistogram(layout, built, listed, listRows(smaller))
  subtractHistogram(isRightSmaller ? leftHistogram : rightHistogram, histogram, built, bytes)
  const smallerSquares = supportShare > 0 ? squaresOf(smaller) : 0
  const leftSquares = isRightSmaller ? squares - smallerSquares : smallerSquares
  grow(left, depth + 1, leftHistogram, leftSum, leftSquares, rowSetAt(depth + 1, false), leftRows)
  grow(
    left + 1,
    depth + 1,
    rightHistogram,
    whole - leftSum,
    squares - leftSquares,
    rowSetAt(depth + 1, true),
    rows - leftRows,
  )
}

/** Grows from the root's histogram, which holds the first `rows` of the row order. */
function growRoot(rows: i32): i32 {
  scaledRidge = max(ridge * curvatureScale, 1e-3)
  chanceMerit = rootChanceMerit = meritOfChance(dispersion)
  const whole = load<i64>(histograms + layout.startOf(1) - 8)
  rootWeight = weightOf(whole)
  nodeCount = 1
  convincing = false
  addLeaf(0, whole)
  fillRoot(rows)
  const root = rowSetAt(0, false)
  grow(0, 0, histograms, whole, rows < trainRows ? squaresOf(root) : chanceMerit * rootWeight, root, rows)
  return nodeCount
}

/**
 * Grows a tree of Newton steps and counts its nodes. Its top two levels split blindly on the given features, unless
 * those are -1. A probe ranks splits by their supported gain, so that with fewer features it can only find less.
 */
export function growBoostedTree(depth: i32, first: i32, second: i32, probes: bool): i32 {
  isProbe = probes
  maxDepth = depth
  rootFeature = first
  secondFeature = second
  if (rootVersion !== gradientVersion) buildHistogram(layout, histograms, rowOrder, rowOrder + trainRows * 4)
  if (rootVersion !== gradientVersion) measureResiduals()
  rootVersion = gradientVersion
  return growRoot(trainRows)
}

/** Grows a tree without a share of the rows, which `judgeTree` then scores it on. */
export function growHeldOutTree(depth: i32, heldShare: f64): i32 {
  isProbe = false
  maxDepth = depth
  rootFeature = secondFeature = rootVersion = -1
  const rows = holdOut(heldShare, treeSeed)
  buildHistogram(layout, histograms, rowOrder, rowOrder + rows * 4)
  measureResiduals()
  return growRoot(rows)
}
