// No step or note is lost when a branch takes another way: what it leaves becomes a branch of its own.
import { activeBranch } from '../../../src-shared/choice.ts'
import { isSameMove, type PathStep, type Strategy } from '../../selection/path.ts'
import type { BranchRecord, SelectionRecord } from './record.ts'

/** It stands at its last step. A number is added to a name that is taken. */
export function newBranch(
  { branches }: SelectionRecord,
  stem: string,
  given: { strategy: Strategy; steps: PathStep[]; keep: string[] },
): BranchRecord {
  let name = stem
  for (let copy = 2; branches.some((branch) => branch.name === name); copy++) name = `${stem} ${copy}`
  const position = given.steps.length
  return { ...given, id: branches.length + 1, name, position, pinsDone: [], pinsUndone: [], suggestion: null }
}

const holdsStep = (step: PathStep | undefined, old: PathStep) =>
  step !== undefined && isSameMove(step, old) && (old.note === null || step.note === old.note)

/** Whether each old step is among the new ones, or else lies on the same way in another branch. */
function areKept(old: PathStep[], steps: PathStep[], others: BranchRecord[]): boolean {
  const lastLost = old.findLastIndex((one) => !steps.some((step) => holdsStep(step, one)))
  const way = old.slice(0, lastLost + 1)
  return lastLost < 0 || others.some((other) => way.every((one, place) => holdsStep(other.steps[place], one)))
}

/** The record's branches and final choice once the active branch has taken these steps in place of its own. */
export function withSteps(
  record: SelectionRecord,
  taken: PathStep[],
): Pick<SelectionRecord, 'branches' | 'final'> {
  const { final } = record
  const branch = activeBranch(record)
  const { id, name, strategy, steps: old, pinsDone } = branch
  const left = old.filter((one) => !taken.some((step) => holdsStep(step, one)))
  // A step that is taken again keeps its note.
  const steps = taken.map((step) => ({
    ...step,
    note: step.note ?? left.find((one) => isSameMove(one, step))?.note ?? null,
  }))
  const parting = old.findIndex(
    (one, place) => !holdsStep(steps[place], one) || steps[place].curve !== one.curve,
  )
  const shared = parting < 0 ? old.length : parting
  const branches = record.branches.with(record.branches.indexOf(branch), {
    ...branch,
    steps,
    position: steps.length,
    pinsDone: pinsDone.filter(({ to }) => to <= shared),
    pinsUndone: [],
    suggestion: null,
  })
  // The report tells of the path as it was when its choice was tested.
  const wasTested = final?.branch === id
  const others = branches.filter((other) => other.id !== id)
  if (shared === old.length || (!wasTested && areKept(old, steps, others))) return { branches, final }
  const aside = newBranch(record, `${name.replace(/ \(earlier\)( \d+)?$/, '')} (earlier)`, {
    strategy,
    steps: old,
    keep: old[old.length - 1].pinned,
  })
  return { branches: [...branches, aside], final: wasTested ? { ...final, branch: aside.id } : final }
}
