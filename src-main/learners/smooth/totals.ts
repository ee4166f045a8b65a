import { dot, inverseRoot } from '../../compute/matrices.ts'
import { sum } from '../../compute/statistics.ts'
import type { Subset } from '../learner.ts'
import type { Sample } from '../sample.ts'
import { freeScores, objectiveOf } from './objective.ts'
import type { SmoothFit } from './tuning.ts'

/**
 * Each variable's total index in closed form: βᵀ Σ⁻¹ β over its block, less a price for its degrees of freedom. That is
 * the rise in the penalised loss without it: exact for squared error, and else the quadratic approximation at the fit.
 */
export function smoothTotals(sample: Sample, fit: SmoothFit, variables: Subset): Float64Array {
  const { design, covariance, coefficients, variances, dispersion, target } = fit
  const deviance = 2 * objectiveOf(sample).guess.loss || 1
  return Float64Array.from(
    design.columnsOf(variables.map((variable) => sample.data.variables[variable].features)),
    (columns) => {
      const values = Float64Array.from(coefficients.flatMap((own) => columns.map((column) => own[column])))
      const block = { rows: coefficients.length, columns: columns.length, values }
      const whitened = inverseRoot(covariance.among(columns), new Float64Array(columns.length), block).values
      const freedom = sum(columns.map((column) => 1 - covariance.variance(column) / variances[column]))
      return (dot(whitened, whitened) - dispersion * freeScores(target) * freedom) / deviance
    },
  )
}
