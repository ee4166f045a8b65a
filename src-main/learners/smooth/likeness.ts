import { inverseRoot, principal, rowOf, zeros, type Matrix } from '../../compute/matrices.ts'
import type { Subset } from '../learner.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { designOf } from './blocks.ts'
import { objectiveOf } from './objective.ts'

/** Just enough to invert a category's levels, which sum to the intercept. */
const faintRidge = 1e-6

function covarianceOf({ rows: width, values }: Matrix): Matrix {
  const covariance = zeros(width, width)
  for (let i = 0; i < width; i++)
    for (let j = 0; j < width; j++)
      covariance.values[i * width + j] =
        (values[i * width + j] - (values[i] * values[j]) / values[0]) / values[0]
  return covariance
}

/** Returns R² of one variable, by its place, on another alone. A category's levels are pooled. */
export function pairwiseLikeness(sample: Sample, variables: Subset): (one: number, other: number) => number {
  const design = designOf(sample, sortedFeatures(sample.data, variables), 0)
  const covariance = covarianceOf(design.products(objectiveOf(sample).target.weights))
  const places = design.columnsOf(variables.map((variable) => sample.data.variables[variable].features))
  const whiteners = places.map((own) =>
    inverseRoot(
      principal(covariance, own),
      own.map(() => faintRidge),
    ),
  )
  return (one, other) => {
    let [explained, variance] = [0, 0]
    for (const column of places[one]) {
      const line = rowOf(covariance, column)
      const { values, columns } = whiteners[other]
      for (let k = 0; k < columns; k++) {
        let whitened = 0
        for (let at = 0; at <= k; at++) whitened += line[places[other][at]] * values[at * columns + k]
        explained += whitened ** 2
      }
      variance += line[column]
    }
    return variance > 0 ? explained / variance : 0
  }
}
