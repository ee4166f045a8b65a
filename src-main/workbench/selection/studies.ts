import { WinnowError } from '../../../src-shared/errors.ts'
import { without } from '../../compute/without.ts'
import { bestSetsByCost } from '../../selection/budgets.ts'
import { costsOf } from '../../selection/costs.ts'
import { setsAlong } from '../../selection/path.ts'
import { measureStability, validateNested } from '../../selection/resampling.ts'
import { measureSets, mostColumnsUnscreened, variablesNamed } from '../../selection/selector.ts'
import { findSubstitutes } from '../../selection/substitutes.ts'
import { columnNamed } from '../../table/columns.ts'
import type { OpenProject } from '../context.ts'
import { budgetSettings, resamplingSettings } from './judging.ts'
import { mapPredictions, pathOf } from './record.ts'
import { checkMetric, refuse, type Wizard } from './wizard.ts'

/** A misspelt name would make its column free without a word. */
export function checkCosts({ setup, table }: OpenProject): void {
  for (const { column } of setup.costs)
    if (!setup.columnGroups.some(({ name }) => name === column))
      columnNamed(table, column, 'to put a cost on')
}

export async function findBudgets(wizard: Wizard): Promise<void> {
  const { context, record, branch, pinned, guide, judge } = wizard
  const { project, run } = context
  const costs = costsOf(record.variables, project.setup.costs)
  if (![...costs.values()].some((cost) => cost > 0))
    throw new WinnowError('bad-setup', 'No column that is studied has a cost. Give one a cost first.')
  const known = setsAlong(pathOf(record, branch, branch.steps.length)).map(({ kept }) => kept)
  const pool = known.find((kept) => kept.length <= mostColumnsUnscreened)
  if (!pool)
    throw refuse(
      `Budgets are searched among at most ${mostColumnsUnscreened} columns. Remove more columns first.`,
    )
  const searched = await bestSetsByCost(guide.selector, { costs, pinned, pool }, run)
  const found = [...searched, ...known.filter((kept) => without(pinned, kept).length === 0)]
  const subsets = found.map((kept) => variablesNamed(guide.selector.data, kept))
  const measurements = await measureSets(guide.selector, subsets, run, 'Scoring the best sets')
  const sets = found.map((kept, place) => ({ kept, measurement: judge.shelf.put(measurements[place]) }))
  wizard.save({ budgets: { settings: budgetSettings(project.setup), sets } })
}

export async function findStandIns(wizard: Wizard): Promise<void> {
  const kept = wizard.record.final?.kept ?? wizard.kept
  wizard.save({ substitutes: await findSubstitutes(wizard.guide.selector, kept, wizard.context.run) })
}

function checkRepeatable({ branch, context }: Wizard): void {
  checkMetric(context.project)
  if (branch.strategy.ordering === 'cxplain')
    throw refuse(
      'The CXPlain ordering has seen every working row, so it cannot be repeated on a part of them. Order by Sobol or Shapley.',
    )
}

export async function findStability(wizard: Wizard, resamples: number): Promise<void> {
  checkRepeatable(wizard)
  const { project, run } = wizard.context
  const result = await measureStability(wizard.guide, wizard.decision, resamples, run)
  wizard.save({ stability: { settings: resamplingSettings(project.setup, wizard.branch.strategy), result } })
}

export async function validate(wizard: Wizard, count: number): Promise<void> {
  checkRepeatable(wizard)
  const { project, run } = wizard.context
  const { folds, predictions } = await validateNested(wizard.guide, wizard.decision, count, run)
  const files = mapPredictions(predictions, wizard.judge.shelf.put)
  wizard.save({
    nested: {
      settings: resamplingSettings(project.setup, wizard.branch.strategy),
      folds,
      predictions: files,
    },
  })
}
