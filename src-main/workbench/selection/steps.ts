import { isDeepStrictEqual } from 'node:util'
import { sameColumns } from '../../../src-shared/choice.ts'
import { badRequest, orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { countOf, formatDuration } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeStop } from '../../../src-shared/present/selection-stop.ts'
import { without } from '../../compute/without.ts'
import { usesFittedTotals } from '../../selection/fitted-totals.ts'
import { currentSteps, staying } from '../../selection/own-steps.ts'
import { isSameMove, lastSet, returning, type Move } from '../../selection/path.ts'
import { recommend } from '../../selection/stop.ts'
import { accept, chooseRemoval } from '../../selection/suggest.ts'
import { checkEnd, pinnedReturn, resumePath, takeStep, walkToEnd } from '../../selection/walk.ts'
import { workIn, workOfSteps } from '../../selection/work.ts'
import { quoted, quotedList } from '../../table/wording.ts'
import { jumpsOf } from './history.ts'
import { intendedPath, pathOf } from './record.ts'
import type { Wizard } from './wizard.ts'

type Note = string | null

const longSeconds = 60

/** A move that the undone steps begin with is redone, so that they stay. */
async function take(wizard: Wizard, move: Move): Promise<void> {
  const { search, archive, path, pinned, branch, context } = wizard
  const next = branch.steps.at(branch.position)
  if (
    next &&
    isSameMove(next, move) &&
    (!move.suggested || sameColumns(staying(path, next.pinned), staying(path, pinned)))
  ) {
    goTo(wizard, branch.position + 1)
    if (move.note !== null)
      annotate(wizard, branch.position, [...new Set([next.note ?? move.note, move.note])].join('\n'))
    return
  }
  const longer = await takeStep(search, archive, path, move, context.run)
  const decision = orRefusal(() => wizard.requireDecision())
  wizard.saveStep(
    decision instanceof WinnowError ? longer : await checkEnd(search, archive, decision, longer, context.run),
  )
}

export async function remove(wizard: Wizard, columns: string[] | undefined, note: Note): Promise<void> {
  await restorePinned(wizard)
  const { kept, pinned } = wizard
  if (!columns) {
    const suggestion = await wizard.suggest()
    if (!suggestion) throw badRequest('Nothing more can be removed. Unpin a column, or undo a step.')
    return take(wizard, { ...accept(suggestion), note })
  }
  const names = [...new Set(columns.map((column) => wizard.variableNamed(column)))]
  for (const name of names) {
    if (!kept.includes(name)) throw badRequest(`${quoted(name)} has been removed already.`)
    if (pinned.includes(name)) throw badRequest(`${quoted(name)} is pinned. Unpin it to remove it.`)
  }
  if (names.length === kept.length) throw badRequest('At least one column must stay.')
  const move = await chooseRemoval(wizard.search, kept, names, wizard.suggestion, wizard.context.run)
  await take(wizard, { ...move, note })
}

export async function bringBack(wizard: Wizard, column: string, note: Note): Promise<void> {
  const name = wizard.variableNamed(column)
  if (wizard.kept.includes(name)) throw badRequest(`${quoted(name)} has not been removed.`)
  await take(wizard, { ...returning([name], { code: 'brought-back', column: name }, false), note })
}

/** A column can be pinned after it has gone, here or in the setup. */
export async function restorePinned(wizard: Wizard, note: Note = null): Promise<void> {
  const move = pinnedReturn(wizard.path, wizard.pinned)
  if (move) await take(wizard, { ...move, note })
}

function setPin(wizard: Wizard, name: string, pinned: boolean, note: Note): void {
  const { branch, record } = wizard
  const aliases = record.variables.find((variable) => variable.name === name)?.aliases ?? []
  const keep = [...without(branch.keep, aliases), ...(pinned ? [name] : [])]
  wizard.enter({ ...branch, keep }, ['pin', `${pinned ? 'Pinned' : 'Unpinned'} ${name}.`, note])
}

export async function pin(wizard: Wizard, given: string, pinned: boolean, note: Note): Promise<void> {
  const column = wizard.variableNamed(given)
  if (wizard.pinned.includes(column) === pinned) return
  const from = wizard.branch.position
  setPin(wizard, column, pinned, note)
  if (pinned) await restorePinned(wizard, note)
  const { pinsDone, position: to } = wizard.branch
  wizard.saveBranch({ pinsDone: [...pinsDone, { column, pinned, from, to }], pinsUndone: [] })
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
  if (position > steps.length)
    throw badRequest(`There is nothing more to redo: this branch has ${countOf(steps.length, 'step')}.`)
}

/** The pins stay as they are, so those that were changed further on can no longer be undone. */
export function goTo(wizard: Wizard, position: number, reason: Note = null): void {
  checkPosition(wizard, position)
  const moved = position - wizard.branch.position
  if (moved === 0) return
  const kept = lastSet(pathOf(wizard.record, wizard.branch, position))
  const missing = without(wizard.pinned, kept)
  if (missing.length > 0)
    throw badRequest(`That would remove ${quotedList(missing)}. Unpin first, or take another step.`)
  const text = `${moved < 0 ? 'Went back' : 'Went forward'} ${countOf(Math.abs(moved), 'step')}, to ${countOf(kept.length, 'column')}.`
  const pinsDone = wizard.branch.pinsDone.filter(({ to }) => to <= position)
  wizard.saveBranch({ position, pinsDone, suggestion: null }, [moved < 0 ? 'undo' : 'redo', text, reason])
}

export function jump(wizard: Wizard, way: 'undo' | 'redo'): void {
  const found = jumpsOf(wizard.record, wizard.branch, wizard.pinned)[way]
  if (!found)
    throw badRequest(way === 'undo' ? 'There is nothing to undo.' : 'There is nothing more to redo.')
  const { position, pin } = found
  if (!pin) return goTo(wizard, position)
  const { column, pinned, pinsDone, pinsUndone } = pin
  setPin(wizard, column, pinned, null)
  wizard.saveBranch({ position, pinsDone, pinsUndone, suggestion: null })
}

export async function runOn(wizard: Wizard, until: 'recommendation' | 'end'): Promise<void> {
  const decision = wizard.requireDecision()
  const { record, branch, search, archive } = wizard
  const { project, run } = wizard.context
  const intended = intendedPath(record, branch)
  const from = await resumePath(search, archive, intended, run)
  if (currentSteps(intended, search) < intended.steps.length)
    project.store.log(
      'branch',
      'Began the path again, under the present pins and with any steps by hand first.',
    )
  const seconds = workIn(workOfSteps(search, lastSet(from).length)) / 1000 / run.pool.size
  if (seconds > longSeconds) {
    const canRace = search.ordering === 'sobol' && !search.race && !usesFittedTotals(search.problem)
    const racing = canRace ? message` So would racing[ (${remedy('race')})].` : ''
    run.notice(
      message`The path may take up to ${formatDuration(seconds)}. A sample of rows[ (${remedy('sample-rows')})] or no Shapley effects[ (${remedy('set-shapley', { value: 'off' })})] would shorten it.${racing}`,
    )
  }
  const path = await walkToEnd(search, archive, decision, from, run, (longer) => wizard.saveStep(longer))
  if (!isDeepStrictEqual(path.steps, intended.steps)) wizard.savePath(path)
  const stop = recommend(archive, path, search, decision, record.stretches)
  if (until === 'end') goTo(wizard, path.steps.length)
  else goTo(wizard, stop.position, describeStop(stop, decision, archive.truth.target.task))
}
