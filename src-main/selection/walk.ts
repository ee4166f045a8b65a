import type { Decision } from '../../src-shared/api/selection.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import type { Stop } from '../../src-shared/selection-facts.ts'
import type { Run } from '../compute/run.ts'
import { Archive } from '../evaluation/archive.ts'
import { namesOf, type ColumnSet } from '../evaluation/cross-validation.ts'
import { curveAlong, moveFolds, predictFolds } from './curve.ts'
import { firstFoldSets } from './fitted-totals.ts'
import { findMissed } from './missed.ts'
import { isAtEnd, lastSet, removedByHand, returning, type Move, type Path } from './path.ts'
import { quietly, type SelectionProblem } from './problem.ts'
import { Race } from './race.ts'
import { recommend } from './stop.ts'
import { accept, checkSearch, suggest, type Search } from './suggest.ts'

const mostReturns = 3

/** Scores what every path is held against: no columns, and all. */
export async function beginPath(problem: SelectionProblem, archive: Archive, run: Run): Promise<Path> {
  const columns = namesOf(problem.data)
  await archive.evaluate(problem, [[], columns], run, 'Scoring all the columns')
  const byFold = firstFoldSets(problem)
  return { columns, start: archive.add({ byFold }, await predictFolds(problem, byFold, run)), steps: [] }
}

/** The folds' own sets after a move, and their predictions. It leaves nothing but fits in the cache. */
export async function followInFolds(
  search: Search,
  archive: Archive,
  path: Path,
  move: Move,
  run: Run,
  race?: Race,
) {
  const before = curveAlong(archive, path)[path.steps.length] as Extract<ColumnSet, { byFold: unknown }>
  const kept = setsAlong({ columns: path.columns, steps: [...path.steps, move] })[path.steps.length + 1]
  const byFold = await moveFolds(search, before.byFold, move, kept, run, race)
  return { kept, byFold, predictions: await predictFolds(search.problem, byFold, run) }
}

/** The path with one more step, whose scores are then in the archive. */
export async function takeStep(
  search: Search,
  archive: Archive,
  path: Path,
  move: Move,
  run: Run,
  race?: Race,
): Promise<Path> {
  const { kept, byFold, predictions } = await followInFolds(search, archive, path, move, run, race)
  if (search.forecasts) await archive.evaluate(search.problem, [kept], run, 'Measuring the loss')
  const curve = archive.add({ byFold }, predictions)
  return { ...path, steps: [...path.steps, { ...move, pinned: search.pinned, curve }] }
}

/**
 * Takes suggested steps to the end. If the recommended set then misses a dropped column or pair, the path goes back to
 * that set, takes them in, and is walked again. `onStep` sees the path after every step.
 */
export async function walkToEnd(
  search: Search,
  archive: Archive,
  decision: Decision,
  from: Path,
  run: Run,
  onStep: (path: Path) => void = () => {},
): Promise<Path> {
  let path = from
  const advance = async (before: Path, move: Move, race?: Race) =>
    onStep((path = await takeStep(search, archive, before, move, quietly(run), race)))

  for (let returns = 0; ; returns++) {
    const race = search.race ? new Race() : undefined
    const first = lastSet(path).length
    for (let kept = lastSet(path); !isAtEnd(kept, search.pinned); kept = lastSet(path)) {
      const stage = 'Walking the path'
      const report = (share: number) =>
        run.progress({ stage, done: first - kept.length + share, total: first - 1 })
      let furthest = 0
      report(0)
      const withinStep: Run = {
        ...run,
        progress: ({ done, total }) => report((furthest = Math.max(furthest, (0.9 * done) / total))),
      }
      await advance(path, accept(await suggest(search, kept, withinStep, race)), race)
    }
    if (returns === mostReturns) return path

    const sets = setsAlong(path)
    const { position, bestPosition } = recommend(archive, path, search.pinned, decision)
    // The analyst's own steps are never undone for them.
    if (path.steps.slice(position).some(({ suggested, note }) => !suggested || note !== null)) return path
    const among = { kept: sets[position], best: sets[bestPosition], barred: removedByHand(path) }
    await archive.evaluate(search.problem, [among.kept, among.best], quietly(run))
    const missed = await findMissed(search.problem, archive, among, run)
    if (!missed) return path
    await advance({ ...path, steps: path.steps.slice(0, position) }, returning(missed.columns, missed, true))
  }
}

/** A whole selection that is stored nowhere. */
export async function selectColumns(search: Search, decision: Decision, run: Run): Promise<Stop> {
  checkSearch(search)
  const archive = new Archive(search.problem.data, decision.cutoff)
  const path = await walkToEnd(search, archive, decision, await beginPath(search.problem, archive, run), run)
  return recommend(archive, path, search.pinned, decision)
}
