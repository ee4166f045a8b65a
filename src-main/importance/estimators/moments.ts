// Least squares on any subset from one matrix of cross-products, by the sweep operator.
import { principal } from '../../compute/matrices.ts'
import { range } from '../../compute/statistics.ts'
import type { Feature } from '../../table/dataset.ts'
import { distinctCodes } from '../../table/bands.ts'
import { standardised, targetColumns, type Sample } from './model-free.ts'

/** Adds `values[row]`, or 1, to the column `first + codes[row]`, or `first`, of the design matrix. */
export interface Term {
  first: number
  width: number
  codes: Int32Array | null
  values: Float64Array | null
}

/** Column 0 is the intercept; each variable's columns follow, and then the targets'. */
export interface Moments {
  size: number
  /** Weighted means of products, size × size. */
  matrix: Float64Array
  intercept: Term
  variables: Term[][]
  targets: Term[]
  /** A column whose pivot is not above its floor adds nothing to those swept before it. */
  floors: Float64Array
}

const collinearity = 1e-10

/** A category is one indicator for each value. A number with gaps gets an indicator of them. */
export function encode({ levels, values }: Feature): Omit<Term, 'first'>[] {
  if (levels) {
    const { codes, count } = distinctCodes(values)
    return [{ width: count, codes, values: null }]
  }
  const gaps = values.some(Number.isNaN) ? [values.map((value) => Number(Number.isNaN(value)))] : []
  return [standardised(values), ...gaps].map((column) => ({ width: 1, codes: null, values: column }))
}

export const columnsOf = (terms: readonly Term[]): number[] =>
  terms.flatMap(({ first, width }) => range(width).map((offset) => first + offset))

export function momentsOf({ data, variables: features }: Sample): Moments {
  let size = 0
  const place = (term: Omit<Term, 'first'>): Term => ({ ...term, first: (size += term.width) - term.width })
  const intercept = place({ width: 1, codes: null, values: null })
  const variables = features.map((own) => own.flatMap(encode).map(place))
  const targets = targetColumns(data).map((values) => place({ width: 1, codes: null, values }))
  const terms = [intercept, ...variables.flat(), ...targets]

  const matrix = new Float64Array(size * size)
  const columns = new Int32Array(terms.length)
  const entries = new Float64Array(terms.length)
  for (let row = 0; row < data.rows; row++) {
    for (let a = 0; a < terms.length; a++) {
      const { first, codes, values } = terms[a]
      columns[a] = first + (codes ? codes[row] : 0)
      entries[a] = values ? values[row] : 1
      const weighted = entries[a] * (data.weights ? data.weights[row] : 1)
      const line = columns[a] * size
      for (let b = 0; b <= a; b++) matrix[line + columns[b]] += weighted * entries[b]
    }
  }
  const mass = matrix[0]
  for (let a = 0; a < size; a++)
    for (let b = 0; b <= a; b++) matrix[b * size + a] = matrix[a * size + b] /= mass
  const floors = Float64Array.from(range(size), (column) => collinearity * matrix[column * (size + 1)])
  return { size, matrix, intercept, variables, targets, floors }
}

export const submatrix = (
  { matrix, size }: Pick<Moments, 'matrix' | 'size'>,
  columns: number[],
): Float64Array => principal({ rows: size, columns: size, values: matrix }, columns).values

/**
 * Goodnight's sweep, which is its own inverse. Once a set of columns is swept, their lines hold their coefficients in
 * the regression of every other column on them.
 */
export function sweep(matrix: Float64Array, size: number, column: number): void {
  const line = column * size
  const pivot = matrix[line + column]
  for (let b = 0; b < size; b++) matrix[line + b] /= pivot
  for (let a = 0; a < size; a++) {
    const factor = matrix[a * size + column]
    if (a === column || factor === 0) continue
    for (let b = 0; b < size; b++) matrix[a * size + b] -= factor * matrix[line + b]
    matrix[a * size + column] = -factor / pivot
  }
  matrix[line + column] = 1 / pivot
}
