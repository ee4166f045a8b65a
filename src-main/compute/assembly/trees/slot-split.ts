// The split of one slot of a histogram.
import { drawCut, drawnCut } from './cuts'
import { Layout } from './histogram'
import { mix } from './noise'
import { bestSplit, binSums, blindSplit, keepSplit, keptLeft, order, weightOf, writeSplit } from './split'
import { binCountOf, directionOf, isCategory, seedOf } from './table'

/** Hands one slot's bins to split.ts, and returns how many hold rows. */
export function listBins(layout: Layout, histogram: usize, slot: i32): i32 {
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

/** Writes a number's split into a node, and returns the sum on its left. */
function splitNumber(
  node: usize,
  layout: Layout,
  histogram: usize,
  slot: i32,
  whole: i64,
  heat: f32,
  seed: u32,
): i64 {
  const first = histogram + layout.startOf(slot)
  const last = histogram + layout.startOf(slot + 1)

  const gaps = load<i64>(first)
  const direction = directionOf(layout.featureAt(slot))
  const withGapsLeft = drawCut(first, last, 0, direction, heat, seed)
  let cut = drawnCut
  let gapsLeft = gaps === 0 || drawCut(first, last, gaps, direction, heat, seed) <= withGapsLeft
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

  store<i32>(node, cut, 8)
  store<i32>(node, <i32>gapsLeft, 12)
  return gapsLeft ? running : running - gaps
}

/** Writes a slot's split into a node, and returns the sum on its left, or 0 if there is no split. */
export function writeSlotSplit(
  node: usize,
  layout: Layout,
  histogram: usize,
  slot: i32,
  whole: i64,
  blind: bool,
  heat: f64,
  seed: u32,
): i64 {
  const feature = layout.featureAt(slot)
  if (!blind && !isCategory(feature))
    return splitNumber(node, layout, histogram, slot, whole, <f32>heat, mix(seed + seedOf(feature)))
  const count = listBins(layout, histogram, slot)
  if (count < 2) return 0
  if (blind) blindSplit(feature, count)
  else bestSplit(feature, count, 0)
  keepSplit(count)
  writeSplit(node, feature, weightOf(whole))
  return keptLeft
}
