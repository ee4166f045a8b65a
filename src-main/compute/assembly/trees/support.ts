import { gradients } from './scores'
import { totalOf, weightOf } from './split'
import { columnOf, goesLeft, rowOrder } from './table'

/**
 * A split's χ² with a sandwich variance, taken from the rows themselves. It cannot exceed the count of rows that
 * carry the effect, so a split that only fences off an outlier scores about 1.
 */
export function supportOf(node: usize, whole: i64, left: i64, start: i32, end: i32): f64 {
  const column = columnOf(load<i32>(node))
  const mean = <f64>totalOf(whole) / <f64>weightOf(whole)
  const leftShare = <f64>weightOf(left) / <f64>weightOf(whole)
  let variance: f64 = 0
  for (let at = rowOrder + start * 4; at < rowOrder + end * 4; at += 4) {
    const row = load<u32>(at)
    const sum = load<i64>(gradients + row * 8)
    const side = <f64>goesLeft(node, load<u8>(column + row)) - leftShare
    const part = (<f64>totalOf(sum) - mean * <f64>weightOf(sum)) * side
    variance += part * part
  }
  const effect = <f64>totalOf(left) - mean * <f64>weightOf(left)
  return variance > 0 ? (effect * effect) / variance : 0
}
