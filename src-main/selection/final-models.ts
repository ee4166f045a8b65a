import type { Recheck } from '../../src-shared/api/recheck.ts'
import type { Decision } from '../../src-shared/api/selection.ts'
import { metricsFor } from '../../src-shared/catalog/metrics.ts'
import type { LaterStanding } from '../../src-shared/selection-facts.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import type { Archive } from '../evaluation/archive.ts'
import { compareModels, scoreWithInterval, standingOf, unpairedLoss } from '../evaluation/comparison.ts'
import type { Truth } from '../evaluation/comparison.ts'
import { namesOf, variablesNamed } from '../evaluation/cross-validation.ts'
import { findMissed } from './missed.ts'
import type { SelectionProblem } from './problem.ts'

/** The learner on all the working rows. The caller closes it. */
export const fitFinal = ({ data, learner, seed }: SelectionProblem, columns: string[], run: Run) =>
  learner.fit(data, variablesNamed(data, columns), deriveSeed(seed, 'final model'), run)

/** Scores a final choice in the working rows, and looks for columns that it misses. */
export async function reviewChoice(problem: SelectionProblem, archive: Archive, kept: string[], run: Run) {
  await archive.evaluate(problem, [kept], run, 'Scoring the kept columns')
  const all = namesOf(problem.data)
  const best = archive.skill(all) > archive.skill(kept) ? all : kept
  return findMissed(problem, archive, { kept, best, barred: [] }, run)
}

/** The kept columns on later rows, beside the sealed test. The decision's metric is first. */
export function compareLater(
  later: { truth: Truth; baseline: Float64Array; all: Float64Array | null; kept: Float64Array },
  sealed: { truth: Truth; kept: Float64Array },
  decision: Decision,
): Recheck['scores'] {
  const compared = later.all ? compareModels(later.truth, { ...later, all: later.all }, decision) : []
  return metricsFor(later.truth.target)
    .toSorted((a, b) => Number(b === decision.metric) - Number(a === decision.metric))
    .flatMap((metric) => {
      const [kept, onSealed] = [later, sealed].map((rows) =>
        scoreWithInterval(metric, rows.truth, rows.kept, decision),
      )
      const { all = null, loss = null } = compared.find((comparison) => comparison.metric === metric) ?? {}
      return kept ? { metric, sealed: onSealed, kept, all, loss } : []
    })
}

/** How the kept columns stand on the later rows: against their own sealed test, and against all columns. */
export const laterStanding = ({ metric, sealed, kept, loss }: Recheck['scores'][number]): LaterStanding => ({
  againstSealed: sealed && standingOf(unpairedLoss(metric, sealed, kept), null),
  againstAll: loss && standingOf(loss, null),
})
