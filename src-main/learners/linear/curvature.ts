import type { Design } from './design.ts'

/** Past this many columns, factorising costs more than the steps that it saves. */
const mostFactorised = 400

function diagonalSolver(
  { columns, perRow, places, entries }: Design,
  weights: Float64Array,
  ridges: Float64Array,
) {
  const diagonal = ridges.slice()
  for (let i = 0; i < entries.length; i++)
    diagonal[places[i]] += weights[Math.floor(i / perRow)] * entries[i] ** 2
  return (vector: Float64Array) => {
    for (let i = 0; i < columns; i++) vector[i] /= diagonal[i]
  }
}

/** The lower triangle of XᵀWX. */
function gramOf({ rows, columns, perRow, places, entries }: Design, weights: Float64Array): Float64Array {
  const gram = new Float64Array(columns * columns)
  for (let row = 0, first = 0; row < rows; row++, first += perRow) {
    for (let i = first; i < first + perRow; i++) {
      const line = places[i] * columns
      const weighted = weights[row] * entries[i]
      for (let j = first; j <= i; j++) gram[line + places[j]] += weighted * entries[j]
    }
  }
  return gram
}

/** Solves (XᵀWX + diag(ridges)) x = b in place by Cholesky's method, or for a wide X by the diagonal alone. */
export function curvatureSolver(
  design: Design,
  weights: Float64Array,
  ridges: Float64Array,
): (vector: Float64Array) => void {
  const size = design.columns
  if (size > mostFactorised) return diagonalSolver(design, weights, ridges)
  const lower = gramOf(design, weights)
  for (let i = 0; i < size; i++) {
    lower[i * size + i] += ridges[i]
    for (let j = 0; j <= i; j++) {
      let rest = lower[i * size + j]
      for (let k = 0; k < j; k++) rest -= lower[i * size + k] * lower[j * size + k]
      lower[i * size + j] = j < i ? rest / lower[j * size + j] : Math.sqrt(Math.max(rest, 1e-12))
    }
  }
  return (vector) => {
    for (let i = 0; i < size; i++) {
      let rest = vector[i]
      for (let k = 0; k < i; k++) rest -= lower[i * size + k] * vector[k]
      vector[i] = rest / lower[i * size + i]
    }
    for (let i = size - 1; i >= 0; i--) {
      const solved = (vector[i] /= lower[i * size + i])
      for (let k = 0; k < i; k++) vector[k] -= lower[i * size + k] * solved
    }
  }
}
