import type { Recheck } from '../../src-shared/api/recheck.ts'
import type { Decision, TestKind } from '../../src-shared/api/selection.ts'
import { metricsFor } from '../../src-shared/catalog/metrics.ts'
import { judgeLoss } from '../../src-shared/margin.ts'
import type { LaterLosses } from '../../src-shared/selection-facts.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import type { Archive } from '../evaluation/archive.ts'
import { compareModels, scoreWithInterval, unpairedLoss } from '../evaluation/comparison.ts'
import type { Truth } from '../evaluation/comparison.ts'
import { namesOf, variablesNamed } from '../evaluation/cross-validation.ts'
import { compareOptions } from './conclusion.ts'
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

/** The kept columns on later rows, beside their first test. The decision's metric is first. */
export function compareLater(
  later: { truth: Truth; baseline: Float64Array; all: Float64Array | null; kept: Float64Array },
  first: { test: TestKind; truth: Truth; kept: Float64Array },
  decision: Decision,
): Recheck['scores'] {
  const compared = later.all ? compareModels(later.truth, { ...later, all: later.all }, decision) : []
  return metricsFor(later.truth.target)
    .toSorted((a, b) => Number(b === decision.metric) - Number(a === decision.metric))
    .flatMap((metric) => {
      const kept = scoreWithInterval(metric, later.truth, later.kept, decision)
      const sealed = scoreWithInterval(metric, first.truth, first.kept, compareOptions(first.test, decision))
      const { all = null, loss = null } = compared.find((comparison) => comparison.metric === metric) ?? {}
      return kept ? { metric, sealed, kept, all, loss } : []
    })
}

/** `baseline` is what guessing scores on the later rows. */
export function laterLosses(
  { metric, sealed, kept, all, loss }: Recheck['scores'][number],
  baseline: number,
  decision: Decision,
): LaterLosses {
  const scale = { metric, baseline, scores: [kept, all ?? kept] }
  return {
    againstFirst: sealed && judgeLoss(unpairedLoss(metric, sealed, kept), scale, decision),
    againstAll: loss && judgeLoss(loss, scale, decision),
  }
}
