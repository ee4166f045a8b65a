// Products of the design with a vector. Each takes one look at a row for a whole block, however many columns that has.
import { addTo, sumOfLanes } from './lanes'
import { Block, blockAt, blockCount, rows, Segment, width } from './table'

/** For each node a height and a rise. */
const lines = memory.data(256 * 16, 16)
/** For each node four pairs of sums. Rows take turns with them, so that one need not wait for the row before. */
const sums = memory.data(256 * 64, 64)

function heightsAt(nodes: usize, parts: usize): v128 {
  const first = v128.load(<usize>load<u8>(nodes) * 16, lines)
  const second = v128.load(<usize>load<u8>(nodes, 1) * 16, lines)
  const rises = f64x2.mul(f64x2.shuffle(first, second, 1, 3), v128.load(parts))
  return f64x2.add(f64x2.shuffle(first, second, 0, 2), rises)
}

function clearLines(block: Block): void {
  for (let at: usize = 0; at < block.nodeCount * 16; at += 16) v128.store(at, f64x2.splat(0), lines)
}

function addLines(block: Block, scores: usize): void {
  const end = scores + rows * 8
  if (block.isStraight) {
    const height = v128.load64_splat(lines)
    const rise = v128.load64_splat(lines + 8)
    for (let at = scores, parts = block.parts; at < end; at += 32, parts += 32) {
      addTo(at, f64x2.add(height, f64x2.mul(rise, v128.load(parts))))
      addTo(at + 16, f64x2.add(height, f64x2.mul(rise, v128.load(parts, 16))))
    }
    return
  }
  for (
    let at = scores, parts = block.parts, nodes = block.nodes;
    at < end;
    at += 32, parts += 32, nodes += 4
  ) {
    addTo(at, inline.always(heightsAt(nodes, parts)))
    addTo(at + 16, inline.always(heightsAt(nodes + 2, parts + 16)))
  }
}

/** X β */
export function times(coefficients: usize, scores: usize): void {
  const intercept = v128.load64_splat(coefficients)
  for (let at = scores, end = scores + rows * 8; at < end; at += 16) v128.store(at, intercept)
  for (let index: usize = 0; index < blockCount; index++) {
    const block = blockAt(index)
    clearLines(block)
    for (let at = block.segments; at < block.segmentsEnd; at += offsetof<Segment>()) {
      const segment = changetype<Segment>(at)
      const coefficient = v128.load64_splat(coefficients + (block.firstColumn + <usize>segment.column) * 8)
      addTo(lines + <usize>segment.node * 16, f64x2.mul(coefficient, v128.load(at)))
    }
    addLines(block, scores)
  }
}

function gatherTwo(values: v128, nodes: usize, parts: usize, turn: usize): void {
  const moments = f64x2.mul(values, v128.load(parts))
  addTo(turn + <usize>load<u8>(nodes) * 64, f64x2.shuffle(values, moments, 0, 2))
  addTo(turn + 16 + <usize>load<u8>(nodes, 1) * 64, f64x2.shuffle(values, moments, 1, 3))
}

/** Leaves in `lines`, for each node, the sum of its rows' values and that of their values times their parts. */
function gather(block: Block, byRow: usize, total: f64): void {
  const end = byRow + rows * 8
  const zero = f64x2.splat(0)
  if (block.isStraight) {
    let low = zero
    let high = zero
    for (let at = byRow, parts = block.parts; at < end; at += 32, parts += 32) {
      low = f64x2.add(low, f64x2.mul(v128.load(at), v128.load(parts)))
      high = f64x2.add(high, f64x2.mul(v128.load(at, 16), v128.load(parts, 16)))
    }
    clearLines(block)
    store<f64>(lines, total)
    store<f64>(lines, sumOfLanes(f64x2.add(low, high)), 8)
    return
  }
  for (
    let at = byRow, parts = block.parts, nodes = block.nodes;
    at < end;
    at += 32, parts += 32, nodes += 4
  ) {
    inline.always(gatherTwo(v128.load(at), nodes, parts, sums))
    inline.always(gatherTwo(v128.load(at, 16), nodes + 2, parts + 16, sums + 32))
  }
  for (let node: usize = 0; node < block.nodeCount; node++) {
    let both = zero
    for (let at = sums + node * 64, stop = at + 64; at < stop; at += 16) {
      both = f64x2.add(both, v128.load(at))
      v128.store(at, zero)
    }
    v128.store(node * 16, both, lines)
  }
}

/** Xᵀ r */
export function transposedTimes(byRow: usize, products: usize): void {
  let low = f64x2.splat(0)
  let high = low
  for (let at = byRow, end = byRow + rows * 8; at < end; at += 32) {
    low = f64x2.add(low, v128.load(at))
    high = f64x2.add(high, v128.load(at, 16))
  }
  const total = sumOfLanes(f64x2.add(low, high))
  memory.fill(products, 0, width * 8)
  store<f64>(products, total)
  for (let index: usize = 0; index < blockCount; index++) {
    const block = blockAt(index)
    gather(block, byRow, total)
    for (let at = block.segments; at < block.segmentsEnd; at += offsetof<Segment>()) {
      const segment = changetype<Segment>(at)
      const into = products + (block.firstColumn + <usize>segment.column) * 8
      const both = f64x2.mul(v128.load(at), v128.load(<usize>segment.node * 16, lines))
      store<f64>(into, load<f64>(into) + sumOfLanes(both))
    }
  }
}

/** Writes Xᵀ W^½ for an even `count` of rows from `first`, and spoils their `weights`. The columns are `stride` bytes apart. */
export function writeColumns(weights: usize, first: usize, count: usize, into: usize, stride: usize): void {
  const scales = weights
  for (let at = scales; at < scales + count * 8; at += 16) v128.store(at, f64x2.sqrt(v128.load(at)))
  memory.copy(into, scales, count * 8)
  for (let index: usize = 0; index < blockCount; index++) {
    const block = blockAt(index)
    const nodes = block.nodes + first
    const parts = block.parts + first * 8
    for (let at = block.segments; at < block.segmentsEnd;) {
      const column = changetype<Segment>(at).column
      clearLines(block)
      for (; at < block.segmentsEnd && changetype<Segment>(at).column === column; at += offsetof<Segment>())
        v128.store(<usize>changetype<Segment>(at).node * 16, v128.load(at), lines)
      const cells = into + (block.firstColumn + <usize>column) * stride
      for (let row: usize = 0; row < count; row += 2) {
        const heights = inline.always(heightsAt(nodes + row, parts + row * 8))
        v128.store(cells + row * 8, f64x2.mul(v128.load(scales + row * 8), heights))
      }
    }
  }
}
