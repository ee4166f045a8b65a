import { MatrixKernel, padded } from './matrix-kernel.ts'

/** Row by row. */
export interface Matrix {
  rows: number
  columns: number
  values: Float64Array
}

const passing = new MatrixKernel()
/** Keeps the root of the last `Inverse` that was used. */
const lasting = new MatrixKernel()

/** So many columns at a time keep a few rows in the first cache, and bound the memory for any count of them. */
const stretch = 256

export const zeros = (rows: number, columns: number): Matrix => ({
  rows,
  columns,
  values: new Float64Array(rows * columns),
})

export const rowOf = ({ columns, values }: Matrix, row: number): Float64Array =>
  values.subarray(row * columns, (row + 1) * columns)

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0
  for (let i = 0, end = a.length; i < end; i++) total += a[i] * b[i]
  return total
}

/** into += factor × values */
export function addScaled(into: Float64Array, values: ArrayLike<number>, factor: number): Float64Array {
  for (let i = 0, end = into.length; i < end; i++) into[i] += factor * values[i]
  return into
}

/** The rows and columns of a square matrix at these places. */
export function principal({ columns, values }: Matrix, places: readonly number[]): Matrix {
  const part = zeros(places.length, places.length)
  const into = part.values
  for (let i = 0, at = 0; i < places.length; i++)
    for (let j = 0, line = places[i] * columns; j < places.length; j++) into[at++] = values[line + places[j]]
  return part
}

/** Writes columns `first` to `end` of a matrix, with each row `stride` after the last. */
export type WriteColumns = (into: Float64Array, stride: number, first: number, end: number) => void

/** A Aᵀ, for an A of `rows` × `columns` that is never held whole. */
export function gram(rows: number, columns: number, write: WriteColumns): Matrix {
  const count = padded(rows)
  // A stride that is a power of two would put every row in the same lines of the cache.
  const stride = Math.min(stretch, padded(columns)) + 2
  const space = passing.workspace(count * (count + stride))
  const part = space.subarray(count * count)
  for (let first = 0; first < columns; first += stretch) {
    const length = Math.min(stretch, columns - first)
    if (length < stretch && first > 0) part.fill(0)
    write(part, stride, first, first + length)
    passing.exports.addGram(space.byteOffset, part.byteOffset, 8 * stride, count, padded(length))
  }
  const product = zeros(rows, rows)
  const { values } = product
  for (let i = 0; i < rows; i++)
    for (let j = 0; j <= i; j++) values[i * rows + j] = values[j * rows + i] = space[i * count + j]
  return product
}

/** Leaves the V of `inverseRoot` in the kernel, and after it a row's room and a column's. */
function factorIn(kernel: MatrixKernel, square: Matrix, diagonal: ArrayLike<number>, below?: Matrix) {
  const size = square.rows
  const order = padded(size)
  const stride = order + 2
  const rows = below?.rows ?? size
  const count = order + padded(rows)
  const space = kernel.workspace((count + 1) * stride + rows)
  const { values } = square
  for (let i = 0; i < order; i++) {
    if (i < size) for (let j = 0; j <= i; j++) space[i * stride + j] = values[i * size + j]
    space[i * stride + i] += i < size ? diagonal[i] : 1
  }
  for (let i = 0; i < rows; i++) {
    if (below) space.set(rowOf(below, i), (order + i) * stride)
    else space[(order + i) * stride + i] = 1
  }
  kernel.exports.factor(space.byteOffset, 8 * stride, order, count, !below)
  return { root: space.subarray(order * stride), stride, rows, order }
}

/**
 * V = B L⁻ᵀ, where L Lᵀ is `square` with `diagonal` added, so that V Vᵀ = B (square + diagonal)⁻¹ Bᵀ. Without `below`, B
 * is the identity.
 */
export function inverseRoot(square: Matrix, diagonal: ArrayLike<number>, below?: Matrix): Matrix {
  const { root, stride, rows } = factorIn(passing, square, diagonal, below)
  const copy = zeros(rows, square.rows)
  for (let i = 0; i < rows; i++)
    copy.values.set(root.subarray(i * stride, i * stride + square.rows), i * square.rows)
  return copy
}

/** A symmetric matrix that is never written out. */
export interface Symmetric {
  entry(row: number, column: number): number
  /** Times each of the vectors, which lie end to end. */
  times(vectors: Float64Array): Float64Array
}

/** The V Vᵀ of `inverseRoot`. V stays in the kernel, and is worked out again if another has taken its place. */
export class Inverse implements Symmetric {
  static #held: { owner: Inverse; factored: ReturnType<typeof factorIn> } | undefined
  #square: Matrix
  #diagonal: ArrayLike<number>
  #below: Matrix | undefined

  constructor(square: Matrix, diagonal: ArrayLike<number>, below?: Matrix) {
    this.#square = square
    this.#diagonal = diagonal
    this.#below = below
  }

  #factored() {
    if (Inverse.#held?.owner !== this)
      Inverse.#held = { owner: this, factored: factorIn(lasting, this.#square, this.#diagonal, this.#below) }
    return Inverse.#held.factored
  }

  entry(row: number, column: number): number {
    const { root, stride, order } = this.#factored()
    const skipped = this.#below ? 0 : Math.max(row, column) & ~3
    const first = root.byteOffset + 8 * skipped
    return lasting.exports.dot(first + 8 * row * stride, first + 8 * column * stride, 8 * (order - skipped))
  }

  times(vectors: Float64Array): Float64Array {
    const { root, stride, rows, order } = this.#factored()
    const { multiplyByGram } = lasting.exports
    const products = new Float64Array(vectors.length)
    const own = root.length - rows
    const [start, vector] = [root.byteOffset, root.byteOffset + 8 * own]
    for (let at = 0; at < vectors.length; at += rows) {
      for (let i = 0; i < rows; i++) root[own + i] = vectors[at + i]
      multiplyByGram(vector, start, 8 * stride, rows, 8 * order, vector - 8 * stride, !this.#below)
      for (let i = 0; i < rows; i++) products[at + i] = root[own + i]
    }
    return products
  }
}
