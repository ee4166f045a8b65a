import { loadKernel } from './kernel.ts'

/** Row by row. */
export interface Matrix {
  rows: number
  columns: number
  values: Float64Array
}

/** The exports of compute/assembly/matrices.ts, where each is described. */
interface MatrixKernel {
  memory: WebAssembly.Memory
  start: { value: number }
  addGram(into: number, a: number, stride: number, count: number, length: number): void
  factor(a: number, stride: number, order: number, count: number, isIdentity: boolean): void
  multiplyByGram(vector: number, a: number, count: number, length: number, inner: number): void
}

let loaded: MatrixKernel | undefined
const kernel = () => (loaded ??= loadKernel<MatrixKernel>('matrices'))

const pageBytes = 65_536
/** So many columns at a time keep a few rows in the first cache, and bound the memory for any count of them. */
const stretch = 256

/** The kernels' loops have no tails. */
export const padded = (count: number) => 4 * Math.ceil(count / 4)

/** Zeros in the kernel's memory, good until the next call. */
function workspace(length: number): Float64Array {
  const { memory, start } = kernel()
  const lacking = start.value + 8 * length - memory.buffer.byteLength
  if (lacking > 0) memory.grow(Math.ceil(lacking / pageBytes))
  return new Float64Array(memory.buffer, start.value, length).fill(0)
}

export const zeros = (rows: number, columns: number): Matrix => ({
  rows,
  columns,
  values: new Float64Array(rows * columns),
})

export const rowOf = ({ columns, values }: Matrix, row: number): Float64Array =>
  values.subarray(row * columns, (row + 1) * columns)

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0
  for (let i = 0; i < a.length; i++) total += a[i] * b[i]
  return total
}

/** The rows and columns of a square matrix at these places. */
export function principal({ columns, values }: Matrix, places: readonly number[]): Matrix {
  const part = zeros(places.length, places.length)
  let at = 0
  for (const row of places) for (const column of places) part.values[at++] = values[row * columns + column]
  return part
}

/** Writes columns `first` to `end` of a matrix, with each row `stride` after the last. */
export type WriteColumns = (into: Float64Array, stride: number, first: number, end: number) => void

/** A Aᵀ, for an A of `rows` × `columns` that is never held whole. */
export function gram(rows: number, columns: number, write: WriteColumns): Matrix {
  const count = padded(rows)
  // A stride that is a power of two would put every row in the same lines of the cache.
  const stride = Math.min(stretch, padded(columns)) + 2
  const space = workspace(count * (count + stride))
  const part = space.subarray(count * count)
  for (let first = 0; first < columns; first += stretch) {
    const length = Math.min(stretch, columns - first)
    if (length < stretch && first > 0) part.fill(0)
    write(part, stride, first, first + length)
    kernel().addGram(space.byteOffset, part.byteOffset, 8 * stride, count, padded(length))
  }
  const product = zeros(rows, rows)
  const { values } = product
  for (let i = 0; i < rows; i++)
    for (let j = 0; j <= i; j++) values[i * rows + j] = values[j * rows + i] = space[i * count + j]
  return product
}

/** A Aᵀ times each of the vectors, which lie end to end. */
export function gramTimes(a: Matrix, vectors: Float64Array): Float64Array {
  const length = padded(a.columns)
  const first = (a.rows + 1) * length
  const space = workspace(first + vectors.length)
  for (let i = 0; i < a.rows; i++) space.set(rowOf(a, i), (i + 1) * length)
  space.set(vectors, first)
  const inner = space.byteOffset
  for (let at = first; at < space.length; at += a.rows)
    kernel().multiplyByGram(inner + 8 * at, inner + 8 * length, a.rows, length, inner)
  return space.slice(first)
}

/**
 * V = B L⁻ᵀ, where L Lᵀ is `square` with `diagonal` added, so that V Vᵀ = B (square + diagonal)⁻¹ Bᵀ. Without `below`, B
 * is the identity.
 */
export function inverseRoot(square: Matrix, diagonal: ArrayLike<number>, below?: Matrix): Matrix {
  const size = square.rows
  const order = padded(size)
  const stride = order + 2
  const root = zeros(below?.rows ?? size, size)
  const count = order + padded(root.rows)
  const space = workspace(count * stride)
  for (let i = 0; i < order; i++) {
    if (i < size) space.set(rowOf(square, i), i * stride)
    space[i * stride + i] += i < size ? diagonal[i] : 1
  }
  for (let i = 0; i < root.rows; i++) {
    if (below) space.set(rowOf(below, i), (order + i) * stride)
    else space[(order + i) * stride + i] = 1
  }
  kernel().factor(space.byteOffset, 8 * stride, order, count, !below)
  for (let i = 0, at = order * stride; i < root.rows; i++, at += stride)
    root.values.set(space.subarray(at, at + size), i * size)
  return root
}
