// The design matrix of one fit. In each block a row lies at a node, and some part of the way to the next.

/** One of a block's columns on the stretch from one node to the next, where it is not 0. */
@unmanaged
export class Segment {
  height: f64
  rise: f64
  /** Among the block's. */
  column: f64
  node: f64
}

@unmanaged
export class Block {
  /** f64 a row. */
  parts: usize
  /** A byte a row. */
  nodes: usize
  nodeCount: usize
  /** Whether every row is at node 0, which spares looking them up. */
  isStraight: bool
  firstColumn: usize
  /** Those of one column are side by side. */
  segments: usize
  segmentsEnd: usize
}

/** A multiple of 4. Those that pad it must weigh nothing. */
export let rows: usize = 0
/** Column 0 is the intercept. */
export let width: usize = 0
export let blockCount: usize = 0
let blocks: usize = 0
let lastScratch: usize = 0

export function blockAt(index: usize): Block {
  return changetype<Block>(load<usize>(blocks + index * 4))
}

export function begin(rowCount: usize, count: usize): void {
  heap.reset()
  rows = rowCount
  width = 1
  blockCount = lastScratch = 0
  blocks = heap.alloc(count * 4)
}

/** Returns where to write its rows' positions, and after them its segments. */
export function addBlock(nodeCount: usize, columns: usize, segmentBytes: usize): usize {
  const block = new Block()
  store<usize>(blocks + blockCount++ * 4, changetype<usize>(block))
  block.nodeCount = nodeCount
  block.firstColumn = width
  width += columns
  block.nodes = heap.alloc(rows)
  block.parts = heap.alloc(rows * 8 + segmentBytes)
  block.segments = block.parts + rows * 8
  block.segmentsEnd = block.segments + segmentBytes
  return block.parts
}

/** Turns the last block's positions into nodes and parts. */
export function splitPositions(): void {
  const block = blockAt(blockCount - 1)
  const end = block.segments
  const one = f64x2.splat(1)
  let at = block.parts
  while (at < end && !v128.any_true(f64x2.gt(v128.load(at), one))) at += 16
  block.isStraight = at === end
  if (block.isStraight) return memory.fill(block.nodes, 0, rows)
  // Added to this, a small whole number fills the lowest bits.
  const shift = f64x2.splat(4503599627370496)
  for (let part = block.parts, node = block.nodes; part < end; part += 16, node += 2) {
    const positions = v128.load(part)
    const below = f64x2.floor(positions)
    v128.store(part, f64x2.sub(positions, below))
    const bits = f64x2.add(below, shift)
    v128.store8_lane(node, bits, 0)
    v128.store8_lane(node, bits, 8, 1)
  }
}

/** Room after the design, in place of the last that was asked for. */
export function scratch(bytes: usize): usize {
  if (lastScratch) heap.free(lastScratch)
  return (lastScratch = heap.alloc(bytes))
}
