import { fingerprint } from '../compute/fingerprint.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { crossFitKey } from '../learners/cross-fit.ts'
import type { Subset } from '../learners/learner.ts'
import { permutationLosses } from '../learners/permutation-loss.ts'
import { longestShortlist } from '../learners/sample.ts'
import { takeRows } from '../table/dataset.ts'
import { makeFolds, type Fold } from '../table/splits.ts'
import { quietly, type SelectionProblem } from './problem.ts'

/** With more columns than this, refits are too slow to make for each column at every step. */
export const mostColumnsNarrow = 32
const columnsAfterScreening = 20
/** In standard errors. Shuffling a column that scores above this has clearly hurt the model. */
const clearUse = 2
/** Of the columns that are left: how many a round takes at most, and how many even if all are clearly used. */
const largestShare = 0.5
const smallestShare = 0.1

export const needsScreening = (all: number, left: number): boolean =>
  all > mostColumnsNarrow && left > columnsAfterScreening

export interface Reliance {
  /** The rise in held-out loss when the column is shuffled, summed over the rows. */
  loss: number
  isClear: boolean
}

/** For each variable, the weighted sum of the rows' losses, and the sum of their squares. */
async function foldSums(
  { data, learner }: SelectionProblem,
  variables: Subset,
  fold: Fold,
  seed: number,
  run: Run,
) {
  const heldOut = takeRows(data, fold.test)
  const model = await learner.fit(takeRows(data, fold.train), variables, seed, run)
  try {
    const losses = await permutationLosses(model, heldOut, variables, seed, run)
    const sums = new Float64Array(2 * variables.length)
    losses.forEach((byRow, place) =>
      byRow.forEach((loss, row) => {
        const weighted = loss * (heldOut.weights?.[row] ?? 1)
        sums[2 * place] += weighted
        sums[2 * place + 1] += weighted ** 2
      }),
    )
    return sums
  } finally {
    await model.close()
  }
}

/** How much one model for each fold relies on each variable. That is one fit a fold, where total indices take one a column. */
export async function relianceOn(
  problem: SelectionProblem,
  variables: Subset,
  run: Run,
): Promise<Reliance[]> {
  const { data, learner, method } = problem
  const seed = deriveSeed(problem.seed, 'screening', variables.length)
  const folds = makeFolds(data, method.folds, seed)
  const names = variables.map((variable) => data.variables[variable].name)
  const key = fingerprint('screening', crossFitKey(learner, { data, folds, seed }, variables), names)
  const totals = new Float64Array(2 * variables.length)
  // Each fold in hand is a copy of the table.
  for (let first = 0; first < folds.length; first += run.pool.size) {
    run.progress({ stage: `Screening ${variables.length} columns`, done: first, total: folds.length })
    const batch = range(folds.length).slice(first, first + run.pool.size)
    const sums = await Promise.all(
      batch.map(async (fold) => {
        const cached = run.cache.get(`${key} ${fold}`)
        const found = cached ?? (await foldSums(problem, variables, folds[fold], seed, quietly(run)))
        if (!cached) run.cache.set(`${key} ${fold}`, found)
        return found
      }),
    )
    for (const ofFold of sums) ofFold.forEach((value, place) => (totals[place] += value))
  }
  return variables.map((_, place) => ({
    loss: totals[2 * place],
    isClear: totals[2 * place] > clearUse * Math.sqrt(totals[2 * place + 1]),
  }))
}

/** How many of `left` columns go in one round, when `idle` of them show no clear use. */
export function roundSize(left: number, idle: number): number {
  const wanted = Math.max(Math.min(idle, Math.floor(largestShare * left)), Math.ceil(smallestShare * left))
  return Math.min(wanted, left - columnsAfterScreening)
}

/** Above this many columns, a round halves them, or leaves the fit's shortlist if that is shorter. */
const mostColumnsThinned = 160
const thinnedShare = 0.2

/** The same where one fit ranks the columns. That is cheap, so the rounds are smaller. */
export const ladderStep = (left: number): number =>
  Math.min(
    left > mostColumnsThinned
      ? Math.max(Math.floor(largestShare * left), left - longestShortlist)
      : Math.ceil(thinnedShare * left),
    left - columnsAfterScreening,
  )
