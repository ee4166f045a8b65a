import { countOf, formatDuration } from '../../../src-shared/format.ts'
import { without } from '../../compute/without.ts'
import { lastSet, setsAlong } from '../../selection/path.ts'
import { recommend } from '../../selection/stop.ts'
import { accept, chooseRemoval } from '../../selection/suggest.ts'
import { walkToEnd } from '../../selection/walk.ts'
import { workOfPath } from '../../selection/work.ts'
import { quoted, quotedList } from '../../table/wording.ts'
import { areAutomatic } from './branches.ts'
import { pathOf } from './record.ts'
import { checkMetric, refuse, type Wizard } from './wizard.ts'

type Note = string | null

const longSeconds = 60

export async function remove(wizard: Wizard, columns: string[] | undefined, note: Note): Promise<void> {
  const { kept, pinned } = wizard
  if (!columns) {
    const suggestion = await wizard.suggest()
    if (!suggestion) throw refuse('Nothing more can be removed. Unpin a column, or undo a step.')
    return wizard.take({ ...accept(suggestion), note })
  }
  const names = [...new Set(columns.map((column) => wizard.variableNamed(column)))]
  for (const name of names) {
    if (!kept.includes(name)) throw refuse(`${quoted(name)} has been removed already.`)
    if (pinned.includes(name)) throw refuse(`${quoted(name)} is pinned. Unpin it to remove it.`)
  }
  if (names.length === kept.length) throw refuse('At least one column must stay.')
  const move = await chooseRemoval(wizard.guide, kept, names, wizard.suggestion, wizard.context.run)
  await wizard.take({ ...move, note })
}

const takeBack = (wizard: Wizard, returned: string[], why: string, note: Note) =>
  wizard.take({
    kind: 'returned',
    removed: [],
    returned,
    predicted: {},
    shapleySampled: false,
    suggested: false,
    why,
    note,
  })

export async function bringBack(wizard: Wizard, column: string, note: Note): Promise<void> {
  const name = wizard.variableNamed(column)
  if (wizard.kept.includes(name)) throw refuse(`${quoted(name)} has not been removed.`)
  await takeBack(wizard, [name], `The analyst brought ${name} back.`, note)
}

/** A column can be pinned after it has gone, here or in the setup. */
export async function restorePinned(wizard: Wizard, note: Note = null): Promise<void> {
  const missing = without(wizard.pinned, wizard.kept)
  if (missing.length > 0) await takeBack(wizard, missing, 'A pinned column must be in the set.', note)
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
    throw refuse(
      `There is no step ${step}: this branch has ${countOf(steps.length, 'step')}, counted from 0.`,
    )
  const text = `${note === null ? 'Removed the note on' : 'Added a note to'} step ${step + 1}.`
  wizard.saveBranch({ steps: steps.with(step, { ...steps[step], note }) }, ['note', text, note])
}

export function checkPosition({ branch: { steps } }: Wizard, position: number): void {
  if (position < 0) throw refuse('There is nothing to undo.')
  if (position > steps.length)
    throw refuse(`There is nothing more to redo: this branch has ${countOf(steps.length, 'step')}.`)
}

export function goTo(wizard: Wizard, position: number, reason: Note = null): void {
  checkPosition(wizard, position)
  const moved = position - wizard.branch.position
  if (moved === 0) return
  const { kept } = setsAlong(pathOf(wizard.record, wizard.branch, position))[position]
  const missing = without(wizard.pinned, kept)
  if (moved > 0 && missing.length > 0)
    throw refuse(`That would remove ${quotedList(missing)}. Unpin first, or take another step.`)
  const text = `${moved < 0 ? 'Went back' : 'Went forward'} ${countOf(Math.abs(moved), 'step')}, to ${countOf(kept.length, 'column')}.`
  wizard.saveBranch({ position, suggestion: null }, [moved < 0 ? 'undo' : 'redo', text, reason])
}

export async function runOn(wizard: Wizard, until: 'recommendation' | 'end'): Promise<void> {
  checkMetric(wizard.context.project)
  await restorePinned(wizard)
  const { record, branch, guide, judge, decision, pinned } = wizard
  const { run } = wizard.context
  const canRedo = areAutomatic(branch.steps.slice(branch.position), pinned)
  const from = canRedo ? pathOf(record, branch, branch.steps.length) : wizard.path
  const seconds = workOfPath(guide, lastSet(from).kept.length) / 1000 / run.pool.size
  if (seconds > longSeconds) {
    run.notice(
      `The path may take up to ${formatDuration(seconds)}. Racing (--race), a sample of rows (--sample) or no Shapley effects (--shapley off) would shorten it.`,
    )
  }
  const path = await walkToEnd(guide, judge, decision, from, run, (longer) => wizard.saveStep(longer))
  const { position, text } = recommend(judge, path, pinned, decision)
  if (until === 'end') goTo(wizard, path.steps.length)
  else goTo(wizard, position, text)
}
