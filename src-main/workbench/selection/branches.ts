import { isDeepStrictEqual } from 'node:util'
import { orderingCatalog } from '../../../src-shared/catalog/orderings.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { Archive } from '../../evaluation/archive.ts'
import { lostInStretches } from '../../evaluation/stretches.ts'
import { currentSteps } from '../../selection/own-steps.ts'
import type { PathStep, Strategy } from '../../selection/path.ts'
import { aliasesOf } from '../../selection/problem.ts'
import { checkSearch } from '../../selection/suggest.ts'
import { findCopies } from '../../selection/ties.ts'
import { beginPath } from '../../selection/walk.ts'
import { arraysIn, saveTruth } from '../../store/arrays.ts'
import { quoted } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { requireDecision } from './decision.ts'
import { pathOf, selectionDocument, termsOf, type BranchRecord, type SelectionRecord } from './record.ts'
import { newBranch } from './set-aside.ts'
import { problemOf, whyClosed, Wizard } from './wizard.ts'

async function emptyRecord({ project, run }: Context): Promise<SelectionRecord> {
  const { setup, table, working } = project.study()
  const arrays = arraysIn(project.store)
  const archive = new Archive(working, setup.cutoff, arrays)
  const problem = problemOf(project)
  const { start } = await beginPath(problem, archive, run)
  return {
    provenance: selectionProvenance(project),
    learner: setup.learner,
    decision: requireDecision(setup, working.target, archive),
    verdicts: null,
    variables: aliasesOf(working),
    copies: findCopies(table, working),
    truth: saveTruth(arrays, working),
    archive: archive.entries,
    start,
    stretches: await lostInStretches(problem.learner, { data: working, ...problem.repeats[0] }, run),
    ranking: null,
    branches: [],
    activeBranch: 0,
    final: null,
    substitutes: null,
    budgets: null,
    stability: null,
    nested: null,
  }
}

export async function addBranch(
  wizard: Wizard,
  strategy: Strategy,
  steps: PathStep[],
  given?: string,
): Promise<void> {
  const { context, record } = wizard
  checkSearch({ problem: problemOf(context.project), ordering: strategy.ordering })
  if (given !== undefined && record.branches.some(({ name }) => name === given))
    throw badRequest(`A branch is already named ${quoted(given)}. Choose another name.`)
  if (strategy.ordering === 'cxplain')
    record.ranking ??= await (await import('../cxplain/ranking.ts')).cxplainRanking(context)

  const ordering = orderingCatalog[strategy.ordering].name
  const branch = newBranch(record, given ?? `By ${ordering}`, {
    strategy,
    steps,
    keep: context.project.setup.keep,
  })
  const from =
    steps.length > 0
      ? `after ${countOf(steps.length, 'step')}`
      : `from all ${countOf(record.variables.length, 'column')}`
  const shortcut = strategy.race ? ', with the racing shortcut' : ''
  wizard.enter(branch, [
    'branch',
    `Started the branch ${quoted(branch.name)} ${from}, ordered by ${ordering}${shortcut}.`,
  ])
}

export function switchTo(wizard: Wizard, id: number): void {
  const branch = wizard.record.branches.find((one) => one.id === id)
  if (!branch) throw badRequest(`There is no branch ${id}.`)
  wizard.enter(branch, ['branch', `Switched to the branch ${quoted(branch.name)}.`])
}

/** Whether a run from the start would take this branch's steps, and no others. */
function isAutomatic({ record, context, pinned }: Wizard, branch: BranchRecord, strategy: Strategy): boolean {
  const { steps } = branch
  const terms = termsOf(record, branch, context.project.setup)
  return (
    isDeepStrictEqual([branch.strategy, terms.pinned], [strategy, pinned]) &&
    steps.every(({ suggested }) => suggested) &&
    currentSteps(pathOf(record, branch, steps.length), terms) === steps.length
  )
}

export async function start(context: Context, strategy: Strategy, resume: boolean): Promise<Wizard> {
  const { project } = context
  requireDecision(project.setup, project.study().working.target)
  checkSearch({ problem: problemOf(project), ordering: strategy.ordering })
  const saved = project.store.get(selectionDocument)
  const goesOn = saved && !whyClosed(project, saved)
  const wizard = new Wizard(context, goesOn ? saved : await emptyRecord(context))
  wizard.requireDecision()
  const same = resume && wizard.record.branches.find((branch) => isAutomatic(wizard, branch, strategy))
  if (same) switchTo(wizard, same.id)
  else await addBranch(wizard, strategy, [])
  return wizard
}
