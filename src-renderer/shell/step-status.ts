import type { ProjectState } from '../../src-shared/api/project.ts'
import { countOf, formatCount } from '../../src-shared/format.ts'
import { learnerCatalog } from '../../src-shared/catalog/learners.ts'
import { activeBranch } from '../../src-shared/choice.ts'
import { targetsOf } from '../../src-shared/setup.ts'
import type { StepName } from '../lib/navigation.svelte.ts'
import type { Results } from '../lib/results.ts'

export interface StepStatus {
  text: string
  state?: 'done' | 'stale'
}

const outOfDate: StepStatus = { text: 'Out of date', state: 'stale' }

function rankingStatus(ranking: Results['ranking']['value']): StepStatus {
  if (!ranking) return { text: 'What matters' }
  return ranking.stale
    ? outOfDate
    : { text: `${countOf(ranking.features.length, 'column')} ranked`, state: 'done' }
}

function selectionStatus(selection: Results['selection']['value']): StepStatus {
  if (!selection) return { text: 'What can go' }
  if (selection.stale) return outOfDate
  const { kept } = selection.holdout ?? activeBranch(selection)
  const share = `${formatCount(kept.length)} of ${formatCount(selection.columns.length)}`
  return selection.holdout ? { text: `${share} kept`, state: 'done' } : { text: `${share} left` }
}

function finalModelStatus(selection: Results['selection']['value']): StepStatus {
  if (!selection?.holdout) return { text: 'Score new rows' }
  return selection.stale ? outOfDate : { text: 'Ready to score', state: 'done' }
}

function explanationStatus(explanation: Results['explanation']['value']): StepStatus {
  if (!explanation) return { text: 'Single rows, optional' }
  return explanation.stale ? outOfDate : { text: 'Rows explained', state: 'done' }
}

export const stepStatuses = (
  { setup, study }: ProjectState,
  results: Results,
): Record<StepName, StepStatus> => ({
  data: study
    ? { text: `Target: ${targetsOf(setup).join(', ')}`, state: 'done' }
    : { text: setup.target === null ? 'Choose a target' : 'Needs a look' },
  model: { text: learnerCatalog[setup.learner].label, state: study ? 'done' : undefined },
  importance: rankingStatus(results.ranking.value),
  exclude: selectionStatus(results.selection.value),
  'final-model': finalModelStatus(results.selection.value),
  explain: explanationStatus(results.explanation.value),
  report: { text: 'PDF, tables and code' },
})

/** Where a project opens when this machine has not seen it before. */
export function furthestStep({ study }: ProjectState, { ranking, selection }: Results): StepName {
  if (study && selection.value) return 'exclude'
  return study && ranking.value ? 'importance' : 'data'
}
