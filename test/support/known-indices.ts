// Simulated tables whose v(S) is known in closed form. A world has `columns`, `draw(rows, seed)` and `value(subset)`.
import { CholeskyDecomposition, Matrix, solve } from 'ml-matrix'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { datasetOf } from './datasets.ts'

const columnsOf = (rows) => Object.fromEntries(rows[0].map((_, i) => [`x${i}`, rows.map((row) => row[i])]))

/** Shapley effects straight from the definition: the mean gain over every place in the order. */
export function shapleyByDefinition(columns, value) {
  const subsets = range(2 ** columns).map((mask) => range(columns).filter((i) => mask & (1 << i)))
  const values = subsets.map(value)
  return range(columns).map((variable) => {
    const lacking = range(2 ** columns).filter((mask) => !(mask & (1 << variable)))
    const bySize = [...Map.groupBy(lacking, (mask) => subsets[mask].length).values()]
    const gain = (mask) => values[mask | (1 << variable)] - values[mask]
    return sum(bySize.map((masks) => sum(masks.map(gain)) / masks.length)) / columns
  })
}

/**
 * y = slopes · x + noise, with x normal. Columns and noise alike can share a part within groups of rows, or carry over
 * from row to row, which leaves the indices as they are.
 */
export function normalWorld({ slopes, correlation, noise, groupSize = 1, carryOver = 0, weighted = false }) {
  const columns = slopes.length
  const covariance = new Matrix(
    range(columns).map((a) => range(columns).map((b) => (a === b ? 1 : correlation(a, b)))),
  )
  const root = new CholeskyDecomposition(covariance).lowerTriangularMatrix
  const withTarget = covariance.mmul(Matrix.columnVector(slopes)).to1DArray()
  const variance = sum(slopes.map((slope, i) => slope * withTarget[i])) + noise ** 2
  return {
    columns,
    value(subset) {
      if (subset.length === 0) return 0
      const known = Matrix.columnVector(subset.map((i) => withTarget[i]))
      return solve(covariance.selection(subset, subset), known).dot(known) / variance
    },
    draw(rows, seed) {
      const random = createRandom(seed)
      const normals = () => range(columns + 1).map(() => randomNormal(random))
      const mix = (old, share) =>
        normals().map((fresh, i) => share * old[i] + Math.sqrt(1 - share ** 2) * fresh)
      let shared = normals()
      const drawn = range(rows).map((row) => {
        if (groupSize > 1 && row % groupSize === 0) shared = normals()
        const [error, ...z] = groupSize > 1 ? mix(shared, Math.SQRT1_2) : (shared = mix(shared, carryOver))
        const x = root.mmul(Matrix.columnVector(z)).to1DArray()
        return { x, y: sum(x.map((value, i) => value * slopes[i])) + noise * error }
      })
      return datasetOf(
        columnsOf(drawn.map(({ x }) => x)),
        drawn.map(({ y }) => y),
        {
          groups: groupSize > 1 ? Int32Array.from(range(rows), (row) => row / groupSize) : null,
          times: carryOver > 0 ? Float64Array.from(range(rows)) : null,
          weights: weighted ? Float64Array.from(range(rows), () => -Math.log(1 - random())) : null,
        },
      )
    },
  }
}

/** Four columns and the target, every pair correlated 0.9. */
export const correlatedWorld = normalWorld({
  slopes: Array(4).fill(0.9 / 3.7),
  correlation: () => 0.9,
  noise: Math.sqrt(1 - (4 * 0.81) / 3.7),
})

/** y = sin x0 + 7 sin² x1 + 0.1 x2⁴ sin x0, uniform on −π to π. */
export function ishigamiWorld({ idle = 0, noise = 0 } = {}) {
  const parts = [
    { variables: [0], variance: (1 + (0.1 * Math.PI ** 4) / 5) ** 2 / 2 },
    { variables: [1], variance: 49 / 8 },
    { variables: [0, 2], variance: 0.01 * Math.PI ** 8 * (1 / 18 - 1 / 50) },
  ]
  const explained = (subset) =>
    sum(parts.map(({ variables, variance }) => (variables.every((i) => subset.includes(i)) ? variance : 0)))
  return {
    columns: 3 + idle,
    value: (subset) => explained(subset) / (explained([0, 1, 2]) + noise ** 2),
    draw(rows, seed) {
      const random = createRandom(seed)
      const x = range(rows).map(() => range(3 + idle).map(() => Math.PI * (2 * random() - 1)))
      const target = ([a, b, c]) => Math.sin(a) * (1 + 0.1 * c ** 4) + 7 * Math.sin(b) ** 2
      return datasetOf(
        columnsOf(x),
        x.map((row) => target(row) + noise * randomNormal(random)),
      )
    },
  }
}

/** Two classes from categories: x0 counts alone and with x1, x2 mostly repeats x0, and x3 is idle. */
export function categoryWorld() {
  const cells = range(36).map((cell) => {
    const x = [cell % 3, Math.floor(cell / 3) % 2, Math.floor(cell / 6) % 3, Math.floor(cell / 18)]
    const chance = (x[2] === x[0] ? 0.8 : 0.1) / 12
    return { x, chance, positive: [0.1, 0.5, 0.8][x[0]] + (x[1] ? 0.15 : -0.15) * [0.5, -2, 1][x[0]] }
  })
  const massOf = (some) => sum(some.map(({ chance }) => chance))
  const shareOf = (some) => sum(some.map(({ chance, positive }) => chance * positive)) / massOf(some)
  const share = shareOf(cells)
  const urn = cells.flatMap((cell) => Array(Math.round(cell.chance * 120)).fill(cell))
  return {
    columns: 4,
    value(subset) {
      const alike = [...Map.groupBy(cells, ({ x }) => subset.map((i) => x[i]).join()).values()]
      return sum(alike.map((some) => massOf(some) * (shareOf(some) - share) ** 2)) / (share * (1 - share))
    },
    draw(rows, seed) {
      const random = createRandom(seed)
      const drawn = range(rows).map(() => urn[randomIndex(random, urn.length)])
      return datasetOf(
        columnsOf(drawn.map(({ x }) => x.map((code) => 'abc'[code]))),
        drawn.map(({ positive }) => (random() < positive ? 'yes' : 'no')),
      )
    },
  }
}
