import type { Recommendation } from '../../src-shared/api/selection.ts'
import type { Run } from '../compute/run.ts'
import { Judge } from './judge.ts'
import { findMissed } from './missed.ts'
import { isAtEnd, keptAfter, lastSet, removedByHand, setsAlong, shelfInMemory } from './path.ts'
import type { Move, Path, PathStep, Shelf } from './path.ts'
import { Race } from './race.ts'
import { measureSets, namesOf, variablesNamed, quietly, type Selector } from './selector.ts'
import { recommend, type Decision } from './stop.ts'
import { accept, checkGuide, suggest, type Guide } from './suggest.ts'

const mostReturns = 3

/** A path with no step yet, and the measurement of no columns that its scores are relative to. */
export async function beginPath(
  selector: Selector,
  shelf: Shelf,
  run: Run,
): Promise<{ path: Path; baseline: string }> {
  const columns = namesOf(selector.data)
  const subsets = [[], variablesNamed(selector.data, columns)]
  const [none, all] = await measureSets(selector, subsets, run, 'Scoring all the columns')
  return { path: { columns, start: shelf.put(all), steps: [] }, baseline: shelf.put(none) }
}

/** The path with one more step, whose loss is measured. */
export async function takeStep(guide: Guide, shelf: Shelf, path: Path, move: Move, run: Run): Promise<Path> {
  const kept = variablesNamed(guide.selector.data, keptAfter(path.columns, lastSet(path).kept, move))
  const [measurement] = await measureSets(guide.selector, [kept], run, 'Measuring the loss')
  const step: PathStep = { ...move, measurement: shelf.put(measurement), pinned: guide.pinned }
  return { ...path, steps: [...path.steps, step] }
}

/**
 * Takes suggested steps to the end. If the recommended set then misses a dropped column or pair, the path goes back to
 * that set, takes them in, and is walked again. `onStep` sees the path after every step.
 */
export async function walkToEnd(
  guide: Guide,
  judge: Judge,
  decision: Decision,
  from: Path,
  run: Run,
  onStep: (path: Path) => void = () => {},
): Promise<Path> {
  let path = from
  const advance = async (before: Path, move: Move) =>
    onStep((path = await takeStep(guide, judge.shelf, before, move, quietly(run))))

  for (let returns = 0; ; returns++) {
    const race = guide.race ? new Race() : undefined
    const first = lastSet(path).kept.length
    for (let { kept } = lastSet(path); !isAtEnd(kept, guide.pinned); { kept } = lastSet(path)) {
      const stage = 'Walking the path'
      const report = (share: number) =>
        run.progress({ stage, done: first - kept.length + share, total: first - 1 })
      let furthest = 0
      report(0)
      const withinStep: Run = {
        ...run,
        progress: ({ done, total }) => report((furthest = Math.max(furthest, (0.9 * done) / total))),
      }
      await advance(path, accept(await suggest(guide, kept, withinStep, race)))
    }
    if (returns === mostReturns) return path

    const sets = setsAlong(path)
    const { position, bestPosition } = recommend(judge, path, guide.pinned, decision)
    // The analyst's own steps are never undone for them.
    if (path.steps.slice(position).some(({ suggested, note }) => !suggested || note !== null)) return path
    const barred = removedByHand(path)
    const missed = await findMissed(
      guide.selector,
      judge,
      { set: sets[position], best: sets[bestPosition], barred },
      run,
    )
    if (!missed) return path
    await advance({ ...path, steps: path.steps.slice(0, position) }, missed)
  }
}

export interface Outcome {
  path: Path
  judge: Judge
  recommendation: Recommendation
}

/** A whole selection that is stored nowhere. */
export async function selectColumns(guide: Guide, decision: Decision, run: Run): Promise<Outcome> {
  checkGuide(guide)
  const shelf = shelfInMemory()
  const begun = await beginPath(guide.selector, shelf, run)
  const judge = new Judge(guide.selector.data, shelf, begun.baseline, decision.cutoff)
  const path = await walkToEnd(guide, judge, decision, begun.path, run)
  return { path, judge, recommendation: recommend(judge, path, guide.pinned, decision) }
}
