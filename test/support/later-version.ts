import { onTestFinished } from 'vitest'
import { identityOf } from '../../src-main/learners/learner.ts'
import { builtInLearners } from '../../src-main/learners/learners.ts'

/** Edits one of Winnow's own records as a later release might. The end of the test, or the function returned, undoes it. */
export function change(record, changes) {
  const before = { ...record }
  const undo = () => void Object.assign(record, before)
  Object.assign(record, changes)
  onTestFinished(undo)
  return undo
}

/** The learner's next version, which predicts quite differently. */
export function raiseLearner(name) {
  const { version, settings } = builtInLearners[name]
  change(builtInLearners[name], { ...builtInLearners.tree, ...identityOf(name, version + 1, settings) })
}
