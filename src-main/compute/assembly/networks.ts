// The arithmetic of small neural networks, on float32 matrices stored row by row. Arguments of type usize are
// addresses, or sizes in floats. Widths are multiples of four unless a function says otherwise.

export { multiply, dotRows, sumColumns, transpose } from './networks/dense'
export { multiplySparse, scatterSparse, sampleProduct, sumSparseColumns } from './networks/sparse'
export { gate, addScaled, neighbourhoods, exchange } from './networks/grids'
export { crossEntropy, squaredError, update } from './networks/learning'

/** Memory below this holds the tables of the standard library. */
export function firstFreeAddress(): usize {
  return (__heap_base + 63) & ~63
}
