import { isDeepStrictEqual } from 'node:util'
import {
  decisionSchema,
  type Branch,
  type Budgets,
  type Comparison,
  type Decision,
  type Forecast,
  type Holdout,
  type Nested,
  type PathPoint,
  type Recommendation,
  type Selection,
  type Step,
} from '../../../src-shared/api/selection.ts'
import { rankingMetric } from '../../../src-shared/catalog/metrics.ts'
import { activeBranch, sameColumns, setsAlong } from '../../../src-shared/choice.ts'
import { describeReason } from '../../../src-shared/present/selection-path.ts'
import { describeStop } from '../../../src-shared/present/selection-stop.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { mean } from '../../compute/statistics.ts'
import { without } from '../../compute/without.ts'
import { Archive } from '../../evaluation/archive.ts'
import { compareModels } from '../../evaluation/comparison.ts'
import type { ColumnSet } from '../../evaluation/cross-validation.ts'
import { withMargin } from '../../evaluation/intervals.ts'
import { majorityBaseline, standardisedAccuracy } from '../../evaluation/scores.ts'
import { costsOf, frontier, totalCost } from '../../selection/costs.ts'
import { curveAlong, optimismOf, survivalAt } from '../../selection/curve.ts'
import { nestedPredictions } from '../../selection/nested.ts'
import { ownChoices, termsAfter } from '../../selection/own-steps.ts'
import { isAtEnd, type Terms } from '../../selection/path.ts'
import { pinnedBy } from '../../selection/problem.ts'
import { merit, noiseLevel, recommend } from '../../selection/stop.ts'
import { leavesDearerCopy } from '../../selection/ties.ts'
import { arraysIn } from '../../store/arrays.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { OpenProject } from '../context.ts'
import { archiveOf, budgetSettings, lastForProject, metricRefusal, resamplingSettings } from './decision.ts'
import { jumpsOf } from './history.ts'
import { holdoutView } from './holdout-view.ts'
import { timesOpened } from './openings.ts'
import { columnsOf, intendedPath, pathOf, selectionStatus, termsOf } from './record.ts'
import type { BranchRecord, SelectionRecord } from './record.ts'

/** What turns the archive into figures. */
interface ViewSettings {
  archive: Archive
  decision: Decision
  setup: Setup
  /** Null when no column has one. */
  costs: Map<string, number> | null
}

function accuracies({ truth }: Archive, accuracy: () => number) {
  const { classes } = truth.target
  if (!classes) return { accuracy: null, standardisedAccuracy: null }
  return { accuracy: accuracy(), standardisedAccuracy: standardisedAccuracy(accuracy(), classes.length) }
}

function pointOf(
  { archive, decision, costs }: ViewSettings,
  kept: string[],
  best: ColumnSet,
  scored: ColumnSet = kept,
): PathPoint {
  const behindBest = archive.loss(decision.metric, best, scored, noiseLevel(decision.level))
  return {
    columns: kept.length,
    cost: costs && totalCost(costs, kept),
    score: withMargin(archive.score(decision.metric, scored), behindBest.high - behindBest.value),
    behindBest,
    r2: archive.score('r2', scored),
    optimistic: archive.score(decision.metric, kept),
    ...accuracies(archive, () => archive.score('accuracy', scored)),
  }
}

function forecastError(steps: Step[]): Forecast {
  const errorOf = (method: keyof Forecast) => {
    const errors = steps.flatMap(({ predicted: { [method]: forecast }, measured }) =>
      forecast === undefined ? [] : Math.abs(forecast - measured.value),
    )
    return errors.length > 0 ? { [method]: mean(errors) } : {}
  }
  return { ...errorOf('sobol'), ...errorOf('shapley') }
}

/** The saved suggestion, unless the terms or the level have changed since. */
export function standingSuggestion({ suggestion }: BranchRecord, terms: Terms, level: number) {
  if (suggestion?.level !== level || !sameColumns(suggestion.pinned, terms.pinned)) return null
  const { columns, candidates } = suggestion
  const left = without(
    candidates.map(({ name }) => name),
    columns,
  )
  return leavesDearerCopy(terms, columns, left) ? null : suggestion
}

export function recommendationOf(
  { archive, decision }: Pick<ViewSettings, 'archive' | 'decision'>,
  record: SelectionRecord,
  branch: BranchRecord,
  terms: Terms,
): Recommendation {
  const stop = recommend(archive, intendedPath(record, branch), terms, decision, record.stretches)
  return { ...stop, text: describeStop(stop, decision, archive.truth.target.task) }
}

function branchView(
  view: ViewSettings,
  record: SelectionRecord,
  branch: BranchRecord,
  saved?: Recommendation,
): Branch {
  const { archive, decision, setup } = view
  const terms = termsOf(record, branch, setup)
  const { pinned } = terms
  const { id, name, strategy, position } = branch
  const path = pathOf(record, branch, branch.steps.length)
  const sets = setsAlong(path)
  const recommendation = saved ?? recommendationOf(view, record, branch, terms)
  const curve = curveAlong(archive, path)
  const [start, ...points] = sets.map((set, at) =>
    pointOf(view, set, curve[recommendation.bestPosition], curve[at]),
  )
  const { final } = record
  const chosen = final?.branch === id ? sets.findLastIndex((set) => sameColumns(set, final.kept)) : -1
  const steps = branch.steps.map((step, place) => ({
    ...step,
    why: describeReason(step.reason),
    measured: archive.gain(sets[place], decision.level, sets[place + 1]),
    after: points[place],
  }))
  const standing = pathOf(record, branch)
  const onward = termsAfter(standing, terms)
  const suggestion = standingSuggestion(branch, onward, decision.level)
  const { undo, redo } = jumpsOf(record, branch, pinned)
  return {
    id,
    name,
    ordering: strategy.ordering,
    pinned,
    own: ownChoices(standing, pinned),
    start,
    steps,
    position,
    canUndo: undo !== null,
    canRedo: redo !== null,
    kept: sets[position],
    suggestion: suggestion && { ...suggestion, why: describeReason(suggestion.reason) },
    atEnd: isAtEnd(sets[position], onward.pinned),
    recommendation,
    optimism: optimismOf(path),
    survival: survivalAt(archive, standing),
    finalSurvival: chosen < 0 ? null : survivalAt(archive, pathOf(record, branch, chosen)),
    forecastError: forecastError(steps),
  }
}

function budgetsView(view: ViewSettings, sets: string[][], costs: Map<string, number>): Budgets {
  const costOf = (set: string[]) => totalCost(costs, set)
  const best = frontier(sets, costOf, (set) => merit(view.archive, view.decision, set))
  const metric = rankingMetric(view.decision.metric)
  const ranking = { ...view, decision: { ...view.decision, metric } }
  return best.map((kept) => ({
    cost: costOf(kept),
    kept,
    metric,
    score: pointOf(ranking, kept, best[best.length - 1]).score,
  }))
}

const lastHoldout = lastForProject<Holdout>()
const lastNested = lastForProject<Comparison[]>()

function nestedView(
  store: ProjectStore,
  record: SelectionRecord,
  { folds, archive: entries }: NonNullable<SelectionRecord['nested']>,
  { archive, decision }: ViewSettings,
): Nested {
  const metrics = lastNested(store, [entries, decision], () => {
    const outer = new Archive(archive.truth, decision.cutoff, arraysIn(store)).include(entries)
    const rivals = nestedPredictions(outer, columnsOf(record), folds)
    return compareModels(archive.truth, rivals, { ...decision, refitted: true })
  })
  return { folds, metrics }
}

/** Under the setup's decision, or as it was saved where that cannot apply. Only the user's change moves a verdict. */
export function selectionView(project: OpenProject, record: SelectionRecord): Selection {
  const { setup, store } = project
  const { budgets, substitutes, stability, nested, final } = record
  const status = selectionStatus(project, record)
  const current = status.stale ? null : archiveOf(store, record, setup.cutoff)
  const refusal = current && metricRefusal(setup, current.truth.target, current)
  const decision = current && !refusal ? decisionSchema.parse(setup) : record.decision
  const archive = archiveOf(store, record, decision.cutoff)
  const pinned = pinnedBy(record.variables, setup.keep)
  const isAsSaved = isDeepStrictEqual([decision, pinned], [record.decision, record.verdicts?.pinned])
  const verdicts = (status.stale || status.earlier) && isAsSaved ? record.verdicts : null
  const costs = setup.costs.length > 0 ? costsOf(record.variables, setup.costs) : null
  const view = { archive, decision, setup, costs }
  const branch = activeBranch(record)
  // The studies of format 1 took no account of steps by hand.
  const own = record.start === null ? undefined : ownChoices(pathOf(record, branch), pinned)
  const settings = resamplingSettings(
    { ...setup, ...decision },
    { ...branch.strategy, ...termsOf(record, branch, setup) },
    own,
  )
  const stands = (result: { settings: string; level: number }) =>
    result.settings === settings && result.level === decision.level
  // Today's checks speak for an earlier version's test too, as long as the data is the same.
  const doubts = (status.stale ? final : project.studyOrNull())?.doubts ?? []
  return {
    ...status,
    learner: record.learner,
    ...decision,
    refusal,
    stretches: record.stretches,
    task: record.truth.task,
    baseline: {
      score: archive.score(decision.metric, []),
      ...accuracies(archive, () => majorityBaseline(archive.truth)),
    },
    columns: columnsOf(record),
    pinned,
    branches: record.branches.map((one, at) => branchView(view, record, one, verdicts?.recommendations[at])),
    activeBranch: record.activeBranch,
    timesOpened: timesOpened(store),
    holdout: final && {
      ...lastHoldout(store, [record.provenance, final, doubts, nested, decision], () =>
        holdoutView(arraysIn(store), record, { ...final, doubts }, archive, decision),
      ),
      ...record.verdicts?.conclusion,
    },
    budgets:
      costs && budgets?.settings === budgetSettings(setup, own)
        ? budgetsView(view, budgets.sets, costs)
        : null,
    substitutes: substitutes?.level === decision.level ? substitutes.result : null,
    stability: stability && stands(stability) ? stability.result : null,
    nested: nested && stands(nested) ? nestedView(store, record, nested, view) : null,
  }
}
