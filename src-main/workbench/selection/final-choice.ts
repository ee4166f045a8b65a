import { gunzipSync } from 'node:zlib'
import type { TestKind } from '../../../src-shared/api/selection.ts'
import { exportingLearners, learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { formatList } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeEarlier } from '../../../src-shared/present/saved.ts'
import type { Stop } from '../../../src-shared/selection-facts.ts'
import { writeAtomically } from '../../compute/write-atomically.ts'
import type { Truth } from '../../evaluation/comparison.ts'
import { fittedModelOf } from '../../learners/fitted-model.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { storedModelSchema, type StoredModel } from '../../learners/stored-model.ts'
import { fitFinal } from '../../selection/final-models.ts'
import { aliasesOf, createProblem, pinnedBy } from '../../selection/problem.ts'
import { selectColumns } from '../../selection/walk.ts'
import { arraysIn, loadTruth } from '../../store/arrays.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Context, OpenProject } from '../context.ts'
import { requireDecision } from './decision.ts'
import { columnsOf, selectionDocument, selectionStatus, testOfFinal } from './record.ts'
import { problemOf } from './wizard.ts'

function requireFinal({ store }: OpenProject) {
  const record = store.get(selectionDocument)
  if (record?.final) return { record, final: record.final }
  throw badRequest(
    message`This project has no final choice of columns yet. Finish the exclusion[, or run ${remedy('save-selection')}].`,
  )
}

const storedModel = ({ store }: OpenProject, file: string): StoredModel =>
  storedModelSchema.parse(JSON.parse(gunzipSync(store.getFile(file)).toString()))

export interface FinalChoice {
  kept: string[]
  full: FittedModel
  reduced: FittedModel
  /** The kept columns in the final test. */
  tested: { test: TestKind; truth: Truth; kept: Float64Array }
}

/** The models are those of the final choice, even under an earlier method. The caller closes them. */
export async function finalChoice({ project, run }: Context): Promise<FinalChoice> {
  const { record, final } = requireFinal(project)
  const { kept, models } = final
  const { stale, earlier } = selectionStatus(project, record)
  if (stale)
    throw badRequest(
      'The settings have changed since the final choice was made. Put them back, or finish the exclusion again.',
    )
  requireDecision(project.setup, project.study().all.target)
  if (earlier) run.notice(describeEarlier('the final choice and its models'))
  const arrays = arraysIn(project.store)
  const tested = {
    test: testOfFinal(final),
    truth: loadTruth(arrays, final.truth),
    kept: arrays.get(final.predictions.kept),
  }
  const refit = (columns: string[]) => fitFinal(problemOf(project), columns, run)
  const [full, reduced] = models
    ? [models.full, models.reduced].map((file) => fittedModelOf(storedModel(project, file)))
    : [await refit(columnsOf(record)), await refit(kept)]
  return { kept, full, reduced, tested }
}

/** The final choice's strategy on other rows, under the project's settings. */
export async function selectAgain({ project, run }: Context, data: Dataset): Promise<Stop> {
  const { setup } = project
  const { final } = requireFinal(project)
  const isByExplainer = final.strategy.ordering === 'cxplain'
  if (isByExplainer)
    run.notice('The new rows are ordered by Sobol, since the CXPlain explainer belongs to the old ones.')
  const search = {
    ...final.strategy,
    ordering: isByExplainer ? 'sobol' : final.strategy.ordering,
    problem: createProblem(data, project.learner(), setup, setup.seed),
    pinned: pinnedBy(aliasesOf(data), setup.keep),
    ranking: null,
    forecasts: false,
  }
  return selectColumns(search, setup, run)
}

export async function exportModel(
  { project }: Context,
  path: string,
): Promise<{ path: string; columns: string[] }> {
  const { record, final } = requireFinal(project)
  const { label, exports } = learnerCatalog[record.learner]
  if (!final.models || !exports)
    throw badRequest(
      `"${label}" cannot be exported as ONNX. These learners can: ${formatList(exportingLearners)}.`,
    )
  const stored = storedModel(project, final.models.reduced)
  const { exportOnnx } = await import('../../learners/onnx/export.ts')
  await writeAtomically(path, [exportOnnx(stored)])
  project.store.log('export', 'Exported the reduced model as ONNX.')
  return { path, columns: fittedModelOf(stored).inputs }
}
