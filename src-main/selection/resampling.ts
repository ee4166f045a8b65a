import type { Decision, OwnChoices, Stability } from '../../src-shared/api/selection.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import { namesOf } from '../evaluation/cross-validation.ts'
import { takeRows, type Dataset } from '../table/dataset.ts'
import { splitHoldout } from '../table/splits.ts'
import { createProblem, quietly } from './problem.ts'
import type { Search } from './suggest.ts'
import { selectColumns } from './walk.ts'

/** A bootstrap sample holds about this share of the rows. Its repeats would leak across folds, so none is drawn twice. */
const resampleShare = 0.632
const pathShare = 0.9

/** The same search on other rows. */
export async function searchOn(data: Dataset, seed: number, search: Search, run: Run): Promise<Search> {
  const problem = createProblem(data, search.problem.learner, search.problem.method, seed)
  return {
    ...search,
    problem,
    ranking: (await search.rankOn?.(data, quietly(run))) ?? null,
    forecasts: false,
  }
}

export const withoutVariables = (data: Dataset, names: string[]): Dataset => ({
  ...data,
  variables: data.variables.filter(({ name }) => !names.includes(name)),
})

/** For one of several selections. Its path is nearly all of its work, and one that is walked again holds the bar. */
export function asPartOf(run: Run, stage: string, part: number, parts: number): Run {
  let furthest = 0
  run.progress({ stage, done: part, total: parts, size: 1 - pathShare })
  return {
    ...run,
    progress({ done, total, size }) {
      if (size === undefined) return
      furthest = Math.max(furthest, 1 - pathShare + (pathShare * done) / total)
      run.progress({ stage, done: part + furthest, total: parts, size: (pathShare * size) / total })
    },
  }
}

/** Nogueira, Sechidis and Brown's index. Null where every set holds every column, so that chance would agree too. */
export function agreementOf(shares: number[], resamples: number): number | null {
  const density = mean(shares)
  if (density === 0 || density === 1) return null
  const spread = (mean(shares.map((share) => share * (1 - share))) * resamples) / (resamples - 1)
  return 1 - spread / (density * (1 - density))
}

/** How often each column is kept. Where nothing predicts the target, a resample keeps only what it must. */
export async function measureStability(
  search: Search,
  decision: Decision,
  resamples: number,
  { removed, held }: OwnChoices,
  run: Run,
): Promise<Stability> {
  const data = withoutVariables(search.problem.data, removed)
  const pinned = [...search.pinned, ...held]
  const sets: string[][] = []
  for (const resample of range(resamples)) {
    const seed = deriveSeed(search.problem.seed, 'resample', resample)
    const { train } = splitHoldout({ ...data, times: null }, 1 - resampleShare, seed)
    const part = asPartOf(run, 'Resamples', resample, resamples)
    const { kept, verdict } = await selectColumns(
      await searchOn(takeRows(data, train), seed, { ...search, pinned }, part),
      decision,
      part,
    )
    sets.push(verdict === 'nothing-predicts' ? pinned : kept)
  }
  const columns = namesOf(data).map((name) => ({
    name,
    share: sets.filter((set) => set.includes(name)).length / resamples,
  }))
  const agreement = agreementOf(
    columns.map(({ share }) => share),
    resamples,
  )
  return { resamples, columns: columns.sort((a, b) => b.share - a.share), agreement }
}
