import { isDeepStrictEqual } from 'node:util'
import type { Ordering } from '../../../src-shared/api/selection.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { PathStep, Strategy } from '../../selection/path.ts'
import { aliasesOf } from '../../selection/selector.ts'
import { checkGuide } from '../../selection/suggest.ts'
import { beginPath } from '../../selection/walk.ts'
import { quoted } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { selectionDocument, shelfIn, shelveTruth, type SelectionRecord } from './record.ts'
import { isStale } from './view.ts'
import { checkMetric, refuse, selectorOf, Wizard } from './wizard.ts'

const orderingNames: Record<Ordering, string> = { sobol: 'Sobol', shapley: 'Shapley', cxplain: 'CXPlain' }

/** Whether Winnow would take these steps by itself under the present pins. */
export const areAutomatic = (steps: PathStep[], pins: string[]): boolean =>
  steps.every(({ suggested, pinned }) => suggested && isDeepStrictEqual(pinned, pins))

async function emptyRecord({ project, run }: Context): Promise<SelectionRecord> {
  const { basis, setup, working } = project.study()
  const shelf = shelfIn(project.store)
  const { path, baseline } = await beginPath(selectorOf(project), shelf, run)
  return {
    basis,
    learner: setup.learner,
    level: setup.level,
    variables: aliasesOf(working),
    truth: shelveTruth(shelf, working),
    baseline,
    start: path.start,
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
  checkGuide({ selector: selectorOf(context.project), ordering: strategy.ordering })
  const isTaken = (name: string) => record.branches.some((branch) => branch.name === name)
  if (given !== undefined && isTaken(given))
    throw refuse(`A branch is already named ${quoted(given)}. Choose another name.`)
  const stem = `By ${orderingNames[strategy.ordering]}`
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
  const text = `Started the branch ${quoted(name)} ${from}, ordered by ${orderingNames[strategy.ordering]}${shortcut}.`
  wizard.save({ ranking, branches: [...record.branches, branch], activeBranch: id }, ['branch', text])
}

/** A branch that Winnow would only walk again is rewound and not copied, so that a rerun resumes it. */
export async function start(context: Context, strategy: Strategy): Promise<Wizard> {
  const { project } = context
  checkMetric(project)
  checkGuide({ selector: selectorOf(project), ordering: strategy.ordering })
  const saved = project.store.get(selectionDocument)
  const wizard = new Wizard(context, saved && !isStale(project, saved) ? saved : await emptyRecord(context))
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
