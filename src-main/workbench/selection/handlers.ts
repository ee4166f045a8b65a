import type { Selection, selectionRoutes } from '../../../src-shared/api/selection.ts'
import type { Context, Handlers } from '../context.ts'
import { exportModel } from '../final-model/export.ts'
import { addBranch, start, switchTo } from './branches.ts'
import { finish } from './finish.ts'
import { selectionDocument } from './record.ts'
import { annotate, bringBack, checkPosition, goTo, jump, pin, remove, restorePinned, runOn } from './steps.ts'
import { checkCosts, findBudgets, findStability, findStandIns, validate } from './studies.ts'
import { selectionView } from './view.ts'
import { whyClosed, Wizard } from './wizard.ts'

async function findNextStep(wizard: Wizard): Promise<void> {
  await restorePinned(wizard)
  await wizard.suggest()
}

/** Makes a change and answers with the selection; `ready` first finds the next step. */
const job =
  <Request>(answer: 'view' | 'ready', change: (wizard: Wizard, request: Request) => void | Promise<void>) =>
  async (request: Request, context: Context): Promise<Selection> => {
    const wizard = new Wizard(context)
    await change(wizard, request)
    // Unpinning a column that a check leaves out changes the study itself.
    if (answer === 'ready' && !whyClosed(context.project, wizard.record)) await findNextStep(wizard)
    return wizard.view()
  }

export const selectionHandlers: Handlers<typeof selectionRoutes> = {
  'selection.get'(_, { project }) {
    const record = project.store.get(selectionDocument)
    return record && selectionView(project, record)
  },

  async 'selection.start'({ resume, ...strategy }, context) {
    checkCosts(context.project)
    const wizard = await start(context, strategy, resume)
    await findNextStep(wizard)
    return wizard.view()
  },

  'selection.suggest': job('ready', () => {}),
  'selection.remove': job('ready', (wizard, { columns, note }) => remove(wizard, columns, note)),
  'selection.bringBack': job('ready', (wizard, { column, note }) => bringBack(wizard, column, note)),

  'selection.pin': job('ready', (wizard, { column, pinned, note }) => pin(wizard, column, pinned, note)),
  'selection.note': job('view', (wizard, { step, note }) => annotate(wizard, step, note)),
  'selection.undo': job('ready', (wizard) => jump(wizard, 'undo')),
  'selection.redo': job('ready', (wizard) => jump(wizard, 'redo')),
  'selection.goTo': job('ready', (wizard, { position }) => goTo(wizard, position)),

  'selection.branch': job('ready', (wizard, { name, ordering, position = wizard.branch.position }) => {
    const { strategy, steps } = wizard.branch
    checkPosition(wizard, position)
    return addBranch(
      wizard,
      { ...strategy, ordering: ordering ?? strategy.ordering },
      steps.slice(0, position),
      name,
    )
  }),

  'selection.switch': job('ready', (wizard, { branch }) => switchTo(wizard, branch)),
  'selection.run': job('ready', (wizard, { until }) => runOn(wizard, until)),
  'selection.finish': job('view', finish),
  'selection.budgets': job('view', findBudgets),
  'selection.substitutes': job('view', findStandIns),
  'selection.stability': job('view', (wizard, { resamples }) => findStability(wizard, resamples)),
  'selection.nested': job('view', (wizard, { folds }) => validate(wizard, folds)),
  'selection.exportModel': ({ path }, context) => exportModel(context, path),
}
