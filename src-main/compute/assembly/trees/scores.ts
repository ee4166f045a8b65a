// The running scores of a boosted model, and the gradients that its next tree is fitted to.
import { columnOf, nodeAt, sentLeft, stride, trainRows, values, zeroed } from './table'

/** f32 a row, for each output in turn. */
export let scores: usize = 0
/** f32 a row: the value, or the class. */
export let targets: usize = 0
/** f32 a row, and 0 beyond the training rows. */
export let rowWeights: usize = 0
/** A sum (see split.ts) for each training row: its residual and its curvature. */
export let gradients: usize = 0
export let residualScale: f64 = 0
export let curvatureScale: f64 = 0
/** Σ residual² / Σ curvature: the gain that one degree of freedom wins by chance. */
export let dispersion: f64 = 0
/** Counts the calls of `setGradients`. */
export let gradientVersion = 0
/** f32 a row, for any loss but squared error and the log loss. `targets` then holds each row's residual. Else 0. */
export let givenCurvatures: usize = 0
/** f32 a row, for `giveTweedieGradients`. */
export let actuals: usize = 0
let probabilities: usize = 0
let rowNodes: usize = 0
let outputs = 0
export let classifies = false

export function beginScores(outputCount: i32, hasClasses: bool, isGiven: bool): void {
  outputs = outputCount
  classifies = hasClasses
  scores = heap.alloc(<usize>stride * outputs * 4)
  probabilities = classifies ? heap.alloc(<usize>stride * outputs * 4) : scores
  targets = zeroed(stride * 4)
  givenCurvatures = isGiven ? zeroed(stride * 4) : 0
  actuals = isGiven ? zeroed(stride * 4) : 0
  rowWeights = zeroed(stride * 4)
  gradients = heap.alloc(stride * 8)
  rowNodes = heap.alloc(stride)
}

// Constants are read from memory, since V8 would build each anew in every round of a loop.
const bounds = memory.data<f32>([-30, 30])
const bases = memory.data<f32>([Mathf.LOG2E, Mathf.LN2])
const taylor = memory.data<f32>([1, 0.5, 1.0 / 6, 1.0 / 24, 1.0 / 120])
/** Added to this, a number is rounded to a whole one, which fills the lowest bits. */
const shift = memory.data<f32>([12582912])

function each(constant: usize): v128 {
  return v128.load32_splat(constant)
}

/** eˣ as 2ⁿ times a Taylor series of the remainder, to a relative 3e-6. */
function exponential(x: v128): v128 {
  const bounded = f32x4.pmin(f32x4.pmax(x, each(bounds)), each(bounds + 4))
  const bits = f32x4.add(f32x4.mul(bounded, each(bases)), each(shift))
  const rest = f32x4.sub(bounded, f32x4.mul(f32x4.sub(bits, each(shift)), each(bases + 4)))
  let series = f32x4.add(each(taylor + 12), f32x4.mul(rest, each(taylor + 16)))
  series = f32x4.add(each(taylor + 8), f32x4.mul(rest, series))
  series = f32x4.add(each(taylor + 4), f32x4.mul(rest, series))
  series = f32x4.add(each(taylor), f32x4.mul(rest, series))
  series = f32x4.add(each(taylor), f32x4.mul(rest, series))
  return i32x4.add(series, i32x4.shl(bits, 23))
}

/** Turns the training rows' scores into probabilities. */
export function updateFitted(): void {
  if (!classifies) return
  const one = each(taylor)
  const step = <usize>stride * 4
  const end = step * outputs
  for (let at: usize = 0; at < <usize>trainRows * 4; at += 16) {
    if (outputs === 1) {
      const odds = inline.always(exponential(v128.load(scores + at)))
      v128.store(probabilities + at, f32x4.div(odds, f32x4.add(one, odds)))
      continue
    }
    let largest = v128.load(scores + at)
    for (let k = at; k < end; k += step) largest = f32x4.pmax(largest, v128.load(scores + k))
    let total = f32x4.splat(0)
    for (let k = at; k < end; k += step) {
      const odds = inline.always(exponential(f32x4.sub(v128.load(scores + k), largest)))
      v128.store(probabilities + k, odds)
      total = f32x4.add(total, odds)
    }
    for (let k = at; k < end; k += step)
      v128.store(probabilities + k, f32x4.div(v128.load(probabilities + k), total))
  }
}

/** The residuals and curvatures of targets/deviance.ts. The training rows' scores must hold their offsets. */
export function giveTweedieGradients(power: f32): void {
  const ofMean = f32x4.splat(2 - power)
  const ofActual = f32x4.splat(1 - power)
  for (let at: usize = 0; at < <usize>trainRows * 4; at += 16) {
    const score = v128.load(scores + at)
    const mean = inline.always(exponential(f32x4.mul(ofMean, score)))
    const seen = f32x4.mul(v128.load(actuals + at), inline.always(exponential(f32x4.mul(ofActual, score))))
    v128.store(targets + at, f32x4.sub(seen, mean))
    v128.store(givenCurvatures + at, f32x4.sub(f32x4.mul(ofMean, mean), f32x4.mul(ofActual, seen)))
  }
}

function sumOfLanes(lanes: v128): f64 {
  const pairs = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1))
  return <f64>f32x4.extract_lane(pairs, 0) + <f64>f32x4.extract_lane(pairs, 1)
}

/** Sets the gradients of one output, scaled so that no sum of them overflows, and returns Σ residual². */
export function setGradients(output: i32): f64 {
  const one = each(taylor)
  const label = f32x4.splat(outputs === 1 ? 1 : <f32>output)
  const fitted = probabilities + <usize>stride * output * 4
  const end = <usize>trainRows * 4
  const into = gradients
  let sizes = f32x4.splat(0)
  let squares = sizes
  let curvatures = sizes
  for (let at: usize = 0; at < end; at += 16) {
    const value = v128.load(fitted + at)
    let curvature = v128.load(rowWeights + at)
    let target = v128.load(targets + at)
    if (classifies) target = v128.and(f32x4.eq(target, label), one)
    const residual = f32x4.mul(curvature, givenCurvatures ? target : f32x4.sub(target, value))
    if (givenCurvatures) curvature = f32x4.mul(curvature, v128.load(givenCurvatures + at))
    if (classifies) curvature = f32x4.mul(curvature, f32x4.mul(value, f32x4.sub(one, value)))
    v128.store(into + at * 2, curvature)
    v128.store(into + at * 2, residual, 16)
    sizes = f32x4.add(sizes, f32x4.abs(residual))
    squares = f32x4.add(squares, f32x4.mul(residual, residual))
    curvatures = f32x4.add(curvatures, curvature)
  }
  gradientVersion++
  const room = <f64>(1 << 30)
  residualScale = room / max(sumOfLanes(sizes), 1e-12)
  curvatureScale = room / max(sumOfLanes(curvatures), 1e-12)
  dispersion = sumOfLanes(squares) / max(sumOfLanes(curvatures), 1e-12)
  const perResidual = f32x4.splat(<f32>residualScale)
  const perCurvature = f32x4.splat(<f32>curvatureScale)
  // Within the room, the quicker conversion gives the same on every processor.
  for (let at = into; at < into + end * 2; at += 32) {
    const low = i32x4.relaxed_trunc_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at), perCurvature)))
    const high = i32x4.relaxed_trunc_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at, 16), perResidual)))
    v128.store(at, i32x4.shuffle(low, high, 0, 4, 1, 5))
    v128.store(at, i32x4.shuffle(low, high, 2, 6, 3, 7), 16)
  }
  return sumOfLanes(squares)
}

/** The merit, in scaled sums, that one degree of freedom wins by chance at the given dispersion. */
export function meritOfChance(noise: f64): f64 {
  return max((noise * residualScale * residualScale) / curvatureScale, 1e-30)
}

/** Moves the rows that are at a node to its children, sixteen at a time. */
function descend(index: i32): void {
  const node = nodeAt(index)
  const column = columnOf(load<i32>(node))
  const here = i8x16.splat(<i8>index)
  const right = i8x16.splat(<i8>(load<i32>(node, 4) + 1))
  const places = rowNodes
  for (let row = 0, end = stride; row < end; row += 16) {
    const goesLeft = inline.always(sentLeft(node, v128.load(column + row)))
    const current = v128.load(places + row)
    v128.store(places + row, v128.bitselect(i8x16.add(right, goesLeft), current, i8x16.eq(current, here)))
  }
}

/** A byte for each training and test row: its leaf in the tree, which has at most 255 nodes. */
export function leavesOfRows(nodeCount: i32): usize {
  memory.fill(rowNodes, 0, stride)
  for (let index = 0; index < nodeCount; index++) if (load<i32>(nodeAt(index)) >= 0) descend(index)
  return rowNodes
}

/** Adds the tree to one output's scores of the training and the test rows. */
export function addTree(nodeCount: i32, output: i32): void {
  const places = leavesOfRows(nodeCount)
  const leafValues = values
  let at = scores + <usize>stride * output * 4
  for (let row = places, end = places + stride; row < end; row += 4, at += 16) {
    let steps = v128.load32_zero(leafValues + <usize>load<u8>(row) * 4)
    steps = v128.load32_lane(leafValues + <usize>load<u8>(row, 1) * 4, steps, 1)
    steps = v128.load32_lane(leafValues + <usize>load<u8>(row, 2) * 4, steps, 2)
    steps = v128.load32_lane(leafValues + <usize>load<u8>(row, 3) * 4, steps, 3)
    v128.store(at, f32x4.add(v128.load(at), steps))
  }
}
