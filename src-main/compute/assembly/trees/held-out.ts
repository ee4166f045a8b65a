// A tree that is grown on some of the training rows, and judged on the others.
import { addToGroup, groupCount, rowGroups, takeExcess } from './groups'
import { mix } from './noise'
import {
  classifies,
  curvatureScale,
  dispersion,
  gradients,
  leavesOfRows,
  meritOfChance,
  residualScale,
} from './scores'
import { totalOf, weightOf } from './split'
import { gains, nodeAt, rowOrder, trainRows, values } from './table'

/** A sum (see split.ts) for each node, over the rows that grew the tree and over the others. */
const grownSums = memory.data(256 * 8, 8)
const heldSums = memory.data(256 * 8, 8)
let grownRows = 0

/** Lists the rows that will grow the tree before those that are held out, whole groups at a time, and counts them. */
export function holdOut(share: f64, seed: u32): i32 {
  const bound = <u32>(share * 0x1_0000_0000)
  let last = trainRows - 1
  grownRows = 0
  for (let row = 0; row < trainRows; row++) {
    const isHeld = <i32>(mix(seed + mix(groupCount > 0 ? load<i32>(rowGroups + row * 4) : row)) < bound)
    store<i32>(rowOrder + select(last, grownRows, isHeld) * 4, row)
    last -= isHeld
    grownRows += isHeld ^ 1
  }
  return grownRows
}

function sumByNode(sums: usize, nodeCount: i32, leaves: usize, start: i32, end: i32): void {
  memory.fill(sums, 0, nodeCount * 8)
  for (let at = rowOrder + start * 4; at < rowOrder + end * 4; at += 4) {
    const place = sums + <usize>load<u8>(leaves + load<u32>(at)) * 8
    store<i64>(place, load<i64>(place) + load<i64>(gradients + load<u32>(at) * 8))
  }
  for (let index = nodeCount - 1; index >= 0; index--) {
    if (load<i32>(nodeAt(index)) < 0) continue
    const left = sums + load<u32>(nodeAt(index), 4) * 8
    store<i64>(sums + index * 8, load<i64>(left) + load<i64>(left, 8))
  }
}

/** The signed root of the merit that a split adds, from its children's sums. */
function contrastAt(children: usize, ridge: f64): f64 {
  const leftWeight = weightOf(load<i64>(children)) + ridge
  const rightWeight = weightOf(load<i64>(children, 8)) + ridge
  const difference = totalOf(load<i64>(children)) / leftWeight - totalOf(load<i64>(children, 8)) / rightWeight
  return difference * sqrt((leftWeight * rightWeight) / (leftWeight + rightWeight))
}

/** The score test of the tree's steps, less their mean, against the held-out residuals. */
function heldOutZ(leaves: usize, chanceMerit: f64): f64 {
  const meanStep = <f64>load<f32>(values)
  const meanResidual = <f64>totalOf(load<i64>(heldSums)) / max(1, weightOf(load<i64>(heldSums)))
  let agreement: f64 = 0
  let observed: f64 = 0
  let expected: f64 = 0
  for (let at = rowOrder + grownRows * 4; at < rowOrder + trainRows * 4; at += 4) {
    const row = load<u32>(at)
    const sum = load<i64>(gradients + row * 8)
    const step = <f64>load<f32>(values + <usize>load<u8>(leaves + row) * 4) - meanStep
    const part = step * (totalOf(sum) - meanResidual * weightOf(sum))
    agreement += part
    observed += part * part
    expected += step * step * weightOf(sum) * chanceMerit
    if (groupCount > 0) addToGroup(row, part)
  }
  // The observed variance is too small where a rare class is absent, and the expected one where there is an outlier.
  const variance = max(observed, expected) * (1 + takeExcess())
  return variance > 0 ? agreement / sqrt(variance) : 0
}

/**
 * Returns how well the tree predicts the held-out rows, as a z, and then takes its steps from all the rows. A split's
 * gain becomes the product of its z in the two parts, which is 0 on average for noise however many cuts were tried.
 */
export function judgeTree(nodeCount: i32, addedWeight: f64): f64 {
  const leaves = leavesOfRows(nodeCount)
  const ridge = max(addedWeight * curvatureScale, 1e-3)
  // Classes that the fit has learnt by heart are no less noisy for that.
  const chanceMerit = meritOfChance(classifies ? max(dispersion, 1) : dispersion)
  sumByNode(grownSums, nodeCount, leaves, 0, grownRows)
  sumByNode(heldSums, nodeCount, leaves, grownRows, trainRows)
  const z = heldOutZ(leaves, chanceMerit)
  for (let index = 0; index < nodeCount; index++) {
    const sum = load<i64>(grownSums + index * 8) + load<i64>(heldSums + index * 8)
    const step = (totalOf(sum) / (weightOf(sum) + ridge)) * (curvatureScale / residualScale)
    store<f32>(values + index * 4, <f32>step)
    if (load<i32>(nodeAt(index)) < 0) continue
    const left = load<u32>(nodeAt(index), 4) * 8
    const merit = contrastAt(grownSums + left, ridge) * contrastAt(heldSums + left, ridge)
    store<f32>(gains + index * 4, <f32>(merit / chanceMerit))
  }
  return z
}
