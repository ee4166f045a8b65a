// Rows of one group are not independent, so chance wins more on a feature that is alike within groups.
import { gradients } from './scores'
import { totalOf } from './split'
import { columnOf, featureCount, trainRows, zeroed } from './table'

/** i32 a training row: its group, numbered from 0. */
export let rowGroups: usize = 0
export let groupCount = 0
let groupSums: usize = 0
/** f64 a feature: its correlation within groups. */
let likeness: usize = 0
let squares: f64 = 0
let residualExcess: f64 = 0

/** `count` is 0 where rows are not grouped. */
export function beginGroups(count: i32): void {
  groupCount = count
  residualExcess = 0
  likeness = zeroed(featureCount * 8)
  groupSums = zeroed(count * 8)
  rowGroups = heap.alloc(trainRows * 4)
}

export function addToGroup(row: i32, value: f64): void {
  const place = groupSums + load<u32>(rowGroups + row * 4) * 8
  store<f64>(place, load<f64>(place) + value)
  squares += value * value
}

/** Σ (a group's sum)² / Σ value² − 1 over what was added, which is about 0 for independent rows. */
export function takeExcess(): f64 {
  let between: f64 = 0
  for (let at = groupSums, end = at + groupCount * 8; at < end; at += 8)
    between += load<f64>(at) * load<f64>(at)
  memory.fill(groupSums, 0, groupCount * 8)
  const excess = squares > 0 ? max(0, between / squares - 1) : 0
  squares = 0
  return excess
}

export function measureLikeness(): void {
  for (let row = 0; row < trainRows; row++) addToGroup(row, 1)
  const most = takeExcess()
  for (let feature = 0; feature < featureCount && most > 0; feature++) {
    const column = columnOf(feature)
    let total: f64 = 0
    for (let row = 0; row < trainRows; row++) total += <f64>load<u8>(column + row)
    for (let row = 0; row < trainRows; row++) addToGroup(row, <f64>load<u8>(column + row) - total / trainRows)
    store<f64>(likeness + feature * 8, min(1, takeExcess() / most))
  }
}

export function measureResiduals(): void {
  if (groupCount === 0) return
  for (let row = 0; row < trainRows; row++) addToGroup(row, totalOf(load<i64>(gradients + row * 8)))
  residualExcess = takeExcess()
}

/** Moulton's factor: how many times more a split on the feature gains by chance than with independent rows. */
export function designEffect(feature: i32): f64 {
  return 1 + residualExcess * load<f64>(likeness + feature * 8)
}

/** A χ² cannot exceed the count of independent rows, so where groups leave few it is turned into a likelihood ratio. */
export function forFewGroups(chiSquared: f64, feature: i32): f64 {
  if (groupCount === 0 || chiSquared <= 0) return chiSquared
  const independent = <f64>trainRows / designEffect(feature)
  return max(chiSquared, (2 - independent) * Math.log(1 - min(0.9, chiSquared / independent)))
}
