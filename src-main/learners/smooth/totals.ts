import { dot, inverseRoot, type Matrix } from '../../compute/matrices.ts'
import { range, sum } from '../../compute/statistics.ts'
import type { Subset } from '../learner.ts'
import type { Sample } from '../sample.ts'
import { designOf } from './blocks.ts'
import { curvatureOf, type Covariance } from './curvature.ts'
import { freeScores, objectiveOf } from './objective.ts'
import type { SmoothFit } from './tuning.ts'

const featureLists = ({ data }: Sample, variables: Subset) =>
  variables.map((variable) => data.variables[variable].features)

/** The trace of B Σ⁻¹ Bᵀ, for the block of Σ at these columns. Without `rows`, B is the identity. */
function againstInverse(covariance: Covariance, columns: number[], rows?: Matrix): number {
  const { values } = inverseRoot(covariance.among(columns), new Float64Array(columns.length), rows)
  return dot(values, values)
}

/**
 * Each variable's total index in closed form: βᵀ Σ⁻¹ β over its block, less a price for its degrees of freedom. That is
 * the rise in the penalised loss without it: exact for squared error, and else the quadratic approximation at the fit.
 */
export function smoothTotals(sample: Sample, fit: SmoothFit, variables: Subset): Float64Array {
  const { design, covariance, coefficients, variances, dispersion, target } = fit
  const deviance = 2 * objectiveOf(sample).guess.loss || 1
  return Float64Array.from(design.columnsOf(featureLists(sample, variables)), (columns) => {
    const values = Float64Array.from(coefficients.flatMap((own) => columns.map((column) => own[column])))
    const rise = againstInverse(covariance, columns, {
      rows: coefficients.length,
      columns: columns.length,
      values,
    })
    const freedom = sum(columns.map((column) => 1 - covariance.variance(column) / variances[column]))
    return (rise - dispersion * freeScores(target) * freedom) / deviance
  })
}

/** Just enough to make copies invertible, as a share of a standardised column's information. */
const faintRidge = 0.002

/** The share of each variable that no linear function of the others repeats: 1 − R², with a category's levels pooled. */
export function uniqueShares(sample: Sample, variables: Subset, features: readonly number[]): number[] {
  const { weights } = objectiveOf(sample).target
  const design = designOf(sample, features, 0)
  const curvature = curvatureOf(design, weights)
  const ridge = faintRidge * sum(weights)
  const variances = (width: number) => new Float64Array(width).fill(1 / ridge).with(0, 1e6)
  const information = (covariance: Covariance, columns: number[]) =>
    againstInverse(covariance, columns) - columns.length * ridge
  const together = curvature.invert(variances(design.width))
  return design.columnsOf(featureLists(sample, variables)).map((columns) => {
    const alone = curvature.within([0, ...columns]).invert(variances(columns.length + 1))
    const own = information(alone, range(columns.length + 1).slice(1))
    return own > 0 ? Math.max(0, information(together, columns)) / own : 1
  })
}
