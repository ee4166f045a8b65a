import { gram, type Matrix, type WriteColumns } from '../../compute/matrices.ts'
import { padded } from '../../compute/matrix-kernel.ts'
import { range, sum } from '../../compute/statistics.ts'
import { kernel, roomBeside, segmentsOf, type Block } from './design-kernel.ts'

/** The training rows' design matrix, which is never held whole. Column 0 is the intercept. */
export class Design {
  readonly rows: number
  readonly blocks: readonly Block[]
  /** Each block's columns. */
  readonly places: number[][]
  readonly width: number

  constructor(rows: number, blocks: readonly Block[]) {
    let width = 1
    this.rows = rows
    this.blocks = blocks
    this.places = blocks.map(({ basis }) => basis.columns.map(() => width++))
    this.width = width
  }

  /** For each list of features, its columns. */
  columnsOf(featureLists: readonly number[][]): number[][] {
    const blocksOf = Map.groupBy(this.blocks.keys(), (block) => this.blocks[block].feature)
    return featureLists.map((features) =>
      features.flatMap((feature) => blocksOf.get(feature) ?? []).flatMap((block) => this.places[block]),
    )
  }

  /** What a block adds to a score at each of its nodes. */
  heights(block: number, coefficients: Float64Array): number[] {
    const { columns, nodes } = this.blocks[block].basis
    const places = this.places[block]
    return range(nodes).map((node) => {
      let height = 0
      for (let at = 0; at < places.length; at++) height += coefficients[places[at]] * columns[at][node]
      return height
    })
  }

  /** X β */
  times(coefficients: Float64Array): Float64Array {
    const [given, scores] = roomBeside(this, coefficients, padded(this.rows))
    kernel.times(given.byteOffset, scores.byteOffset)
    return scores.slice(0, this.rows)
  }

  /** Xᵀ r */
  transposedTimes(byRow: Float64Array): Float64Array {
    const [given, products] = roomBeside(this, byRow, this.width)
    kernel.transposedTimes(given.byteOffset, products.byteOffset)
    return products.slice()
  }

  /** Writes Xᵀ W^½. */
  writer(weights: Float64Array): WriteColumns {
    return (into, stride, first, end) => {
      const size = this.width * stride
      const [given, cells] = roomBeside(this, weights.subarray(first, end), size + 4)
      kernel.writeColumns(given.byteOffset, first, given.length, cells.fill(0).byteOffset, 8 * stride)
      into.set(cells.subarray(0, size))
    }
  }

  /** XᵀWX, column by column or block by block, whichever takes fewer cycles. */
  products(weights: Float64Array): Matrix {
    const { rows, width, blocks } = this
    const segments = sum(blocks.map(({ basis }) => segmentsOf(basis).length / 4))
    if (rows * width * (width / 6 + 2) < 2.5 * rows * blocks.length * (blocks.length + 1) + 3 * segments ** 2)
      return gram(width, rows, this.writer(weights))
    const nodes = Math.max(0, ...blocks.map(({ basis }) => basis.nodes))
    const [given, products, cells] = roomBeside(this, weights, width ** 2, 8 * nodes ** 2)
    kernel.weightedProducts(given.byteOffset, products.byteOffset, cells.byteOffset)
    return { rows: width, columns: width, values: products.slice() }
  }
}
