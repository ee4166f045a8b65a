import { tooLarge } from '../../../src-shared/errors.ts'
import { loadKernel } from '../../compute/kernel.ts'
import { padded } from '../../compute/matrix-kernel.ts'
import { remembered } from '../../compute/remembered.ts'
import { sum } from '../../compute/statistics.ts'
import type { Basis } from './basis.ts'

/** Columns of the design that come from one feature. */
export interface Block {
  feature: number
  basis: Basis
  /** Of each training row among the basis's nodes. A fit from shared matrices needs none. */
  positions(): Float64Array
}

interface Design {
  rows: number
  blocks: readonly Block[]
}

/** The exports of compute/assembly/designs.ts, where each is described. It holds one design at a time. */
interface DesignKernel {
  memory: WebAssembly.Memory
  dispersion: { value: number }
  begin(rows: number, blocks: number): void
  addBlock(nodes: number, columns: number, segmentBytes: number): number
  splitPositions(): void
  scratch(bytes: number): number
  times(coefficients: number, scores: number): void
  transposedTimes(byRow: number, products: number): void
  writeColumns(weights: number, first: number, count: number, into: number, stride: number): void
  weightedProducts(weights: number, into: number, cells: number): void
  logisticLoss(scores: number, classes: number, weights: number, curvatures: number): number
  softmaxLoss(scores: number, classes: number, weights: number, curvatures: number, count: number): number
  tweedieLoss(scores: number, actuals: number, weights: number, offsets: number, power: number): number
}

export const kernel = loadKernel<DesignKernel>('designs')

/** The kernel has 4 GB in all, and takes nine bytes for each row of a block. */
const mostCells = 3.5e8

/** A basis's columns as the kernel lays them out: a height, a rise, the column and the node. */
export const segmentsOf = remembered(({ columns, nodes }: Basis) => {
  const segments: number[] = []
  columns.forEach((heights, column) => {
    for (let node = 0; node < nodes; node++)
      if (heights[node] !== 0 || heights[node + 1] !== 0)
        segments.push(heights[node], heights[node + 1] - heights[node], column, node)
  })
  return Float64Array.from(segments)
})

const numbersAt = (address: number, length: number) =>
  new Float64Array(kernel.memory.buffer, address >>> 0, length)

let loaded = new WeakSet<Design>()

function load(design: Design): void {
  const { rows, blocks } = design
  if (rows * blocks.length > mostCells) {
    throw tooLarge(
      `${rows} rows by ${blocks.length} columns is more than a linear or additive learner can hold: study a sample of the rows.`,
    )
  }
  loaded = new WeakSet()
  kernel.begin(padded(rows), blocks.length)
  for (const { basis, positions } of blocks) {
    const segments = segmentsOf(basis)
    const address = kernel.addBlock(basis.nodes, basis.columns.length, segments.byteLength)
    const room = numbersAt(address, padded(rows) + segments.length).fill(0, rows)
    room.set(positions())
    room.set(segments, padded(rows))
    kernel.splitPositions()
  }
  loaded.add(design)
}

/**
 * Puts the design in the kernel, and returns arrays of these lengths beside it, good until the next call. One that is
 * given as an array is a copy, padded with zeros as the rows are.
 */
export function roomBeside(design: Design, ...wanted: (number | Float64Array)[]): Float64Array[] {
  if (!loaded.has(design)) load(design)
  const lengths = wanted.map((one) => (typeof one === 'number' ? one : padded(one.length)))
  let address = kernel.scratch(8 * sum(lengths)) >>> 0
  return wanted.map((one, place) => {
    const room = numbersAt(address, lengths[place])
    address += room.byteLength
    if (typeof one !== 'number') room.fill(0, one.length).set(one)
    return room
  })
}
