import type { Explanation } from '../../src-shared/api/cxplain.ts'
import type { Description } from '../../src-shared/api/description.ts'
import type { FinalModelSummary } from '../../src-shared/api/final-model.ts'
import type { Interactions, Ranking } from '../../src-shared/api/importance.ts'
import type { LearnerScores } from '../../src-shared/api/learner-scores.ts'
import type { ModelUse, RowShapley, WrappedModel } from '../../src-shared/api/model.ts'
import type { MonotoneCost } from '../../src-shared/api/monotone.ts'
import type { LogEntry, Source, StudySummary } from '../../src-shared/api/project.ts'
import type { Reasons } from '../../src-shared/api/reasons.ts'
import type { Recheck } from '../../src-shared/api/recheck.ts'
import type { Selection } from '../../src-shared/api/selection.ts'
import { keptColumns, reportedBranch, sameColumns, setsAlong } from '../../src-shared/choice.ts'
import type { Setup } from '../../src-shared/setup.ts'

/** Everything that a report tells. A result is null where it was not computed or is out of date. */
export interface ReportContents {
  name: string
  version: string
  writtenAt: string
  source: Source
  setup: Setup
  settings: [label: string, value: string][]
  study: StudySummary
  log: LogEntry[]
  /** The names of the results that are left out because a later change outdated them. */
  outdated: string[]
  /** The names of those that an earlier version of a method made. */
  earlier: string[]
  /** Of the sealed test, also for choices that are out of date. */
  timesOpened: number
  learnerScores: LearnerScores | null
  monotoneCost: MonotoneCost | null
  wrapped: WrappedModel | null
  modelUse: ModelUse | null
  ranking: Ranking | null
  interactions: Interactions | null
  selection: Selection | null
  /** Of the final model. It takes refits, so only the PDF asks for it. */
  description?: Description
  finalModel: FinalModelSummary | null
  reasons: Reasons | null
  explanation: Explanation | null
  rowShapley: RowShapley | null
  rechecks: Recheck[]
}

/** How many of the reported branch's steps lead to the kept columns, or null if they never do. */
export function stepsToChoice(selection: Selection): number | null {
  const { steps, position } = reportedBranch(selection)
  const sets = setsAlong({ columns: selection.columns, steps })
  const isChoice = (set: string[]) => sameColumns(set, keptColumns(selection))
  const found = isChoice(sets[position]) ? position : sets.findLastIndex(isChoice)
  return found < 0 ? null : found
}
