import { gram, gramTimes, inverseRoot, principal, rowOf, zeros, type Matrix } from '../../compute/matrices.ts'
import type { Design } from './design.ts'

/** The inverse of a penalised fit's curvature, Σ = (XᵀWX + D⁻¹)⁻¹, held as diag(`diagonal`) + `sign` V Vᵀ. */
export class Covariance {
  #diagonal: Float64Array
  #sign: number
  #root: Matrix

  constructor(diagonal: Float64Array, sign: number, root: Matrix) {
    this.#diagonal = diagonal
    this.#sign = sign
    this.#root = root
  }

  variance(column: number): number {
    const { columns, values } = this.#root
    let squares = 0
    for (let at = column * columns; at < (column + 1) * columns; at++) squares += values[at] * values[at]
    return this.#diagonal[column] + this.#sign * squares
  }

  among(columns: readonly number[]): Matrix {
    const block = gram(columns.length, this.#root.columns, (into, stride, first, end) =>
      columns.forEach((column, place) =>
        into.set(rowOf(this.#root, column).subarray(first, end), place * stride),
      ),
    )
    for (let i = 0; i < block.values.length; i++) block.values[i] *= this.#sign
    columns.forEach((column, place) => (block.values[place * (columns.length + 1)] += this.#diagonal[column]))
    return block
  }

  /** Times each of the vectors, which lie end to end. */
  times(vectors: Float64Array): Float64Array {
    const products = gramTimes(this.#root, vectors)
    for (let at = 0; at < products.length; at++)
      products[at] = this.#diagonal[at % this.#root.rows] * vectors[at] + this.#sign * products[at]
    return products
  }
}

/** XᵀWX, in whichever form is smaller. */
export interface Curvature {
  /** `variances` are D, the inverse of each column's penalty. */
  invert(variances: Float64Array): Covariance
  /** That of a design with only these columns. */
  within(columns: readonly number[]): Curvature
}

const ofNarrow = (products: Matrix): Curvature => ({
  invert: (variances) =>
    new Covariance(
      new Float64Array(products.rows),
      1,
      inverseRoot(
        products,
        variances.map((variance) => 1 / variance),
      ),
    ),
  within: (columns) => ofNarrow(principal(products, columns)),
})

/** By Woodbury's identity, which inverts a matrix of rows × rows. `transposed` is XᵀW^½. */
function ofWide(transposed: Matrix): Curvature {
  const { rows: width, columns: rows, values } = transposed
  return {
    invert(variances) {
      const kernel = gram(rows, width, (into, stride, first, end) => {
        for (let column = first; column < end; column++) {
          const scale = Math.sqrt(variances[column])
          for (let row = 0; row < rows; row++)
            into[row * stride + column - first] = scale * values[column * rows + row]
        }
      })
      const scaled = zeros(width, rows)
      for (let column = 0, at = 0; column < width; column++)
        for (let row = 0; row < rows; row++, at++) scaled.values[at] = variances[column] * values[at]
      return new Covariance(variances, -1, inverseRoot(kernel, new Float64Array(rows).fill(1), scaled))
    },
    within(columns) {
      const part = zeros(columns.length, rows)
      columns.forEach((column, place) => part.values.set(rowOf(transposed, column), place * rows))
      if (isWide(part.rows, rows)) return ofWide(part)
      return ofNarrow(
        gram(part.rows, rows, (into, stride, first, end) =>
          columns.forEach((_, place) => into.set(rowOf(part, place).subarray(first, end), place * stride)),
        ),
      )
    },
  }
}

/** The wide form takes more passes, so it pays only well past a square design. */
const isWide = (width: number, rows: number) => width > 2 * rows

export function curvatureOf(design: Design, weights: Float64Array): Curvature {
  const { width, rows } = design
  if (!isWide(width, rows)) return ofNarrow(design.products(weights))
  const transposed = zeros(width, rows)
  design.writer(weights)(transposed.values, rows, 0, rows)
  return ofWide(transposed)
}
