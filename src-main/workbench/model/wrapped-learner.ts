import { badSetup } from '../../../src-shared/errors.ts'
import type { Run } from '../../compute/run.ts'
import type { Learner } from '../../learners/learner.ts'
import { standInLearner } from '../../learners/learners.ts'
import { commandLearner } from '../../learners/wrapped/command-learner.ts'
import { columnsBehind, type Dataset } from '../../table/dataset.ts'
import { quotedList } from '../../table/wording.ts'
import type { OpenProject } from '../context.ts'
import { requireApproval } from './approvals.ts'
import { classPlaces } from './current-model.ts'
import { requireSameTarget, wrappingDocument } from './stored-wrapping.ts'

/** The analyst's own pipeline, refitted through its command. Nothing starts until a fit, which needs approval. */
export function wrappedLearner(project: OpenProject, settingsFolder: string): Learner {
  const stored = project.store.get(wrappingDocument)
  if (stored?.kept.format !== 'command' || !stored.kept.canFit) {
    throw badSetup(
      'The learner "wrapped" needs a model that is wrapped as a command and offers "fit": wrap one, or choose a built-in learner.',
    )
  }
  const { command } = stored.kept
  const { binding } = stored
  const pipeline = commandLearner({
    command,
    binding,
    table: project.table,
    placesIn: ({ target }) => classPlaces(binding.classes, target, project.setup),
  })
  const read = new Set(binding.inputs.map(({ column }) => column))
  function noteUnread(data: Dataset, run: Run): void {
    const unread = columnsBehind(data).filter((name) => !read.has(name))
    if (unread.length > 0)
      run.notice(
        `Your pipeline does not read ${quotedList(unread)}. A column that it does not read shows no worth here, whatever it could tell another model.`,
      )
  }
  const learnerFor = (data: Dataset, run: Run): Learner => {
    const { target } = data
    requireApproval(settingsFolder, command)
    requireSameTarget(stored, project.setup)
    if (target.name === project.setup.target) {
      noteUnread(data, run)
      return pipeline
    }
    run.notice(
      `Your pipeline predicts only the target, so boosted trees are used to predict "${target.name}".`,
    )
    return standInLearner
  }
  return {
    ...pipeline,
    predictOutOfFold: async (request, run, deliver) =>
      learnerFor(request.data, run).predictOutOfFold(request, run, deliver),
    fit: async (data, variables, seed, run) => learnerFor(data, run).fit(data, variables, seed, run),
  }
}
