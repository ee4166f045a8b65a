import { indexOfLargest, mean, range } from '../../src-main/compute/statistics.ts'
import { crossFitAll } from '../../src-main/learners/cross-fit.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { guessFrom, rowLosses } from '../../src-main/targets/kinds.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { createRun } from '../support/run.ts'

export const everyVariable = (data) => range(data.variables.length)

/** Out-of-fold predictions on five folds, for each subset. */
export const predictionsOf = (learner, data, subsets = [everyVariable(data)], seed = 0, run = createRun()) =>
  crossFitAll(learnerNamed(learner), { data, folds: makeFolds(data, 5, seed), subsets, seed }, run)

/** R², or the Brier skill score. */
export function explained(data, predictions) {
  const means = guessFrom(data, Int32Array.from(range(data.rows)))
  const guesses = predictions.map((_, i) => means[i % means.length])
  return 1 - mean(rowLosses(data, predictions)) / mean(rowLosses(data, guesses))
}

export function accuracy({ target: { values, classes } }, predictions) {
  const rowOf = (row) => predictions.subarray(row * classes.length, (row + 1) * classes.length)
  return mean(values.map((value, row) => Number(indexOfLargest(rowOf(row)) === value)))
}

export const valuesOf = async (learner, data, subsets, seed) =>
  (await predictionsOf(learner, data, subsets, seed)).map((predictions) => explained(data, predictions))
