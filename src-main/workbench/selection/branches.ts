import { isDeepStrictEqual } from 'node:util'
import { orderingCatalog } from '../../../src-shared/catalog/orderings.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { Archive } from '../../evaluation/archive.ts'
import { lostInStretches } from '../../evaluation/stretches.ts'
import type { PathStep, Strategy } from '../../selection/path.ts'
import { aliasesOf } from '../../selection/problem.ts'
import { checkSearch } from '../../selection/suggest.ts'
import { beginPath } from '../../selection/walk.ts'
import { arraysIn, saveTruth } from '../../store/arrays.ts'
import { quoted } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { requireDecision } from './decision.ts'
import { selectionDocument, type SelectionRecord } from './record.ts'
import { problemOf, whyClosed, Wizard } from './wizard.ts'

/** Whether Winnow would take these steps by itself under the present pins. */
export const areAutomatic = (steps: PathStep[], pins: string[]): boolean =>
  steps.every(({ suggested, pinned }) => suggested && isDeepStrictEqual(pinned, pins))

async function emptyRecord({ project, run }: Context): Promise<SelectionRecord> {
  const { setup, working } = project.study()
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
  const isTaken = (name: string) => record.branches.some((branch) => branch.name === name)
  if (given !== undefined && isTaken(given))
    throw badRequest(`A branch is already named ${quoted(given)}. Choose another name.`)
  const stem = `By ${orderingCatalog[strategy.ordering].name}`
  let name = given ?? stem
  for (let copy = 2; isTaken(name); copy++) name = `${stem} ${copy}`

  let { ranking } = record
  if (strategy.ordering === 'cxplain')
    ranking ??= await (await import('../cxplain/ranking.ts')).cxplainRanking(context)
  const id = record.branches.length + 1
  const branch = { id, name, strategy, steps, position: steps.length, suggestion: null }
  const from =
    steps.length > 0
      ? `after ${countOf(steps.length, 'step')}`
      : `from all ${countOf(record.variables.length, 'column')}`
  const shortcut = strategy.race ? ', with the racing shortcut' : ''
  const text = `Started the branch ${quoted(name)} ${from}, ordered by ${orderingCatalog[strategy.ordering].name}${shortcut}.`
  wizard.save({ ranking, branches: [...record.branches, branch], activeBranch: id }, ['branch', text])
}

/** A branch that Winnow would only walk again is rewound and not copied, so that a rerun resumes it. */
export async function start(context: Context, strategy: Strategy): Promise<Wizard> {
  const { project } = context
  requireDecision(project.setup, project.study().working.target)
  checkSearch({ problem: problemOf(project), ordering: strategy.ordering })
  const saved = project.store.get(selectionDocument)
  const goesOn = saved && !whyClosed(project, saved)
  const wizard = new Wizard(context, goesOn ? saved : await emptyRecord(context))
  wizard.requireDecision()
  const same = wizard.record.branches.find(
    (branch) => isDeepStrictEqual(branch.strategy, strategy) && areAutomatic(branch.steps, wizard.pinned),
  )
  if (same) {
    wizard.save({ activeBranch: same.id })
    wizard.saveBranch({ position: 0, suggestion: null }, [
      'branch',
      `Went back to the start of ${quoted(same.name)}.`,
    ])
  } else await addBranch(wizard, strategy, [])
  return wizard
}
