import { setsAlong } from '../../../src-shared/choice.ts'
import { badRequest, badSetup } from '../../../src-shared/errors.ts'
import { without } from '../../compute/without.ts'
import { Archive } from '../../evaluation/archive.ts'
import { mostColumnsNarrow } from '../../evaluation/cross-validation.ts'
import { bestSetsByCost } from '../../selection/budgets.ts'
import { costsOf } from '../../selection/costs.ts'
import { validateNested } from '../../selection/nested.ts'
import { measureStability } from '../../selection/resampling.ts'
import { findSubstitutes } from '../../selection/substitutes.ts'
import { arraysIn } from '../../store/arrays.ts'
import { columnNamed } from '../../table/columns.ts'
import type { OpenProject } from '../context.ts'
import { budgetSettings, resamplingSettings } from './decision.ts'
import { pathOf } from './record.ts'
import type { Wizard } from './wizard.ts'

/** A misspelt name would make its column free without a word. */
export function checkCosts({ setup, table }: OpenProject): void {
  for (const { column } of setup.costs)
    if (!setup.columnGroups.some(({ name }) => name === column))
      columnNamed(table, column, 'to put a cost on')
}

export async function findBudgets(wizard: Wizard): Promise<void> {
  const { context, record, branch, pinned, search, archive } = wizard
  const { project, run } = context
  const costs = costsOf(record.variables, project.setup.costs)
  if (![...costs.values()].some((cost) => cost > 0))
    throw badSetup('No column that is studied has a cost. Give one a cost first.')
  const known = setsAlong(pathOf(record, branch, branch.steps.length))
  const pool = known.find((kept) => kept.length <= mostColumnsNarrow)
  if (!pool)
    throw badRequest(
      `Budgets are searched among at most ${mostColumnsNarrow} columns. Remove more columns first.`,
    )
  const searched = await bestSetsByCost(search.problem, { costs, pinned, pool }, run)
  const sets = [...searched, ...known.filter((kept) => without(pinned, kept).length === 0)]
  await archive.evaluate(search.problem, sets, run, 'Scoring the best sets')
  wizard.save({ budgets: { settings: budgetSettings(project.setup), sets } })
}

export async function findStandIns(wizard: Wizard): Promise<void> {
  const kept = wizard.record.final?.kept ?? wizard.kept
  const result = await findSubstitutes(wizard.search.problem, kept, wizard.context.run)
  wizard.save({ substitutes: { level: wizard.level, result } })
}

/** What a repeat of the whole selection depends on. */
function repeatedUnder({ branch: { strategy }, context, level }: Wizard) {
  if (strategy.ordering === 'cxplain')
    throw badRequest(
      'The CXPlain ordering has seen every working row, so it cannot be repeated on a part of them. Order by Sobol or Shapley.',
    )
  return { settings: resamplingSettings(context.project.setup, strategy), level }
}

export async function findStability(wizard: Wizard, resamples: number): Promise<void> {
  const under = repeatedUnder(wizard)
  const result = await measureStability(
    wizard.search,
    wizard.requireDecision(),
    resamples,
    wizard.context.run,
  )
  wizard.save({ stability: { ...under, result } })
}

export async function validate(wizard: Wizard, count: number): Promise<void> {
  const under = repeatedUnder(wizard)
  const { project, run } = wizard.context
  const decision = wizard.requireDecision()
  const outer = new Archive(wizard.archive.truth, decision.cutoff, arraysIn(project.store))
  const folds = await validateNested(wizard.search, decision, count, outer, run)
  wizard.save({ nested: { ...under, folds, archive: outer.entries } })
}
