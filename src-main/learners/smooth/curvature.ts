import { dot, gram, inverseRoot, principal, rowOf, zeros, type Matrix } from '../../compute/matrices.ts'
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
    const row = rowOf(this.#root, column)
    return this.#diagonal[column] + this.#sign * dot(row, row)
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

  /** Multiplies in place. */
  apply(vector: Float64Array): void {
    const { rows, columns, values } = this.#root
    const inner = new Float64Array(columns)
    for (let i = 0, at = 0; i < rows; i++)
      for (let j = 0, entry = vector[i]; j < columns; j++) inner[j] += entry * values[at++]
    for (let i = 0, at = 0; i < rows; i++) {
      let product = 0
      for (let j = 0; j < columns; j++) product += inner[j] * values[at++]
      vector[i] = this.#diagonal[i] * vector[i] + this.#sign * product
    }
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
  const write = design.writer(weights.map(Math.sqrt))
  if (!isWide(width, rows)) return ofNarrow(gram(width, rows, write))
  const transposed = zeros(width, rows)
  write(transposed.values, rows, 0, rows)
  return ofWide(transposed)
}
