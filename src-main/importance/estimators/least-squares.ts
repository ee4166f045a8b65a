// The `linear` estimator: in-sample R² of least squares. Its Shapley effects are the LMG shares.
import { tooLarge } from '../../../src-shared/errors.ts'
import { countOf, formatCount } from '../../../src-shared/format.ts'
import { remembered } from '../../compute/remembered.ts'
import { indexOfLargest, range, sum } from '../../compute/statistics.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Subset } from '../../learners/learner.ts'
import { outputsOf, type Feature } from '../../table/dataset.ts'
import { sumByBlock } from '../../evaluation/blocks.ts'
import type { Estimator, Problem } from '../estimator.ts'
import { lmgShares } from './lmg.ts'
import { caveatsOf, inSampleShortfalls, placesIn, pooledErrors, sampleOf, type Sample } from './model-free.ts'
import { columnsOf, momentsOf, submatrix, sweep, type Moments, type Term } from './moments.ts'

const mostCoefficients = 2000

/** The moments of `columns`, of which the last are the targets', with some swept. */
interface Regression {
  columns: number[]
  matrix: Float64Array
  swept: Set<number>
}

const termsOf = (moments: Moments, subset: Subset): Term[] => [
  moments.intercept,
  ...subset.flatMap((variable) => moments.variables[variable]),
]

/** Sweeps out the columns that are not wanted, and in those that are and add something. */
function sweepTo({ floors }: Moments, regression: Regression, wanted: ReadonlySet<number>): Regression {
  const { columns, matrix, swept } = regression
  columns.forEach((column, place) => {
    if (!wanted.has(column) && swept.delete(column)) sweep(matrix, columns.length, place)
  })
  columns.forEach((column, place) => {
    if (!wanted.has(column) || swept.has(column)) return
    if (matrix[place * (columns.length + 1)] <= floors[column]) return
    sweep(matrix, columns.length, place)
    swept.add(column)
  })
  return regression
}

function regressAfresh(moments: Moments, subset: Subset): Regression {
  const wanted = columnsOf(termsOf(moments, subset))
  const columns = [...wanted, ...columnsOf(moments.targets)]
  return sweepTo(moments, { columns, matrix: submatrix(moments, columns), swept: new Set() }, new Set(wanted))
}

const momentsFor = remembered(momentsOf)
const fullRegression = remembered((moments: Moments) =>
  regressAfresh(moments, range(moments.variables.length)),
)

/** A nearly full subset is a few sweeps from the full one, which keeps total indices cheap on wide tables. */
function regress(moments: Moments, subset: Subset): Regression {
  if (subset.length < 0.8 * moments.variables.length) return regressAfresh(moments, subset)
  const { columns, matrix, swept } = fullRegression(moments)
  const wanted = new Set(columnsOf(termsOf(moments, subset)))
  return sweepTo(moments, { columns, matrix: matrix.slice(), swept: new Set(swept) }, wanted)
}

function errorsWith(sample: Sample, subset: Subset): Float64Array {
  const { rows, weights } = sample.data
  const moments = momentsFor(sample)
  const { columns, matrix, swept } = regress(moments, subset)
  const errors = new Float64Array(rows)
  const coefficients = new Float64Array(moments.size)
  for (const target of moments.targets) {
    const targetPlace = columns.indexOf(target.first)
    columns.forEach((column, place) => {
      if (swept.has(column)) coefficients[column] = matrix[place * columns.length + targetPlace]
    })
    const residuals = (target.values as Float64Array).map((value) => value - coefficients[0])
    for (const { first, codes, values } of termsOf(moments, subset)) {
      const slope = coefficients[first]
      if (codes) for (let row = 0; row < rows; row++) residuals[row] -= coefficients[first + codes[row]]
      else if (values) for (let row = 0; row < rows; row++) residuals[row] -= slope * values[row]
    }
    for (let row = 0; row < rows; row++) errors[row] += residuals[row] ** 2
  }
  return sumByBlock(sample.blocks, errors, weights)
}

export const leastSquaresErrors = defineTask(
  'importance.leastSquaresErrors',
  (sample: Sample, subsets: Subset[]) => subsets.map((subset) => errorsWith(sample, subset)),
)

export const countCoefficients = defineTask(
  'importance.countCoefficients',
  (sample: Sample, subsets: Subset[]) =>
    subsets.map((subset) => regress(momentsFor(sample), subset).swept.size),
)

export const sweepSubsets = defineTask('importance.sweepSubsets', (sample: Sample, variables: Subset) =>
  lmgShares(momentsFor(sample), variables),
)

const coefficientsOf = ({ levels, values }: Feature) =>
  levels ? new Set(values).size - 1 : 1 + Number(values.some(Number.isNaN))

export function leastSquaresEstimator(problem: Problem): Estimator {
  const { data } = problem
  const widths = data.features.map(coefficientsOf)
  const coefficients = 1 + sum(widths)
  if (coefficients >= Math.min(data.rows, mostCoefficients)) {
    const widest = indexOfLargest(widths)
    const chiefly =
      widths[widest] > 2 ? ` (${formatCount(widths[widest])} for "${data.features[widest].name}")` : ''
    throw tooLarge(
      `The linear estimator would fit ${countOf(coefficients, 'coefficient')}${chiefly} to ${countOf(data.rows, 'row')}, which is too many: leave some columns out, or use the learner estimator.`,
    )
  }
  const sample = sampleOf(data)
  const source = pooledErrors(leastSquaresErrors, sample)
  return {
    ...problem,
    ...source,
    folds: null,
    caveats: caveatsOf(data, coefficients, { code: 'many-coefficients', count: coefficients }),
    inflation: 1,
    weightShares: sample.blocks.weightShares,
    blindSpot: 0,
    cost(size) {
      const share = size / data.variables.length
      const sweeps = (share < 0.8 ? share ** 3 : 1 - share) * coefficients ** 3
      return 0.05 + 1e-6 * (sweeps + data.rows * (size + 10) * outputsOf(data.target))
    },
    shortfalls: (subsets, run) => inSampleShortfalls(source, countCoefficients, sample, subsets, run),
    sweep: {
      effects: (variables, run) =>
        run.pool.run(sweepSubsets, sample, placesIn(sample)(variables), run.signal),
      cost: (variables) => 1e-4 * 2 ** variables,
      orders: 32,
    },
  }
}
