import { gram, zeros, type Matrix } from '../../compute/matrices.ts'
import type { Moments, Subset } from '../learner.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { columnsOf, fitSmooth } from './fit.ts'
import { addTermScores } from './terms.ts'
import type { SmoothFit } from './tuning.ts'

/** As a share of a column's squares. With less, rounding could leave a copy with a pivot of 0. */
const leastPenalty = 1e-11

/**
 * Each column's looser penalty of two: beside the other variables, and without them. The first alone would hold down a
 * column that others make idle, also in the subsets that need it.
 */
function loosestVariances(sample: Sample, variables: Subset, bends: number, whole: SmoothFit): Float64Array {
  const alone = new Map(
    variables.flatMap((variable) => {
      const { design, variances } = fitSmooth(sample, sortedFeatures(sample.data, [variable]), bends)
      return columnsOf(design).map((column, place) => [column, variances[place + 1]] as const)
    }),
  )
  const columns = columnsOf(whole.design)
  return whole.variances.map((variance, place) => Math.max(variance, alone.get(columns[place - 1]) ?? 0))
}

function trainingProducts({ design, target }: SmoothFit, variances: Float64Array): Matrix {
  const { width } = design
  const { values: products } = design.products(target.weights)
  const pulls = design.transposedTimes(target.values.map((value, row) => target.weights[row] * value))
  const matrix = zeros(width + 1, width + 1)
  for (let column = 0; column < width; column++) {
    const line = (column + 1) * (width + 1)
    matrix.values[line] = matrix.values[column + 1] = pulls[column]
    matrix.values.set(products.subarray(column * width, (column + 1) * width), line + 1)
    matrix.values[line + column + 1] += Math.max(
      1 / variances[column],
      leastPenalty * products[column * (width + 1)],
    )
  }
  return matrix
}

/** A column is read through its term, so that it goes on beyond the training rows as a prediction would. */
function testedProducts({ data, test }: Sample, { design, target: { centre, scale } }: SmoothFit): Matrix {
  const terms = design.blocks.flatMap(({ feature, basis }) =>
    basis.columns.map((heights) => ({ feature, term: basis.termOf((node) => [scale * heights[node]]) })),
  )
  return gram(design.width + 1, test.length, (into, stride, first, end) => {
    const rows = test.subarray(first, end)
    const cells = new Float64Array(rows.length)
    const lineOf = (column: number) => into.subarray(column * stride, column * stride + rows.length)
    rows.forEach((row, at) => (into[at] = data.target.values[row] - centre))
    lineOf(1).fill(scale)
    terms.forEach(({ feature, term }, place) => {
      const { values } = data.features[feature]
      for (let at = 0; at < rows.length; at++) cells[at] = values[rows[at]]
      addTermScores(term, cells, lineOf(place + 2).fill(0))
    })
    const { weights } = data
    if (!weights) return
    for (let column = 0; column <= design.width; column++)
      for (let at = 0; at < rows.length; at++) into[column * stride + at] *= Math.sqrt(weights[rows[at]])
  })
}

/** For a number as the target. */
export function momentsOf(sample: Sample, variables: Subset, bends: number): Moments {
  const fit = fitSmooth(sample, sortedFeatures(sample.data, variables), bends)
  const columns = fit.design.columnsOf(variables.map((variable) => sample.data.variables[variable].features))
  return {
    training: trainingProducts(fit, loosestVariances(sample, variables, bends, fit)),
    tested: testedProducts(sample, fit),
    columns: columns.map((own) => own.map((column) => column + 1)),
  }
}
