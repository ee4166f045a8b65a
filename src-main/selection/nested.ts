import type { Decision, Nested } from '../../src-shared/api/selection.ts'
import type { Departures } from '../../src-shared/selection-facts.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import { mapRivals, type Rivals } from '../evaluation/comparison.ts'
import { crossValidate, namesOf, type ColumnSet } from '../evaluation/cross-validation.ts'
import { takeRows } from '../table/dataset.ts'
import { outerFolds } from '../table/splits.ts'
import { automatic } from './departures.ts'
import type { SelectionProblem } from './problem.ts'
import { asPartOf, searchOn, withoutVariables } from './resampling.ts'
import { suggest, type Search } from './suggest.ts'
import { selectColumns } from './walk.ts'

/** Takes suggested steps until `size` columns are left. */
async function shrinkTo(size: number, search: Search, run: Run): Promise<string[]> {
  let kept = namesOf(search.problem.data)
  while (kept.length > size) {
    const { columns } = await suggest(search, kept, run)
    kept = without(kept, columns.slice(0, kept.length - size))
  }
  return kept
}

/** All the columns are asked for fold by fold too, since a learner may tune itself across the folds of one request. */
const rivalsOf = (all: string[], folds: Nested['folds']): Rivals<ColumnSet> => ({
  baseline: [],
  all: { byFold: [folds.map(() => all)] },
  kept: { byFold: [folds.map(({ kept }) => kept)] },
})

/** Each row is predicted by columns that were chosen, and a model that was fitted, without it. NaN if it is never tested. */
export const nestedPredictions = (archive: Archive, all: string[], folds: Nested['folds']): Rivals =>
  mapRivals(rivalsOf(all, folds), (set) => archive.predictions(set)[0])

function outerSplit({ data, seed: first }: SelectionProblem, count: number) {
  const seed = deriveSeed(first, 'outer folds')
  return { folds: outerFolds(data, count, seed), seed }
}

/** The columns that each outer fold kept, fitted by another learner than chose them. */
export async function predictFoldChoices(
  problem: SelectionProblem,
  count: number,
  folds: Nested['folds'],
  run: Run,
): Promise<Float64Array> {
  const validation = { ...problem, repeats: [outerSplit(problem, count)] }
  return (await crossValidate(validation, [rivalsOf([], folds).kept], run))[0]
}

/** Repeats the selection in each outer fold, and scores it in `archive`, which is for those folds alone. */
export async function validateNested(
  search: Search,
  decision: Decision,
  count: number,
  archive: Archive,
  run: Run,
  { removed, held, size }: Departures = automatic,
): Promise<Nested['folds']> {
  const { data, learner } = search.problem
  const { folds: outer, seed } = outerSplit(search.problem, count)
  const candidates = withoutVariables(data, removed)
  const pinned = [...search.pinned, ...held]
  const folds: Nested['folds'] = []
  for (const [place, { train, test }] of outer.entries()) {
    const part = asPartOf(run, 'Outer folds', place, outer.length)
    const inner = await searchOn(
      takeRows(candidates, train),
      deriveSeed(seed, place),
      { ...search, pinned },
      part,
    )
    const kept =
      size === null ? (await selectColumns(inner, decision, part)).kept : await shrinkTo(size, inner, part)
    folds.push({ kept, rows: test.length })
  }
  const sets = Object.values(rivalsOf(namesOf(data), folds))
  await archive.evaluate({ data, learner, repeats: [{ folds: outer, seed }] }, sets, run)
  return folds
}
