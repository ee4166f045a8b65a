import type { Run } from '../compute/run.ts'
import type { Archive } from '../evaluation/archive.ts'
import { namesOf } from '../evaluation/cross-validation.ts'
import { findMissed } from './missed.ts'
import type { SelectionProblem } from './problem.ts'

/** Scores a final choice in the working rows, and looks for columns that it misses. */
export async function reviewChoice(problem: SelectionProblem, archive: Archive, kept: string[], run: Run) {
  await archive.evaluate(problem, [kept], run, 'Scoring the kept columns')
  const all = namesOf(problem.data)
  const best = archive.skill(all) > archive.skill(kept) ? all : kept
  return findMissed(problem, archive, { kept, best, barred: [] }, run)
}
