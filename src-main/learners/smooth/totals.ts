import { dot, inverseRoot, zeros, type Symmetric } from '../../compute/matrices.ts'
import { sum } from '../../compute/statistics.ts'
import { freeScores } from '../../targets/link.ts'
import type { Subset } from '../learner.ts'
import type { Sample } from '../sample.ts'
import { objectiveOf } from './objective.ts'
import type { SmoothFit } from './tuning.ts'

/** Its lower triangle. */
function blockOf(covariance: Symmetric, columns: number[]) {
  const block = zeros(columns.length, columns.length)
  for (let i = 0; i < columns.length; i++)
    for (let j = 0; j <= i; j++)
      block.values[i * columns.length + j] = covariance.entry(columns[i], columns[j])
  return block
}

/**
 * Each variable's total index in closed form: βᵀ Σ⁻¹ β over its block, less a price for its degrees of freedom. That is
 * the rise in the penalised loss without it: exact for squared error, and else the quadratic approximation at the fit.
 */
export function smoothTotals(sample: Sample, fit: SmoothFit, variables: Subset): Float64Array {
  const { design, covariance, coefficients, variances, dispersion, target } = fit
  const deviance = 2 * objectiveOf(sample).guess.loss || 1
  const totals = design
    .columnsOf(variables.map((variable) => sample.data.variables[variable].features))
    .map((columns) => {
      const among = blockOf(covariance, columns)
      const own = zeros(coefficients.length, columns.length)
      coefficients.forEach((all, k) =>
        columns.forEach((column, at) => (own.values[k * columns.length + at] = all[column])),
      )
      const whitened = inverseRoot(
        among,
        columns.map(() => 0),
        own,
      ).values
      const freedom = sum(
        columns.map((column, at) => 1 - among.values[at * (columns.length + 1)] / variances[column]),
      )
      return (dot(whitened, whitened) - dispersion * freeScores(target) * freedom) / deviance
    })
  return new Float64Array(totals)
}
