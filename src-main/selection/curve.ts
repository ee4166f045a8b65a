// The honest curve: every fold walks a path of its own, without its test rows, in step with the real one.
import type { Optimism, Survival } from '../../src-shared/api/selection.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import { orRefusal, WinnowError } from '../../src-shared/errors.ts'
import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import { crossValidate, namesOf, type ColumnSet } from '../evaluation/cross-validation.ts'
import { placeFold } from '../learners/cross-fit.ts'
import { outputsOf, takeRows } from '../table/dataset.ts'
import { fitByFold, hasFittedTotals, sayOfTrees, totalOf, weakestFirst } from './fitted-totals.ts'
import { staying } from './own-steps.ts'
import { lastSet, type Move, type Path } from './path.ts'
import { createProblem, quietly, type SelectionProblem } from './problem.ts'
import { Race } from './race.ts'
import { ordersFromFit, suggest, type Search } from './suggest.ts'
import { dearerFirst } from './ties.ts'

type FoldSets = string[][][]

/** Within a fold, where each total costs refits. With more, the curve would take several times as long as the path. */
const mostInnerFolds = 3

const innerProblems = remembered(({ data, learner, method, repeats }: SelectionProblem) =>
  repeats[0].folds.map(({ train }) => {
    const folds = Math.min(method.folds, mostInnerFolds)
    return orRefusal(() =>
      createProblem(takeRows(data, train), learner, { ...method, folds }, repeats[0].seed),
    )
  }),
)

const innerRaces = remembered<Race, Race[]>(() => [])

/** Each fold's columns, weakest first, as the search ranks them on that fold's training rows. */
async function rankInFolds(
  search: Search,
  sets: FoldSets,
  size: number,
  run: Run,
  race?: Race,
): Promise<FoldSets> {
  const { problem } = search
  if (sets.flat().every((set) => set.length <= size)) return sets
  if (ordersFromFit(search, sets[0][0].length)) {
    const [fits, treeSay] = [await fitByFold(problem, sets, run), await sayOfTrees(problem, run)]
    return fits.map((folds) =>
      folds.map((fit) => dearerFirst(weakestFirst(fit, treeSay), search, totalOf).map(({ name }) => name)),
    )
  }
  const ranked: string[][] = []
  for (const [fold, set] of sets[0].entries()) {
    run.progress({ stage: 'Repeating the step in each fold', done: fold, total: sets[0].length })
    const inner = innerProblems(problem)[fold]
    const own = race && (innerRaces(race)[fold] ??= new Race())
    // A fold that is too small to be split again has no grounds for an order.
    const proposal =
      set.length > size &&
      !(inner instanceof WinnowError) &&
      (await suggest({ ...search, problem: inner, forecasts: false }, set, quietly(run), own).catch(
        unlessRefusal,
      ))
    ranked.push(proposal ? proposal.candidates.map(({ name }) => name) : set)
  }
  return [ranked]
}

function unlessRefusal(error: unknown): false {
  if (error instanceof WinnowError && error.code === 'bad-setup') return false
  throw error
}

/** The folds' columns after a move that leaves `kept`. What was chosen by hand, or is pinned, holds in every fold. */
export async function moveFolds(
  search: Search,
  before: FoldSets,
  move: Move,
  kept: string[],
  run: Run,
  race?: Race,
): Promise<FoldSets> {
  const { problem, pinned } = search
  const all = namesOf(problem.data)
  const going = move.suggested && search.ordering !== 'cxplain' ? [] : move.removed
  const held = [...move.returned, ...pinned.filter((name) => kept.includes(name))]
  const given = before.map((folds) =>
    folds.map((set) => {
      const own = new Set([...without(set, going), ...held])
      return own.size > 0 ? all.filter((name) => own.has(name)) : kept
    }),
  )
  const ranked = await rankInFolds(search, given, kept.length, run, race)
  return ranked.map((folds, repeat) =>
    folds.map((order, fold) => {
      const surplus = Math.max(order.length - kept.length, 0)
      return without(given[repeat][fold], without(order, held).slice(0, surplus))
    }),
  )
}

/** Out-of-fold predictions, one repeat after another. */
export async function predictFolds(
  problem: SelectionProblem,
  byFold: FoldSets,
  run: Run,
): Promise<Float64Array> {
  if (!hasFittedTotals(problem)) return (await crossValidate(problem, [{ byFold }], run))[0]
  const length = problem.data.rows * outputsOf(problem.data.target)
  const all = new Float64Array(byFold.length * length).fill(NaN)
  for (const [repeat, folds] of (await fitByFold(problem, byFold, run)).entries())
    folds.forEach(({ predictions }, fold) =>
      placeFold(all.subarray(repeat * length), problem.repeats[repeat].folds[fold], predictions),
    )
  return all
}

/** What is scored at each position. A path from a release that had no such curve has only its own sets. */
export function curveAlong(archive: Archive, path: Path): ColumnSet[] {
  const keys = [path.start, ...path.steps.map(({ curve }) => curve)]
  return setsAlong(path).map((set, position) =>
    keys[position] === null ? set : archive.setOf(keys[position]),
  )
}

/** Why some of the curve has seen the rows that score it; null if none has. */
export function optimismOf({ start, steps }: Path): Optimism | null {
  if (start === null) return 'earlier'
  if (steps.some(({ reason }) => 'ordering' in reason && reason.ordering === 'cxplain')) return 'explainer'
  if (steps.some(({ suggested, reason }) => !suggested && reason.code !== 'pinned')) return 'by-hand'
  return steps.some(({ reason }) => reason.code === 'missed') ? 'brought-back' : null
}

/** Of the folds' own sets at the end of `path`, the share that holds each column that is kept there or in any fold. */
export function survivalAt(archive: Archive, path: Path): Survival | null {
  const scored = curveAlong(archive, path)[path.steps.length]
  if (!('byFold' in scored)) return null
  const given = staying(path, path.steps.at(-1)?.pinned ?? [])
  const sets = scored.byFold.flat()
  const counts = new Map(lastSet(path).map((name) => [name, 0]))
  for (const name of sets.flat()) counts.set(name, (counts.get(name) ?? 0) + 1)
  return [...counts]
    .map(([name, count]) => ({
      name,
      share: count / sets.length,
      ...(given.includes(name) && { isGiven: true as const }),
    }))
    .sort((a, b) => b.share - a.share)
}
