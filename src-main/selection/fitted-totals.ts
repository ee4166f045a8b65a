// Total indices from one fit, for learners that give them: steadier than differences of refits, and far quicker.
import { estimatorCatalog } from '../../src-shared/catalog/estimators.ts'
import { learnerCatalog, totalSources, type TotalSource } from '../../src-shared/catalog/learners.ts'
import { namesIn } from '../../src-shared/catalog/names.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { variablesNamed, type CrossValidation } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { crossFitKey } from '../learners/cross-fit.ts'
import type { Weighing } from '../learners/learner.ts'
import { outputsOf } from '../table/dataset.ts'
import type { SelectionProblem } from './problem.ts'

export const hasFittedTotals = ({ learner }: CrossValidation): boolean =>
  learnerCatalog[learner.name].ordersFromFit === true

/** Whether they stand in for the estimator's totals, which is so unless the analyst chose another estimator. */
export const usesFittedTotals = (problem: SelectionProblem): boolean =>
  hasFittedTotals(problem) && estimatorCatalog[problem.method.estimator].refits

export interface FittedTotal {
  name: string
  parts: Partial<Record<TotalSource, number>>
  total: number
}

export interface FoldTotals {
  /** For the fold's test rows. */
  predictions: Float64Array
  weakestFirst: FittedTotal[]
}

const sources = namesIn(totalSources)

/** A source that the learner lacks is NaN. */
function pack(weighings: Weighing[], sizes: number[]): Float64Array {
  const parts = weighings.flatMap(({ predictions, totals }, place) => [
    predictions,
    ...sources.map((source) => totals[source] ?? new Float64Array(sizes[place]).fill(NaN)),
  ])
  return new Float64Array(
    new Uint8Array(Buffer.concat(parts.map((part) => new Uint8Array(part.slice().buffer)))).buffer,
  )
}

/** Fits `sets[repeat][fold]` to each fold's training rows. */
export async function totalsByFold(
  { data, learner, repeats }: CrossValidation,
  sets: string[][][],
  run: Run,
): Promise<FoldTotals[][]> {
  // The later name comes first, so that of two equals `a` outlasts `a_copy`.
  const subsetOf = (set: string[]) => inNameOrder(data, variablesNamed(data, set)).reverse()
  const requests = sets.map((ofRepeat, repeat) => ({
    data,
    ...repeats[repeat],
    subsets: ofRepeat.map(subsetOf),
  }))
  const names = requests.map(({ subsets }) =>
    subsets.map((subset) => subset.map((variable) => data.variables[variable])),
  )
  const key = fingerprint(
    'fitted totals',
    names,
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
  return requests.map(({ folds }, repeat) =>
    range(folds.length).map((fold) => {
      const variables = names[repeat][fold]
      const predictions = next(folds[fold].test.length * outputsOf(data.target))
      const bySource = sources
        .map((source) => ({ source, totals: next(variables.length) }))
        .filter(({ totals }) => !Number.isNaN(totals[0]))
      const found = variables.map(({ name }, place) => ({
        name,
        parts: Object.fromEntries(bySource.map(({ source, totals }) => [source, totals[place]])),
        total: bySource.reduce((total, { totals }) => total + totals[place], 0),
      }))
      // Rounding errors must not decide between copies.
      return { predictions, weakestFirst: found.sort((a, b) => Math.round(1e9 * (a.total - b.total))) }
    }),
  )
}
