import { listed, listRows } from './row-sets'
import { classifies, gradients } from './scores'
import { totalOf, weightOf } from './split'
import { columnOf, goesLeft } from './table'

export function squaresOf(set: usize): f64 {
  let squares: i64 = 0
  for (let at = listed, last = listRows(set); at < last; at += 4) {
    const residual = load<i64>(gradients + load<u32>(at) * 8) >> 32
    squares += residual * residual
  }
  return <f64>squares
}

/**
 * A split's χ² by tests that fencing off an outlier cannot pass. One takes a sandwich variance from the rows
 * themselves. That misses a real effect in a long tail, so the other, at half its worth, looks at signs alone.
 * Classes have no tail, and their signs are only the test that is being checked.
 */
export function supportOf(node: usize, whole: i64, left: i64, set: usize): f64 {
  const last = listRows(set)
  const column = columnOf(load<i32>(node))
  const mean = <f64>totalOf(whole) / <f64>weightOf(whole)
  const leftShare = <f64>weightOf(left) / <f64>weightOf(whole)
  let variance: f64 = 0
  let onLeft = 0
  let above = 0
  let aboveOnLeft = 0
  for (let at = listed; at < last; at += 4) {
    const row = load<u32>(at)
    const sum = load<i64>(gradients + row * 8)
    const side = goesLeft(node, load<u8>(column + row))
    const residual = <f64>totalOf(sum) - mean * <f64>weightOf(sum)
    const part = residual * (<f64>side - leftShare)
    variance += part * part
    onLeft += side
    above += <i32>(residual > 0)
    aboveOnLeft += side & (<i32>(residual > 0))
  }
  const effect = <f64>totalOf(left) - mean * <f64>weightOf(left)
  const rows = <f64>((last - listed) >> 2)
  const signEffect = <f64>aboveOnLeft - (<f64>onLeft * above) / rows
  const signVariance = (<f64>onLeft * (rows - onLeft) * above * (rows - above)) / (rows * rows * rows)
  if (variance <= 0 || signVariance <= 0) return 0
  return max((effect * effect) / variance, classifies ? 0 : (signEffect * signEffect) / signVariance / 2)
}
