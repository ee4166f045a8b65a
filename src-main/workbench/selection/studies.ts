import { setsAlong } from '../../../src-shared/choice.ts'
import { badRequest, badSetup } from '../../../src-shared/errors.ts'
import { without } from '../../compute/without.ts'
import { Archive } from '../../evaluation/archive.ts'
import { bestSetsByCost } from '../../selection/budgets.ts'
import { validateNested } from '../../selection/nested.ts'
import { termsAfter } from '../../selection/own-steps.ts'
import { measureStability } from '../../selection/resampling.ts'
import { mostColumnsNarrow } from '../../selection/screening.ts'
import { recommend } from '../../selection/stop.ts'
import { findSubstitutes } from '../../selection/substitutes.ts'
import { arraysIn } from '../../store/arrays.ts'
import { columnNamed } from '../../table/columns.ts'
import type { OpenProject } from '../context.ts'
import { budgetSettings, resamplingSettings } from './decision.ts'
import { intendedPath } from './record.ts'
import type { Wizard } from './wizard.ts'

/** A misspelt name would make its column free without a word. */
export function checkCosts({ setup, table }: OpenProject): void {
  for (const { column } of setup.costs)
    if (!setup.columnGroups.some(({ name }) => name === column))
      columnNamed(table, column, 'to put a cost on')
}

export async function findBudgets(wizard: Wizard): Promise<void> {
  const { context, record, branch, path, own, archive } = wizard
  const { project, run } = context
  const decision = wizard.requireDecision()
  const search = termsAfter(path, wizard.search)
  if (![...search.costs.values()].some((cost) => cost > 0))
    throw badSetup('No column that is studied has a cost. Give one a cost first.')
  const intended = intendedPath(record, branch)
  const narrow = setsAlong(intended)
    .map((set) => without(set, own.removed))
    .filter((set) => set.length <= mostColumnsNarrow)
  if (narrow.length === 0)
    throw badRequest(
      `Budgets are searched among at most ${mostColumnsNarrow} columns. Remove more columns first.`,
    )
  const { provisional, kept } = recommend(archive, intended, wizard.search, decision)
  const choices = {
    pool: narrow[0],
    known: narrow.filter((set) => without(search.pinned, set).length === 0),
    recommended: provisional ? null : kept,
  }
  const sets = await bestSetsByCost(search, archive, decision, choices, run)
  wizard.save({ budgets: { settings: budgetSettings(project.setup, own), sets } })
}

export async function findStandIns(wizard: Wizard): Promise<void> {
  const kept = wizard.record.final?.kept ?? wizard.kept
  const result = await findSubstitutes(wizard.search.problem, kept, wizard.context.run)
  wizard.save({ substitutes: { level: wizard.level, result } })
}

/** What a repeat of the whole selection depends on. */
function repeatedUnder({ search, context, own, level }: Wizard) {
  return { settings: resamplingSettings(context.project.setup, search, own), level }
}

export async function findStability(wizard: Wizard, resamples: number): Promise<void> {
  const under = repeatedUnder(wizard)
  const result = await measureStability(
    wizard.search,
    wizard.requireDecision(),
    resamples,
    wizard.own,
    wizard.context.run,
  )
  wizard.save({ stability: { ...under, result } })
}

export async function validate(wizard: Wizard, count: number): Promise<void> {
  const under = repeatedUnder(wizard)
  const { project, run } = wizard.context
  const decision = wizard.requireDecision()
  const outer = new Archive(wizard.archive.truth, decision.cutoff, arraysIn(project.store))
  const folds = await validateNested(wizard.search, decision, count, outer, run, {
    ...wizard.own,
    size: null,
  })
  wizard.save({ nested: { ...under, folds, archive: outer.entries } })
}
