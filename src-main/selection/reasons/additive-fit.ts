// How much of one column, or of the target, a few columns explain. It takes a pass over the rows, and no learner.
import { ranksOf } from '../../compute/correlation.ts'
import { dot } from '../../compute/matrices.ts'
import { remembered } from '../../compute/remembered.ts'
import { range, sum } from '../../compute/statistics.ts'
import { bandsOf, distinctCodes } from '../../table/bands.ts'
import type { Dataset, Feature } from '../../table/dataset.ts'
import { kindOf } from '../../targets/kinds.ts'

/** Every vector is centred, and multiplied by the root of its row's weight. */
type Vector = Float64Array

/** Least squares on one feature. */
interface Projection {
  freedom: number
  /** The sum of squares of what it fits. */
  saving(vector: Vector): number
  /** Takes what it fits out of the vector. */
  subtract(vector: Vector): void
}

export interface Fit {
  /** The share of the sum of squares that is left. */
  left: number
  freedom: number
}

const mostLevelsExplained = 10
const mostPasses = 30
/** As a share of what has been explained. */
const converged = 1e-3

function subtractAlong(vector: Vector, unit: Vector): void {
  const length = dot(vector, unit)
  for (let row = 0; row < vector.length; row++) vector[row] -= length * unit[row]
}

const squaresOf = (vectors: Vector[]) => sum(vectors.map((vector) => dot(vector, vector)))

/** Centred ranks, with a gap in the middle. */
const ranksFor = remembered(({ values }: Feature) => {
  const ranks = ranksOf(values.filter((value) => !Number.isNaN(value)))
  let next = 0
  return values.map((value) => (Number.isNaN(value) ? 0 : (ranks[next++] + 0.5) / ranks.length - 0.5))
})

const gapsOf = (values: Float64Array) => values.map((value) => Number(Number.isNaN(value)))

function onLevels(values: Float64Array, roots: Vector): Projection {
  const { codes, count } = distinctCodes(values)
  const [masses, totals] = [new Float64Array(count), new Float64Array(count)]
  codes.forEach((code, row) => (masses[code] += roots[row] ** 2))
  function saving(vector: Vector): number {
    totals.fill(0)
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += roots[row] * vector[row]
    return totals.reduce((saved, total, code) => saved + (masses[code] && total ** 2 / masses[code]), 0)
  }
  return {
    freedom: count - 1,
    saving,
    subtract(vector) {
      saving(vector)
      for (let row = 0; row < codes.length; row++)
        if (roots[row] > 0) vector[row] -= (roots[row] * totals[codes[row]]) / masses[codes[row]]
    },
  }
}

/** Gram–Schmidt, in place. */
function onVectors(vectors: Vector[]): Projection {
  const units: Vector[] = []
  for (const vector of vectors) {
    for (const unit of units) subtractAlong(vector, unit)
    const length = Math.sqrt(dot(vector, vector))
    if (length > 1e-8) units.push(vector.map((value) => value / length))
  }
  return {
    freedom: units.length,
    saving: (vector) => units.reduce((saved, unit) => saved + dot(vector, unit) ** 2, 0),
    subtract: (vector) => units.forEach((unit) => subtractAlong(vector, unit)),
  }
}

function ofUnitLength(vectors: Vector[]): Vector[] {
  const length = Math.sqrt(squaresOf(vectors))
  return length > 1e-8 ? vectors.map((vector) => vector.map((value) => value / length)) : []
}

/** As a predictor, a number is a parabola in its ranks with a level for its gaps, and a category a mean for each level. */
export class AdditiveFits {
  readonly #data: Dataset
  /** Of length 1. */
  readonly #roots: Vector
  readonly #projections = new Map<number, Projection[]>()

  constructor(data: Dataset) {
    const weights = data.weights ?? new Float64Array(data.rows).fill(1)
    const mass = sum(weights)
    this.#data = data
    this.#roots = weights.map((weight) => Math.sqrt(weight / mass))
  }

  get rows(): number {
    return this.#data.rows
  }

  /** Several targets count alike. */
  target(target = this.#data.target): Vector[] {
    if (target.parts) return target.parts.flatMap((part) => ofUnitLength(this.target(part)))
    const { outputs, outcome, isSquaredError, training } = kindOf(target)
    // A few rows would decide the squares of a skewed outcome, and a rate's would ignore its exposure.
    if (!isSquaredError) {
      const rows = Int32Array.from(range(this.rows))
      return [this.#centred(training(target, rows, new Float64Array(this.rows).fill(1)).values)]
    }
    return range(outputs(target)).map((output) =>
      this.#centred(target.values.map((_, row) => outcome(target, row, output))),
    )
  }

  /** What there is to explain of a variable: a number's ranks, or which level a row has. Its features count alike. */
  variation(variable: number): Vector[] {
    return this.#featuresOf(variable).flatMap((feature) =>
      ofUnitLength(this.#outcomesOf(feature).map((values) => this.#centred(values))),
    )
  }

  /** By backfitting. */
  fit(outcomes: Vector[], variables: number[]): Fit {
    const projections = variables.flatMap((variable) => this.#projectionsOf(variable))
    const freedom = sum(projections.map((projection) => projection.freedom))
    const total = squaresOf(outcomes)
    if (total === 0) return { left: 1, freedom }
    if (projections.length === 1)
      return { left: 1 - sum(outcomes.map(projections[0].saving)) / total, freedom }
    const residuals = outcomes.map((vector) => vector.slice())
    let left = 1
    for (
      let pass = 0, before = Infinity;
      pass < mostPasses && before - left > converged * (1 - left);
      pass++
    ) {
      for (const { subtract } of projections) residuals.forEach(subtract)
      before = left
      left = squaresOf(residuals) / total
    }
    return { left, freedom }
  }

  /** Adjusted R², from 0 to 1. */
  explained({ left, freedom }: Fit): number {
    const spare = this.rows - 1 - freedom
    return spare > 0 ? Math.min(Math.max(1 - (left * (this.rows - 1)) / spare, 0), 1) : 0
  }

  #featuresOf(variable: number): Feature[] {
    return this.#data.variables[variable].features.map((feature) => this.#data.features[feature])
  }

  #centred(values: Float64Array): Vector {
    const vector = values.map((value, row) => value * this.#roots[row])
    subtractAlong(vector, this.#roots)
    return vector
  }

  #outcomesOf(feature: Feature): Float64Array[] {
    if (feature.levels) {
      const { count, ofRow } = bandsOf(feature, mostLevelsExplained)
      return range(count + 1)
        .filter((band) => ofRow.includes(band))
        .map((band) => Float64Array.from(ofRow, (own) => Number(own === band)))
    }
    const ranks = ranksFor(feature)
    // One value beside gaps is a tick box.
    return [ranks.some(Boolean) ? ranks : gapsOf(feature.values)]
  }

  #projectionsOf(variable: number): Projection[] {
    const projections =
      this.#projections.get(variable) ??
      this.#featuresOf(variable).map((feature) => {
        if (feature.levels) return onLevels(feature.values, this.#roots)
        const ranks = ranksFor(feature)
        const shapes = [ranks, ranks.map((rank) => rank ** 2), gapsOf(feature.values)]
        return onVectors(shapes.map((shape) => this.#centred(shape)))
      })
    this.#projections.set(variable, projections)
    return projections
  }
}
