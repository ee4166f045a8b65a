import { WinnowError } from '../../../src-shared/errors.ts'
import type { Run } from '../../compute/run.ts'
import type { Learner } from '../../models/learner.ts'
import { learnerNamed } from '../../models/learners.ts'
import { commandLearner } from '../../models/wrapped/command-learner.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { OpenProject } from '../context.ts'
import { requireApproval } from './approvals.ts'
import { classPlaces } from './current-model.ts'
import { requireSameTarget, wrappingDocument } from './stored-wrapping.ts'

/** The analyst's own pipeline, refitted through its command. Nothing starts until a fit, which needs approval. */
export function wrappedLearner(project: OpenProject, settingsFolder: string): Learner {
  const stored = project.store.get(wrappingDocument)
  if (stored?.kept.format !== 'command' || !stored.kept.canFit) {
    throw new WinnowError(
      'bad-setup',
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
  const learnerFor = ({ target }: Dataset, run: Run): Learner => {
    requireApproval(settingsFolder, command)
    requireSameTarget(stored, project.setup)
    if (target.name === project.setup.target) return pipeline
    run.notice(
      `Your pipeline predicts only the target, so boosted trees are used to predict "${target.name}".`,
    )
    return learnerNamed('boosted')
  }
  return {
    ...pipeline,
    predictOutOfFold: async (request, run, deliver) =>
      learnerFor(request.data, run).predictOutOfFold(request, run, deliver),
    fit: async (data, players, seed, run) => learnerFor(data, run).fit(data, players, seed, run),
  }
}
