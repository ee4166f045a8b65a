import type { MethodSetup } from '../../src-shared/setup.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import type { CrossValidation } from '../evaluation/cross-validation.ts'
import type { Estimator } from '../importance/estimator.ts'
import { createEstimator } from '../importance/estimators.ts'
import type { Learner } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'
import { makeFolds } from '../table/splits.ts'

/** What a selection on one dataset works with: an estimator that predicts losses, and other folds that measure them. */
export interface SelectionProblem extends CrossValidation {
  method: MethodSetup
  seed: number
  estimator: Estimator
}

/** With fewer, the luck of one shuffle is as large as the differences along the curve. */
const rowsForOneShuffle = 1500
/** Workers hold every column's encoding for every fold. */
const mostColumnsRepeated = 2000

export function createProblem(
  data: Dataset,
  learner: Learner,
  method: MethodSetup,
  seed: number,
): SelectionProblem {
  const estimator = createEstimator(data, method, learner, seed)
  const measuring = deriveSeed(seed, 'measured loss', 0)
  // Folds in time cannot be shuffled, so they are cut in other places.
  const repeats: SelectionProblem['repeats'] = [
    { folds: makeFolds(data, method.folds + (data.times ? 1 : 0), measuring), seed: measuring },
  ]
  // The forecast's folds are the second shuffle, so that the two share their fits.
  if (!data.times && data.rows < rowsForOneShuffle && data.features.length <= mostColumnsRepeated)
    repeats.push({ folds: estimator.folds ?? makeFolds(data, method.folds, seed), seed })
  return { data, learner, method, seed, estimator, repeats }
}

/** A variable, and every name by which a pin or a cost can mean it: its own, and those of its columns. */
export interface Aliases {
  name: string
  aliases: string[]
}

export const aliasesOf = (data: Dataset): Aliases[] =>
  data.variables.map(({ name, features }) => ({
    name,
    aliases: [...new Set([name, ...features.map((feature) => data.features[feature].column)])],
  }))

export const pinnedBy = (variables: readonly Aliases[], keep: readonly string[]): string[] =>
  variables.filter(({ aliases }) => aliases.some((alias) => keep.includes(alias))).map(({ name }) => name)

/** For inner work whose own progress would hide that of the whole. */
export const quietly = (run: Run): Run => ({ ...run, progress() {} })
