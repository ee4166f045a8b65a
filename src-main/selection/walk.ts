import type { Decision } from '../../src-shared/api/selection.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import type { Stop } from '../../src-shared/selection-facts.ts'
import type { Run } from '../compute/run.ts'
import { without } from '../compute/without.ts'
import { Archive } from '../evaluation/archive.ts'
import { namesOf, type ColumnSet } from '../evaluation/cross-validation.ts'
import { curveAlong, moveFolds, predictFolds } from './curve.ts'
import { firstFoldSets } from './fitted-totals.ts'
import { findMissed } from './missed.ts'
import { currentSteps, ownChoices, reachesEnd, termsAfter } from './own-steps.ts'
import { firstSteps, isAtEnd, lastSet, returning, type Move, type Path } from './path.ts'
import { quietly, type SelectionProblem } from './problem.ts'
import { Race } from './race.ts'
import { recommend } from './stop.ts'
import { accept, checkSearch, chooseRemoval, suggest, type Search } from './suggest.ts'
import { workIn, workOfSteps, type StepWork } from './work.ts'

const mostReturns = 3

/** Scores what every path is held against: no columns, and all. */
export async function beginPath(problem: SelectionProblem, archive: Archive, run: Run): Promise<Path> {
  const columns = namesOf(problem.data)
  await archive.evaluate(problem, [[]], run)
  const byFold = firstFoldSets(problem)
  run.progress({ stage: 'Weighing the columns in each fold', done: 0, total: 1 })
  // The weighing comes first, since its fits also serve the score.
  const start = archive.add({ byFold }, await predictFolds(problem, byFold, run))
  await archive.evaluate(problem, [columns], run, 'Scoring all the columns')
  return { columns, start, steps: [] }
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
  run.progress({ stage: 'Repeating the step in each fold', done: 0, total: 1 })
  const byFold = await moveFolds(termsAfter(path, search), before.byFold, move, kept, run, race)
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
  const isUnchecked = move.suggested && isAtEnd(kept, termsAfter(path, search).pinned)
  return { ...path, steps: [...path.steps, { ...move, pinned: search.pinned, curve, isUnchecked }] }
}

/** The step that a pinned column needs if it has gone; null if none has. */
export function pinnedReturn(path: Path, pinned: string[]): Move | null {
  const missing = without(pinned, lastSet(path))
  return missing.length > 0 ? returning(missing, { code: 'pinned' }, false) : null
}

/** A step of the analyst's own, taken after `path` instead. Null if it served a pin that needs it no longer. */
async function takeAgain(search: Search, path: Path, step: Move, run: Run): Promise<Move | null> {
  const { removed, returned, reason, note } = step
  const kept = lastSet(path)
  if (removed.length > 0) return { ...(await chooseRemoval(search, kept, removed, null, run)), reason, note }
  const gone = without(returned, kept)
  if (gone.length > 0) return { ...step, returned: gone }
  return reason.code === 'pinned' ? null : { ...step, reason: { code: 'held', column: returned[0] } }
}

/** Where a run goes on from: the steps that it would take again, and then the analyst's later ones. */
export async function resumePath(search: Search, archive: Archive, given: Path, run: Run): Promise<Path> {
  let path = firstSteps(given, currentSteps(given, search))
  const take = async (move: Move | null) => move && (path = await takeStep(search, archive, path, move, run))
  for (const step of given.steps.slice(path.steps.length))
    if (!step.suggested) await take(await takeAgain(search, path, step, run))
  await take(pinnedReturn(path, search.pinned))
  return path
}

/** The dropped column or pair that the recommended set misses, if any, with the steps that lead to that set. */
async function findReturn(search: Search, archive: Archive, decision: Decision, path: Path, run: Run) {
  const sets = setsAlong(path)
  const { position, bestPosition } = recommend(archive, path, search, decision)
  const barred = ownChoices(path, search.pinned).removed
  const among = { kept: sets[position], best: sets[bestPosition], barred }
  await archive.evaluate(search.problem, [among.kept, among.best], run, 'Checking the dropped columns')
  const missed = await findMissed(search.problem, archive, among, run)
  return missed && { before: firstSteps(path, position), move: returning(missed.columns, missed, true) }
}

const asChecked = (path: Path): Path => ({
  ...path,
  steps: path.steps.map((step) => ({ ...step, isUnchecked: false })),
})

/** A path that is walked to its end step by step is finished only where a run would have ended there too. */
export async function checkEnd(search: Search, archive: Archive, decision: Decision, path: Path, run: Run) {
  const isDue = path.steps.at(-1)?.isUnchecked && reachesEnd(path, search)
  return isDue && !(await findReturn(search, archive, decision, path, run)) ? asChecked(path) : path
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
  const onward = termsAfter(from, search)

  for (let returns = 0; ; returns++) {
    const race = search.race ? new Race() : undefined
    let ahead: StepWork[] = []
    let done = 0
    for (let kept = lastSet(path); !isAtEnd(kept, onward.pinned); kept = lastSet(path)) {
      if (ahead[0]?.columns !== kept.length) ahead = workOfSteps(onward, kept.length)
      const total = done + workIn(ahead)
      const { work } = ahead.shift() as StepWork
      run.progress({ stage: 'Walking the path', done, total, size: work })
      await advance(path, accept(await suggest(onward, kept, quietly(run), race)), race)
      done += work
    }
    const found = returns < mostReturns && (await findReturn(search, archive, decision, path, run))
    if (!found) return asChecked(path)
    await advance(found.before, found.move)
  }
}

/** A whole selection that is stored nowhere. */
export async function selectColumns(search: Search, decision: Decision, run: Run): Promise<Stop> {
  checkSearch(search)
  const archive = new Archive(search.problem.data, decision.cutoff)
  const path = await walkToEnd(search, archive, decision, await beginPath(search.problem, archive, run), run)
  return recommend(archive, path, search, decision)
}
