import { gunzipSync } from 'node:zlib'
import { badRequest } from '../../../src-shared/errors.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeEarlier } from '../../../src-shared/present/saved.ts'
import { mapRivals } from '../../evaluation/comparison.ts'
import { namesOf } from '../../evaluation/cross-validation.ts'
import { fitColumns, type FinalModel } from '../../final-model/final-model.ts'
import { fittedModelOf } from '../../learners/fitted-model.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { storedModelSchema } from '../../learners/stored-model.ts'
import { arraysIn, loadTruth } from '../../store/arrays.ts'
import type { Context, OpenProject } from '../context.ts'
import { archiveOf } from '../selection/decision.ts'
import { selectionDocument, selectionStatus, testOfFinal } from '../selection/record.ts'
import { finalLearner } from './simpler.ts'

/** The final choice, unless there is none or it is out of date. */
export function requireFinal(project: OpenProject) {
  const record = project.store.get(selectionDocument)
  if (!record?.final)
    throw badRequest(
      message`This project has no final choice of columns yet. Finish the exclusion[, or run ${remedy('save-selection')}].`,
    )
  const { stale, earlier } = selectionStatus(project, record)
  if (stale)
    throw badRequest(
      'The settings have changed since the final choice was made. Put them back, or finish the exclusion again.',
    )
  return { record, final: record.final, earlier }
}

const storedFit = ({ project, run }: Context, file: string): FittedModel =>
  fittedModelOf(
    storedModelSchema.parse(JSON.parse(gunzipSync(project.store.getFile(file)).toString())),
    run.pool,
  )

/** All of the final model but its fit, which may take a program of the analyst's. */
export function savedFinalModel({ project }: Context): Omit<FinalModel, 'fit'> {
  const { store, setup } = project
  const { record, final } = requireFinal(project)
  const hasEveryRow = final.isRefitted || !final.models
  const arrays = arraysIn(store)
  const archive = archiveOf(store, record, setup.cutoff)
  return {
    learner: finalLearner(project, final.simpler),
    kept: final.kept,
    data: project.study()[hasEveryRow ? 'all' : 'working'],
    hasEveryRow,
    cutoff: setup.cutoff,
    tested: {
      test: testOfFinal(final),
      truth: loadTruth(arrays, final.truth),
      predictions: mapRivals(final.predictions, arrays.get),
    },
    outOfFold: {
      truth: archive.truth,
      predictions: final.outOfFold ? arrays.get(final.outOfFold) : archive.predictions(final.kept)[0],
    },
  }
}

/** Runs `use` with the project's final model. One that lives in the analyst's own program is fitted again first. */
export async function withFinalModel<Result>(
  context: Context,
  use: (model: FinalModel) => Result | Promise<Result>,
): Promise<Result> {
  const { project, run } = context
  const { final, earlier } = requireFinal(project)
  if (earlier) run.notice(describeEarlier('the final choice and its models'))
  const saved = savedFinalModel(context)
  const fit = final.models
    ? storedFit(context, final.models.reduced)
    : await fitColumns({ ...saved, seed: project.setup.seed }, saved.kept, run)
  try {
    return await use({ ...saved, fit })
  } finally {
    await fit.close()
  }
}

/** The final model's rival with every column, on the same rows. The caller closes it. */
export async function fitWithAllColumns(context: Context, { data }: FinalModel): Promise<FittedModel> {
  const { project, run } = context
  const file = requireFinal(project).final.models?.full
  if (file) return storedFit(context, file)
  run.progress({ stage: 'Fitting the model with all columns', done: 0, total: 1 })
  return fitColumns({ data, learner: project.learner(), seed: project.setup.seed }, namesOf(data), run)
}
