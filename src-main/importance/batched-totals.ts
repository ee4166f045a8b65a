import type { Estimate } from '../../src-shared/estimate.ts'
import type { CostFacts } from '../../src-shared/importance-facts.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Learner, Subset } from '../learners/learner.ts'
import { permutationLosses } from '../learners/permutation-loss.ts'
import { takeRows } from '../table/dataset.ts'
import { estimateIndices } from './bias.ts'
import { inNameOrder, type Estimator } from './estimator.ts'
import { lossOf } from './sobol.ts'

export interface Totals {
  ofVariables: { total: Estimate; batched: boolean }[]
  /** The variables that the learner leans on. Null unless some were removed in batches. */
  used: Subset | null
}

const screeningFolds = 3

/** The variables whose shuffling raises held-out error, most first. It decides where refits go, and enters no index. */
async function usedVariables(estimator: Estimator, learner: Learner, run: Run): Promise<number[]> {
  const { data, seed } = estimator
  const variables = inNameOrder(data, range(data.variables.length))
  const folds = (estimator.folds ?? []).slice(-screeningFolds)
  const key = fingerprint('use-of-variables', estimator.key(variables))
  let use = run.cache.get(key)
  if (!use) {
    run.progress({ stage: 'Finding the columns that the learner uses', done: 0, total: 1 })
    const losses = await Promise.all(
      folds.map(async ({ train, test }) => {
        const fitted = await learner.fit(takeRows(data, train), variables, seed, run)
        return permutationLosses(fitted, takeRows(data, test), variables, seed, run).finally(() =>
          fitted.close(),
        )
      }),
    )
    use = Float64Array.from(variables, (_, place) => mean(losses.map((ofFold) => mean(ofFold[place]))))
    run.cache.set(key, use)
  }
  return range(variables.length)
    .filter((place) => use[place] > 0)
    .sort((a, b) => use[b] - use[a])
    .map((place) => variables[place])
}

/**
 * Every variable's total index. Removing more columns never loses less, so the loss of a batch bounds each member's
 * from above; a member's value is its even share of that loss.
 */
export async function totalsOfAll(
  estimator: Estimator,
  learner: Learner,
  { singles, batches }: CostFacts,
  run: Run,
): Promise<Totals> {
  const variables = range(estimator.data.variables.length)
  const used = batches > 0 ? await usedVariables(estimator, learner, run) : null
  const ordered = used ? [...used, ...inNameOrder(estimator.data, without(variables, used))] : variables
  const removals: Subset[] = [
    ...ordered.slice(0, singles).map((variable) => [variable]),
    ...range(batches).map((batch) => ordered.slice(singles).filter((_, place) => place % batches === batch)),
  ]
  const contrasts = removals.map((removed) => lossOf(variables, removed))
  const losses = await estimateIndices(estimator, contrasts, run, 'Sobol total indices')
  const ofVariables = variables.map((variable) => {
    const place = removals.findIndex((removed) => removed.includes(variable))
    const { value, low, high } = losses[place]
    const { length } = removals[place]
    return length === 1
      ? { total: losses[place], batched: false }
      : { total: { value: value / length, low: Math.min(low, 0), high: Math.max(high, 0) }, batched: true }
  })
  return { ofVariables, used }
}
