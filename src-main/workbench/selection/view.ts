import { isDeepStrictEqual } from 'node:util'
import type {
  Branch,
  Budgets,
  Comparison,
  Forecast,
  PathPoint,
  Selection,
  Step,
} from '../../../src-shared/api/selection.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { mean } from '../../compute/statistics.ts'
import { majorityBaseline, standardisedAccuracy } from '../../evaluation/metrics/metrics.ts'
import { compareModels } from '../../selection/compare.ts'
import { costsOf, frontier, totalCost } from '../../selection/costs.ts'
import type { Judge } from '../../selection/judge.ts'
import { isAtEnd, setsAlong, type PathSet } from '../../selection/path.ts'
import { pinnedBy } from '../../selection/selector.ts'
import { merit, noiseLevel, recommend, type Decision } from '../../selection/stop.ts'
import type { OpenProject } from '../context.ts'
import { holdoutView } from './holdout-view.ts'
import { budgetSettings, decisionOf, judgeOf, lastForProject, resamplingSettings } from './judging.ts'
import { activeBranch, columnsOf, mapPredictions, pathOf, timesOpened } from './record.ts'
import type { BranchRecord, SelectionRecord } from './record.ts'

/** What turns stored measurements into figures under the present settings. */
interface Lens {
  judge: Judge
  decision: Decision
  pinned: string[]
  costs: Map<string, number> | null
}

function accuracies({ truth }: Judge, accuracy: () => number) {
  const { classes } = truth.target
  if (!classes) return { accuracy: null, standardisedAccuracy: null }
  return { accuracy: accuracy(), standardisedAccuracy: standardisedAccuracy(accuracy(), classes.length) }
}

function pointOf({ judge, decision, costs }: Lens, { kept, measurement }: PathSet, best: PathSet): PathPoint {
  const behindBest = judge.loss(decision.metric, best.measurement, measurement, noiseLevel(decision.level))
  const value = judge.score(decision.metric, measurement)
  const margin = behindBest.high - behindBest.value
  return {
    columns: kept.length,
    cost: costs && totalCost(costs, kept),
    score: { value, low: value - margin, high: value + margin },
    behindBest,
    r2: judge.score('r2', measurement),
    ...accuracies(judge, () => judge.score('accuracy', measurement)),
  }
}

function forecastError(steps: Step[]): Forecast {
  const errorOf = (method: keyof Forecast) => {
    const errors = steps.flatMap(({ predicted: { [method]: foretold }, measured }) =>
      foretold === undefined ? [] : Math.abs(foretold - measured.value),
    )
    return errors.length > 0 ? { [method]: mean(errors) } : {}
  }
  return { ...errorOf('sobol'), ...errorOf('shapley') }
}

function branchView(record: SelectionRecord, branch: BranchRecord, lens: Lens): Branch {
  const { judge, decision, pinned } = lens
  const { id, name, strategy, position, suggestion } = branch
  const path = pathOf(record, branch, branch.steps.length)
  const sets = setsAlong(path)
  const recommendation = recommend(judge, path, pinned, decision)
  const [start, ...points] = sets.map((set) => pointOf(lens, set, sets[recommendation.bestPosition]))
  const steps = branch.steps.map((step, place) => ({
    ...step,
    measured: judge.loss('r2', sets[place].measurement, step.measurement, decision.level),
    after: points[place],
  }))
  const { kept } = sets[position]
  return {
    id,
    name,
    ordering: strategy.ordering,
    start,
    steps,
    position,
    kept,
    suggestion: isDeepStrictEqual(suggestion?.pinned, pinned) ? suggestion : null,
    atEnd: isAtEnd(kept, pinned),
    recommendation,
    forecastError: forecastError(steps),
  }
}

function budgetsView(sets: PathSet[], lens: Lens, costs: Map<string, number>): Budgets {
  const best = frontier(
    sets,
    ({ kept }) => totalCost(costs, kept),
    ({ measurement }) => merit(lens.judge, lens.decision, measurement),
  )
  return best.map((set) => ({
    cost: totalCost(costs, set.kept),
    kept: set.kept,
    score: pointOf(lens, set, best[best.length - 1]).score,
  }))
}

export function isStale(project: OpenProject, { basis }: SelectionRecord): boolean {
  try {
    return project.study().basis !== basis
  } catch (error) {
    if (error instanceof WinnowError) return true
    throw error
  }
}

const lastNested = lastForProject<Comparison[]>()

export function selectionView(project: OpenProject, record: SelectionRecord): Selection {
  const { setup, store } = project
  const { budgets, stability, nested } = record
  const judge = judgeOf(project, record)
  const decision = decisionOf(setup, judge, record.level)
  const pinned = pinnedBy(record.variables, setup.keep)
  const costs = setup.costs.length > 0 ? costsOf(record.variables, setup.costs) : null
  const lens = { judge, decision, pinned, costs }
  const settings = resamplingSettings(setup, activeBranch(record).strategy)
  return {
    stale: isStale(project, record),
    learner: record.learner,
    metric: decision.metric,
    baseline: {
      score: judge.score(decision.metric, judge.baseline),
      ...accuracies(judge, () => majorityBaseline(judge.truth)),
    },
    columns: columnsOf(record),
    pinned,
    branches: record.branches.map((branch) => branchView(record, branch, lens)),
    activeBranch: record.activeBranch,
    timesOpened: timesOpened(store),
    holdout: record.final && holdoutView(store, record, record.final, judge, decision),
    budgets:
      costs && budgets?.settings === budgetSettings(setup) ? budgetsView(budgets.sets, lens, costs) : null,
    substitutes: record.substitutes,
    stability: stability?.settings === settings ? stability.result : null,
    nested:
      nested?.settings === settings
        ? {
            folds: nested.folds,
            metrics: lastNested(store, [nested.predictions, decision], () =>
              compareModels(judge.truth, mapPredictions(nested.predictions, judge.shelf.get), {
                ...decision,
                refitted: true,
              }),
            ),
          }
        : null,
  }
}
