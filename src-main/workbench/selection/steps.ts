import type { Reason } from '../../../src-shared/api/selection.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf, formatDuration } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeStop } from '../../../src-shared/present/selection-stop.ts'
import { without } from '../../compute/without.ts'
import { lastSet, returning } from '../../selection/path.ts'
import { recommend } from '../../selection/stop.ts'
import { accept, chooseRemoval } from '../../selection/suggest.ts'
import { walkToEnd } from '../../selection/walk.ts'
import { workOfPath } from '../../selection/work.ts'
import { quoted, quotedList } from '../../table/wording.ts'
import { areAutomatic } from './branches.ts'
import { pathOf } from './record.ts'
import type { Wizard } from './wizard.ts'

type Note = string | null

const longSeconds = 60

export async function remove(wizard: Wizard, columns: string[] | undefined, note: Note): Promise<void> {
  const { kept, pinned } = wizard
  if (!columns) {
    const suggestion = await wizard.suggest()
    if (!suggestion) throw badRequest('Nothing more can be removed. Unpin a column, or undo a step.')
    return wizard.take({ ...accept(suggestion), note })
  }
  const names = [...new Set(columns.map((column) => wizard.variableNamed(column)))]
  for (const name of names) {
    if (!kept.includes(name)) throw badRequest(`${quoted(name)} has been removed already.`)
    if (pinned.includes(name)) throw badRequest(`${quoted(name)} is pinned. Unpin it to remove it.`)
  }
  if (names.length === kept.length) throw badRequest('At least one column must stay.')
  const move = await chooseRemoval(wizard.search, kept, names, wizard.suggestion, wizard.context.run)
  await wizard.take({ ...move, note })
}

const takeBack = (wizard: Wizard, returned: string[], reason: Reason, note: Note) =>
  wizard.take({ ...returning(returned, reason, false), note })

export async function bringBack(wizard: Wizard, column: string, note: Note): Promise<void> {
  const name = wizard.variableNamed(column)
  if (wizard.kept.includes(name)) throw badRequest(`${quoted(name)} has not been removed.`)
  await takeBack(wizard, [name], { code: 'brought-back', column: name }, note)
}

/** A column can be pinned after it has gone, here or in the setup. */
export async function restorePinned(wizard: Wizard, note: Note = null): Promise<void> {
  const missing = without(wizard.pinned, wizard.kept)
  if (missing.length > 0) await takeBack(wizard, missing, { code: 'pinned' }, note)
}

export function pin(wizard: Wizard, column: string, pinned: boolean, note: Note): void {
  const { project } = wizard.context
  const name = wizard.variableNamed(column)
  if (wizard.pinned.includes(name) === pinned) return
  const aliases = wizard.record.variables.find((variable) => variable.name === name)?.aliases ?? []
  project.store.transaction(() => {
    project.store.log('pin', `${pinned ? 'Pinned' : 'Unpinned'} ${name}.`, note)
    project.configure({ keep: pinned ? [...project.setup.keep, name] : without(project.setup.keep, aliases) })
  })
}

export function annotate(wizard: Wizard, step: number, note: Note): void {
  const { steps } = wizard.branch
  if (step >= steps.length)
    throw badRequest(
      `There is no step ${step}: this branch has ${countOf(steps.length, 'step')}, counted from 0.`,
    )
  const text = `${note === null ? 'Removed the note on' : 'Added a note to'} step ${step + 1}.`
  wizard.saveBranch({ steps: steps.with(step, { ...steps[step], note }) }, ['note', text, note])
}

export function checkPosition({ branch: { steps } }: Wizard, position: number): void {
  if (position < 0) throw badRequest('There is nothing to undo.')
  if (position > steps.length)
    throw badRequest(`There is nothing more to redo: this branch has ${countOf(steps.length, 'step')}.`)
}

export function goTo(wizard: Wizard, position: number, reason: Note = null): void {
  checkPosition(wizard, position)
  const moved = position - wizard.branch.position
  if (moved === 0) return
  const kept = lastSet(pathOf(wizard.record, wizard.branch, position))
  const missing = without(wizard.pinned, kept)
  if (moved > 0 && missing.length > 0)
    throw badRequest(`That would remove ${quotedList(missing)}. Unpin first, or take another step.`)
  const text = `${moved < 0 ? 'Went back' : 'Went forward'} ${countOf(Math.abs(moved), 'step')}, to ${countOf(kept.length, 'column')}.`
  wizard.saveBranch({ position, suggestion: null }, [moved < 0 ? 'undo' : 'redo', text, reason])
}

export async function runOn(wizard: Wizard, until: 'recommendation' | 'end'): Promise<void> {
  const decision = wizard.requireDecision()
  await restorePinned(wizard)
  const { record, branch, search, archive, pinned } = wizard
  const { run } = wizard.context
  const canRedo = areAutomatic(branch.steps.slice(branch.position), pinned)
  const from = canRedo ? pathOf(record, branch, branch.steps.length) : wizard.path
  const seconds = workOfPath(search, lastSet(from).length) / 1000 / run.pool.size
  if (seconds > longSeconds) {
    run.notice(
      message`The path may take up to ${formatDuration(seconds)}. Racing[ (${remedy('race')})], a sample of rows[ (${remedy('sample-rows')})] or no Shapley effects[ (${remedy('set-shapley', { value: 'off' })})] would shorten it.`,
    )
  }
  const path = await walkToEnd(search, archive, decision, from, run, (longer) => wizard.saveStep(longer))
  const stop = recommend(archive, path, pinned, decision)
  if (until === 'end') goTo(wizard, path.steps.length)
  else goTo(wizard, stop.position, describeStop(stop, decision, archive.truth.target.task))
}
