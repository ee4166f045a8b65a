import {
  gram,
  Inverse,
  principal,
  rowOf,
  zeros,
  type Matrix,
  type Symmetric,
} from '../../compute/matrices.ts'
import type { Design } from './design.ts'

/** XᵀWX, in whichever form is smaller. */
export interface Curvature {
  /** A penalised fit's covariance, (XᵀWX + D⁻¹)⁻¹. `variances` are D, the inverse of each column's penalty. */
  invert(variances: Float64Array): Symmetric
  /** That of a design with only these columns. */
  within(columns: readonly number[]): Curvature
}

const ofNarrow = (products: Matrix): Curvature => ({
  invert: (variances) =>
    new Inverse(
      products,
      variances.map((variance) => 1 / variance),
    ),
  within: (columns) => ofNarrow(principal(products, columns)),
})

/** By Woodbury's identity, which inverts a matrix of rows × rows. `transposed` is XᵀW^½. */
function ofWide(transposed: Matrix): Curvature {
  const { rows: width, columns: rows, values } = transposed
  const byRow = new Float64Array(values.length)
  for (let column = 0, at = 0; column < width; column++)
    for (let row = 0; row < rows; row++) byRow[row * width + column] = values[at++]
  return {
    invert(variances) {
      const scales = variances.map(Math.sqrt)
      const kernel = gram(rows, width, (into, stride, first, end) => {
        for (let row = 0; row < rows; row++)
          for (let column = first, at = row * stride; column < end; column++)
            into[at++] = scales[column] * byRow[row * width + column]
      })
      const inner = new Inverse(kernel, new Float64Array(rows).fill(1), transposed)
      return {
        entry: (row, column) =>
          variances[row] * (Number(row === column) - variances[column] * inner.entry(row, column)),
        times(vectors) {
          const scaled = vectors.map((value, at) => variances[at % width] * value)
          return inner.times(scaled).map((taken, at) => scaled[at] - variances[at % width] * taken)
        },
      }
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
