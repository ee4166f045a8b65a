import { dot, type WriteColumns } from '../../compute/matrices.ts'
import { sum } from '../../compute/statistics.ts'
import type { Basis } from './basis.ts'

/** Columns of the design that come from one feature. */
export interface Block {
  feature: number
  basis: Basis
  /** Of each training row among the basis's nodes. They are worked out anew, since a fit from shared matrices needs none. */
  positions(): Float64Array
}

/** The training rows' design matrix, which is never held whole. Column 0 is the intercept. */
export class Design {
  readonly rows: number
  readonly blocks: readonly Block[]
  /** Each block's columns. */
  readonly places: number[][]
  readonly width: number
  #known: Float64Array[] | undefined

  constructor(rows: number, blocks: readonly Block[]) {
    let width = 1
    this.rows = rows
    this.blocks = blocks
    this.places = blocks.map(({ basis }) => basis.columns.map(() => width++))
    this.width = width
  }

  get #positions(): Float64Array[] {
    return (this.#known ??= this.blocks.map((block) => block.positions()))
  }

  /** For each list of features, its columns. */
  columnsOf(featureLists: readonly number[][]): number[][] {
    const blocksOf = Map.groupBy(this.blocks.keys(), (block) => this.blocks[block].feature)
    return featureLists.map((features) =>
      features.flatMap((feature) => blocksOf.get(feature) ?? []).flatMap((block) => this.places[block]),
    )
  }

  /** What a block adds to a score at each of its nodes. */
  heights(block: number, coefficients: Float64Array): Float64Array {
    const { columns, nodes } = this.blocks[block].basis
    const heights = new Float64Array(nodes + 1)
    columns.forEach((column, place) => {
      const coefficient = coefficients[this.places[block][place]]
      for (let node = 0; node < nodes; node++) heights[node] += coefficient * column[node]
    })
    return heights
  }

  /** X β */
  times(coefficients: Float64Array): Float64Array {
    const scores = new Float64Array(this.rows).fill(coefficients[0])
    this.#positions.forEach((positions, block) => {
      const heights = this.heights(block, coefficients)
      for (let row = 0; row < scores.length; row++) scores[row] += heightAt(heights, positions[row])
    })
    return scores
  }

  /** Xᵀ r */
  transposedTimes(byRow: Float64Array): Float64Array {
    const products = new Float64Array(this.width)
    products[0] = sum(byRow)
    this.#positions.forEach((positions, block) => {
      const { basis } = this.blocks[block]
      const atNodes = new Float64Array(basis.nodes + 1)
      for (let row = 0; row < byRow.length; row++) {
        const node = positions[row] | 0
        const part = byRow[row] * (positions[row] - node)
        atNodes[node] += byRow[row] - part
        atNodes[node + 1] += part
      }
      basis.columns.forEach((column, place) => (products[this.places[block][place]] = dot(column, atNodes)))
    })
    return products
  }

  /** Writes Xᵀ with each of the table's rows times its scale. */
  writer(scales: Float64Array): WriteColumns {
    return (into, stride, first, end) => {
      into.set(scales.subarray(first, end))
      let at = stride - first
      for (const [block, positions] of this.#positions.entries()) {
        for (const column of this.blocks[block].basis.columns) {
          for (let row = first; row < end; row++)
            into[at + row] = scales[row] * heightAt(column, positions[row])
          at += stride
        }
      }
    }
  }
}

function heightAt(heights: Float64Array, position: number): number {
  const node = position | 0
  return heights[node] + (position - node) * (heights[node + 1] - heights[node])
}
