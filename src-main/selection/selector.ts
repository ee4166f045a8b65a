import type { MethodSetup } from '../../src-shared/setup.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { createEstimator } from '../importance/estimators.ts'
import { crossFit } from '../learners/cross-fit.ts'
import type { Learner, Subset } from '../learners/learner.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import { makeFolds, type Fold } from '../table/splits.ts'

/** What a selection on one dataset works with: an estimator that foretells losses, and other folds that measure them. */
export interface Selector {
  data: Dataset
  learner: Learner
  method: MethodSetup
  seed: number
  estimator: ReturnType<typeof createEstimator>
  shuffles: { folds: Fold[]; seed: number }[]
}

/** Out-of-fold predictions for every row, once for each shuffle of the folds, end to end. */
export type Measurement = Float64Array

/** With more columns than this, one refit for each of them at every step is too slow, and mostly measures noise. */
export const mostColumnsUnscreened = 32

// In a small table the luck of one shuffle is as large as the losses being measured.
const mostRowsReshuffled = 3000
const shufflesOfSmallTable = 3

export function createSelector(data: Dataset, learner: Learner, method: MethodSetup, seed: number): Selector {
  const count = data.times || data.rows > mostRowsReshuffled ? 1 : shufflesOfSmallTable
  // Folds in time cannot be shuffled, so they are cut in other places.
  const parts = data.times ? method.folds + 1 : method.folds
  const shuffles = range(count)
    .map((shuffle) => deriveSeed(seed, 'measured loss', shuffle))
    .map((shuffleSeed) => ({ folds: makeFolds(data, parts, shuffleSeed), seed: shuffleSeed }))
  return { data, learner, method, seed, estimator: createEstimator(data, method, learner, seed), shuffles }
}

/** Refits the learner on each subset, in folds that no index has seen. */
export async function measureSets(
  { data, learner, shuffles }: Selector,
  subsets: readonly Subset[],
  run: Run,
  stage?: string,
): Promise<Measurement[]> {
  const length = data.rows * outputsOf(data.target)
  const shufflesFor = (subset: Subset) => (subset.length > mostColumnsUnscreened ? 1 : shuffles.length)
  const measurements = subsets.map((subset) => new Float64Array(length * shufflesFor(subset)))
  const total = subsets.reduce((count, subset) => count + shufflesFor(subset), 0)
  let done = 0
  await Promise.all(
    shuffles.map((shuffle, place) => {
      const wanted = range(subsets.length).filter((index) => place < shufflesFor(subsets[index]))
      const request = { data, ...shuffle, subsets: wanted.map((index) => subsets[index]) }
      return crossFit(learner, request, run, (index, predictions) => {
        measurements[wanted[index]].set(predictions, place * length)
        if (stage) run.progress({ stage, done: ++done, total })
      })
    }),
  )
  return measurements
}

export const namesOf = ({ variables }: Dataset): string[] => variables.map(({ name }) => name)

/** The variables with these names, in the dataset's order. */
export function variablesNamed({ variables }: Dataset, names: readonly string[]): number[] {
  const wanted = new Set(names)
  return range(variables.length).filter((variable) => wanted.has(variables[variable].name))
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
