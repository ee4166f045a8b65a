// A node's histogram: for every feature, the running sums of the gradients over its bins.
import { gradients } from './scores'
import { binCountOf, columnOf, featureCount, rowOrder, trainRows } from './table'

/** Features are gathered in blocks of eight, whose bins fit in the first-level cache together. */
const blockSums = memory.data(8 * 256 * 8, 16)
/** For each block and training row eight u16: where in `blockSums` the row falls. */
let blocks: usize = 0
/** Where each feature starts in a histogram, in bytes. Each is padded to a multiple of four bins. */
let starts: usize = 0

export function startOf(feature: i32): usize {
  return load<u32>(starts + feature * 4)
}

export function beginHistograms(): void {
  starts = heap.alloc((featureCount + 1) * 4)
  blocks = heap.alloc(<usize>((featureCount + 7) >> 3) * trainRows * 16)
  store<u32>(starts, 0)
  for (let feature = 0; feature < featureCount; feature++) {
    store<u32>(starts + feature * 4, startOf(feature) + ((binCountOf(feature) + 3) & ~3) * 8, 4)
    const offset = startOf(feature) - startOf(feature & ~7)
    const column = columnOf(feature)
    const into = blocks + <usize>(feature >> 3) * trainRows * 16 + (feature & 7) * 2
    for (let row = 0, end = trainRows; row < end; row++)
      store<u16>(into + row * 16, offset + <usize>load<u8>(column + row) * 8)
  }
}

function add(place: usize, gradient: i64): void {
  store<i64>(place, load<i64>(place, blockSums) + gradient, blockSums)
}

function gatherBlock(block: usize, size: i32, first: usize, last: usize): void {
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

/** Builds the histogram of the rows from `start` to `end` of the row order. */
export function buildHistogram(histogram: usize, start: i32, end: i32): void {
  for (let first = 0; first < featureCount; first += 8) {
    const size = min(8, featureCount - first)
    gatherBlock(blocks + <usize>first * trainRows * 2, size, rowOrder + start * 4, rowOrder + end * 4)
    const base = histogram + startOf(first)
    let at: usize = 0
    for (let feature = first; feature < first + size; feature++) {
      let running: i64 = 0
      for (const stop = startOf(feature + 1) - startOf(first); at < stop; at += 32) {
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

export function subtractHistogram(into: usize, whole: usize, part: usize): void {
  for (let at: usize = 0, end = startOf(featureCount); at < end; at += 32) {
    v128.store(into + at, i64x2.sub(v128.load(whole + at), v128.load(part + at)))
    v128.store(into + at, i64x2.sub(v128.load(whole + at, 16), v128.load(part + at, 16)), 16)
  }
}

/** What `scan` of split.ts finds for a number, four cuts at a time. `moved` is taken from the left of every cut. */
export function bestMerit(
  first: usize,
  last: usize,
  whole: i64,
  moved: i64,
  ridge: f32,
  minWeight: i32,
): f32 {
  const wholeWeight = i32x4.splat(<i32>whole)
  const wholeTotal = i32x4.splat(<i32>(whole >> 32))
  const taken = i64x2.splat(moved)
  const added = f32x4.splat(ridge)
  const tooLight = i32x4.splat(minWeight - 1)
  let best = f32x4.splat(0)
  for (let at = first; at < last; at += 32) {
    const low = i64x2.sub(v128.load(at), taken)
    const high = i64x2.sub(v128.load(at, 16), taken)
    const weights = i32x4.shuffle(low, high, 0, 2, 4, 6)
    const totals = i32x4.shuffle(low, high, 1, 3, 5, 7)
    const otherWeights = i32x4.sub(wholeWeight, weights)
    const left = f32x4.convert_i32x4_s(totals)
    const right = f32x4.convert_i32x4_s(i32x4.sub(wholeTotal, totals))
    const leftWeight = f32x4.add(f32x4.convert_i32x4_s(weights), added)
    const rightWeight = f32x4.add(f32x4.convert_i32x4_s(otherWeights), added)
    const merit = f32x4.div(
      f32x4.add(
        f32x4.mul(f32x4.mul(left, left), rightWeight),
        f32x4.mul(f32x4.mul(right, right), leftWeight),
      ),
      f32x4.mul(leftWeight, rightWeight),
    )
    // Floats that are not negative are ordered as their bits are.
    best = i32x4.max_s(best, v128.and(merit, i32x4.gt_s(i32x4.min_s(weights, otherWeights), tooLight)))
  }
  best = i32x4.max_s(best, i32x4.shuffle(best, best, 2, 3, 0, 1))
  return f32x4.extract_lane(i32x4.max_s(best, i32x4.shuffle(best, best, 1, 0, 3, 2)), 0)
}
