// XᵀWX from one look at a row for each pair of blocks, which beats a dense product where blocks have many columns.
import { transposedTimes } from './passes'
import { addTo, sumOfLanes } from './lanes'
import { Block, blockAt, blockCount, rows, Segment, width } from './table'

/** For each pair of nodes Σ w, Σ w p, Σ w q and Σ w p q, with p and q the parts. Even and odd rows have their own. */
function crossTabulate(a: Block, b: Block, weights: usize, cells: usize): void {
  const across = b.nodeCount
  const aNodes = a.nodes
  const bNodes = b.nodes
  const aParts = a.parts
  const bParts = b.parts
  memory.fill(cells, 0, a.nodeCount * across * 64)
  for (let row: usize = 0, end = rows; row < end; row += 2) {
    const plain = v128.load(weights + row * 8)
    const moments = f64x2.mul(plain, v128.load(aParts + row * 8))
    const even = f64x2.shuffle(plain, moments, 0, 2)
    const odd = f64x2.shuffle(plain, moments, 1, 3)
    const first = cells + (<usize>load<u8>(aNodes + row) * across + load<u8>(bNodes + row)) * 64
    const second = cells + (<usize>load<u8>(aNodes + row, 1) * across + load<u8>(bNodes + row, 1)) * 64
    addTo(first, even)
    addTo(first + 16, f64x2.mul(even, v128.load64_splat(bParts + row * 8)))
    addTo(second + 32, odd)
    addTo(second + 48, f64x2.mul(odd, v128.load64_splat(bParts + row * 8, 8)))
  }
}

function addProducts(a: Block, b: Block, cells: usize, into: usize): void {
  for (let one = a.segments; one < a.segmentsEnd; one += offsetof<Segment>()) {
    const line = into + ((a.firstColumn + <usize>changetype<Segment>(one).column) * width + b.firstColumn) * 8
    const ownCells = cells + <usize>changetype<Segment>(one).node * b.nodeCount * 64
    for (let other = b.segments; other < b.segmentsEnd; other += offsetof<Segment>()) {
      const cell = ownCells + <usize>changetype<Segment>(other).node * 64
      const level = f64x2.mul(f64x2.add(v128.load(cell), v128.load(cell, 32)), v128.load64_splat(other))
      const rising = f64x2.mul(
        f64x2.add(v128.load(cell, 16), v128.load(cell, 48)),
        v128.load64_splat(other, 8),
      )
      const at = line + <usize>changetype<Segment>(other).column * 8
      store<f64>(at, load<f64>(at) + sumOfLanes(f64x2.mul(f64x2.add(level, rising), v128.load(one))))
    }
  }
}

/** `cells` is room for 64 bytes times the square of the most nodes in a block. */
export function weightedProducts(weights: usize, into: usize, cells: usize): void {
  memory.fill(into, 0, width * width * 8)
  transposedTimes(weights, into)
  for (let first: usize = 0; first < blockCount; first++) {
    for (let second = first; second < blockCount; second++) {
      crossTabulate(blockAt(first), blockAt(second), weights, cells)
      addProducts(blockAt(first), blockAt(second), cells, into)
    }
  }
  for (let i: usize = 1; i < width; i++)
    for (let j: usize = 0; j < i; j++)
      store<f64>(into + (i * width + j) * 8, load<f64>(into + (j * width + i) * 8))
}
