// A node's histogram: for every feature, the running sums of the gradients over its bins.
import { gradients } from './scores'
import { binCountOf, columnOf, featureCount, trainRows, zeroed } from './table'

/** Features are gathered in blocks of eight, whose bins fit in the first-level cache together. */
const blockSums = memory.data(8 * 256 * 8, 16)

/** Which features a histogram holds, each in a slot, and where. */
export class Layout {
  slots: i32 = 0
  features: usize = heap.alloc(featureCount * 4)
  /** Where each slot starts, in bytes. Each is padded to a multiple of four bins. */
  starts: usize = zeroed((featureCount + 1) * 4)
  /** For each block and training row eight u16: where in `blockSums` the row falls. */
  blocks: usize = heap.alloc(<usize>((featureCount + 7) >> 3) * trainRows * 16)

  featureAt(slot: i32): i32 {
    return load<i32>(this.features + slot * 4)
  }

  startOf(slot: i32): usize {
    return load<u32>(this.starts + slot * 4)
  }

  append(feature: i32): void {
    const slot = this.slots++
    store<i32>(this.features + slot * 4, feature)
    store<u32>(this.starts + slot * 4, this.startOf(slot) + ((binCountOf(feature) + 3) & ~3) * 8, 4)
    const offset = this.startOf(slot) - this.startOf(slot & ~7)
    const column = columnOf(feature)
    const into = this.blocks + <usize>(slot >> 3) * trainRows * 16 + (slot & 7) * 2
    for (let row = 0, end = trainRows; row < end; row++)
      store<u16>(into + row * 16, offset + <usize>load<u8>(column + row) * 8)
  }
}

function add(place: usize, gradient: i64): void {
  store<i64>(place, load<i64>(place, blockSums) + gradient, blockSums)
}

function gatherRows(block: usize, size: i32, first: usize, last: usize): void {
  const from = gradients
  for (let at = first; at < last; at += 4) {
    const row = load<u32>(at)
    const gradient = load<i64>(from + row * 8)
    const places = block + row * 16
    add(load<u16>(places), gradient)
    if (size === 1) continue
    add(load<u16>(places, 2), gradient)
    if (size === 2) continue
    add(load<u16>(places, 4), gradient)
    if (size === 3) continue
    add(load<u16>(places, 6), gradient)
    if (size === 4) continue
    add(load<u16>(places, 8), gradient)
    if (size === 5) continue
    add(load<u16>(places, 10), gradient)
    if (size === 6) continue
    add(load<u16>(places, 12), gradient)
    if (size === 7) continue
    add(load<u16>(places, 14), gradient)
  }
}

/** A loop for each size, so that none tests it row by row. */
function gatherBlock(block: usize, size: i32, first: usize, last: usize): void {
  if (size === 8) inline.always(gatherRows(block, 8, first, last))
  else if (size === 7) inline.always(gatherRows(block, 7, first, last))
  else if (size === 6) inline.always(gatherRows(block, 6, first, last))
  else if (size === 5) inline.always(gatherRows(block, 5, first, last))
  else if (size === 4) inline.always(gatherRows(block, 4, first, last))
  else gatherRows(block, size, first, last)
}

/** Builds the histogram of the rows that are listed from `start` to `end`. */
export function buildHistogram(layout: Layout, histogram: usize, start: usize, end: usize): void {
  for (let first = 0; first < layout.slots; first += 8) {
    const size = min(8, layout.slots - first)
    gatherBlock(layout.blocks + <usize>first * trainRows * 2, size, start, end)
    const base = histogram + layout.startOf(first)
    let at: usize = 0
    for (let slot = first; slot < first + size; slot++) {
      let running: i64 = 0
      for (const stop = layout.startOf(slot + 1) - layout.startOf(first); at < stop; at += 32) {
        const into = base + at
        store<i64>(into, (running += load<i64>(at, blockSums)))
        store<i64>(into, (running += load<i64>(at + 8, blockSums)), 8)
        store<i64>(into, (running += load<i64>(at + 16, blockSums)), 16)
        store<i64>(into, (running += load<i64>(at + 24, blockSums)), 24)
        v128.store(at, i64x2.splat(0), blockSums)
        v128.store(at + 16, i64x2.splat(0), blockSums)
      }
    }
  }
}

export function subtractHistogram(into: usize, whole: usize, part: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 32) {
    v128.store(into + at, i64x2.sub(v128.load(whole + at), v128.load(part + at)))
    v128.store(into + at, i64x2.sub(v128.load(whole + at, 16), v128.load(part + at, 16)), 16)
  }
}
