// Total indices from one fit, for learners that give them: steadier than differences of refits, and far quicker.
import { estimatorCatalog } from '../../src-shared/catalog/estimators.ts'
import { learnerCatalog, totalSources, type TotalSource } from '../../src-shared/catalog/learners.ts'
import { namesIn } from '../../src-shared/catalog/names.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { range, sum } from '../compute/statistics.ts'
import { namesOf, variablesNamed, type CrossValidation } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { crossFitKey } from '../learners/cross-fit.ts'
import type { Weighing } from '../learners/learner.ts'
import { outputsOf, type Variable } from '../table/dataset.ts'
import type { SelectionProblem } from './problem.ts'

export const hasFittedTotals = ({ learner }: CrossValidation): boolean =>
  learnerCatalog[learner.name].ordersFromFit === true

/** Whether they stand in for the estimator's totals, which is so unless the analyst chose another estimator. */
export const usesFittedTotals = (problem: SelectionProblem): boolean =>
  hasFittedTotals(problem) && estimatorCatalog[problem.method.estimator].refits

interface FoldFit {
  /** For the fold's test rows. */
  predictions: Float64Array
  /** NaN unless the learner is a blend. */
  treeWeight: number
  /** A column that missed the fit's shortlist has no parts. */
  totals: { name: string; parts: Partial<Record<TotalSource, number>> }[]
}

const sources = namesIn(totalSources)
const variablesKey = remembered((variables: Variable[]) => fingerprint(variables))

/** A source that the learner lacks is NaN. */
function pack(weighings: Weighing[], sizes: number[]): Float64Array {
  const parts = weighings.flatMap(({ predictions, totals, treeWeight = NaN }, place) => [
    Float64Array.of(treeWeight),
    predictions,
    ...sources.map((source) => totals[source] ?? new Float64Array(sizes[place]).fill(NaN)),
  ])
  return new Float64Array(
    new Uint8Array(Buffer.concat(parts.map((part) => new Uint8Array(part.slice().buffer)))).buffer,
  )
}

/** Fits `sets[repeat][fold]` to each fold's training rows. */
export async function fitByFold(
  { data, learner, repeats }: CrossValidation,
  sets: string[][][],
  run: Run,
): Promise<FoldFit[][]> {
  // The later name comes first, so that of two equals `a` outlasts `a_copy`.
  const subsetOf = (set: string[]) => inNameOrder(data, variablesNamed(data, set)).reverse()
  const requests = sets.map((ofRepeat, repeat) => ({
    data,
    ...repeats[repeat],
    subsets: ofRepeat.map(subsetOf),
  }))
  const key = fingerprint(
    'fitted totals',
    ...requests.flatMap(({ subsets }) => subsets.map((subset) => Int32Array.from(subset))),
    variablesKey(data.variables),
    ...requests.map((request) => crossFitKey(learner, request, [])),
  )
  let packed = run.cache.get(key)
  if (!packed) {
    const weighings = (await learner.weigh?.(requests, run)) as Weighing[][]
    run.cache.set(
      key,
      (packed = pack(
        weighings.flat(),
        sets.flat().map(({ length }) => length),
      )),
    )
  }
  let at = 0
  const next = (count: number) => packed.subarray(at, (at += count))
  return requests.map(({ folds, subsets }) =>
    range(folds.length).map((fold) => {
      const variables = subsets[fold]
      const [treeWeight] = next(1)
      const predictions = next(folds[fold].test.length * outputsOf(data.target))
      const totals: FoldFit['totals'] = variables.map((variable) => ({
        name: data.variables[variable].name,
        parts: {},
      }))
      for (const source of sources)
        next(variables.length).forEach((total, place) => {
          if (!Number.isNaN(total)) totals[place].parts[source] = total
        })
      return { predictions, treeWeight, totals }
    }),
  )
}

/** Every column, in every fold. Where each total costs refits, one shuffle must do. */
export const firstFoldSets = (problem: SelectionProblem): string[][][] =>
  problem.repeats
    .slice(0, usesFittedTotals(problem) ? undefined : 1)
    .map(({ folds }) => folds.map(() => namesOf(problem.data)))

/** A kind of model that the folds do not favour may still be the only one to see some column. */
const leastSay = 0.05

const treeWeights = new WeakMap<SelectionProblem, number>()

/** The trees' say in a blend's order, from their weight with every column. The smooth fit has the rest. */
export async function sayOfTrees(problem: SelectionProblem, run: Run): Promise<number | undefined> {
  const treeWeight =
    treeWeights.get(problem) ?? (await fitByFold(problem, firstFoldSets(problem), run))[0][0].treeWeight
  treeWeights.set(problem, treeWeight)
  return Number.isNaN(treeWeight) ? undefined : Math.min(Math.max(treeWeight, leastSay), 1 - leastSay)
}

export const totalOf = ({ parts }: FoldFit['totals'][number]): number => sum(Object.values(parts))

/** A fit's totals with each part scaled by its say, and the weakest first. */
export function weakestFirst({ totals }: FoldFit, treeSay: number | undefined): FoldFit['totals'] {
  const isListed = ({ parts }: FoldFit['totals'][number]) => Object.keys(parts).length > 0
  const scaled = totals.filter(isListed).map(({ name, parts }) => {
    const { smooth = 0, trees = 0 } = parts
    return {
      name,
      parts: treeSay === undefined ? parts : { smooth: (1 - treeSay) * smooth, trees: treeSay * trees },
    }
  })
  // Rounding errors must not decide between copies.
  scaled.sort((a, b) => Math.round(1e9 * (totalOf(a) - totalOf(b))))
  return [...totals.filter((total) => !isListed(total)), ...scaled]
}
