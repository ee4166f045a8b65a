import { gunzipSync } from 'node:zlib'
import type { Ordering, Recommendation } from '../../../src-shared/api/selection.ts'
import { learnerLabels } from '../../../src-shared/catalog/learners.ts'
import { writeAtomically } from '../../compute/write-atomically.ts'
import { fittedModelOf } from '../../learners/fitted-model.ts'
import { storedModelSchema, type StoredModel } from '../../learners/stored-model.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { aliasesOf, createSelector, pinnedBy } from '../../selection/selector.ts'
import { selectColumns } from '../../selection/walk.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Context, OpenProject } from '../context.ts'
import { fitFinal } from './finish.ts'
import { isExportable } from './holdout-view.ts'
import { decisionOf, judgeOf } from './judging.ts'
import { columnsOf, selectionDocument } from './record.ts'
import { isStale } from './view.ts'
import { refuse } from './wizard.ts'

function requireFinal({ store }: OpenProject) {
  const record = store.get(selectionDocument)
  if (record?.final) return { record, final: record.final }
  throw refuse(
    'This project has no final choice of columns yet. Finish the exclusion, or run "winnow select" with --project.',
  )
}

const storedModel = ({ store }: OpenProject, file: string): StoredModel =>
  storedModelSchema.parse(JSON.parse(gunzipSync(store.getFile(file)).toString()))

export interface FinalChoice {
  kept: string[]
  ordering: Ordering
  full: FittedModel
  reduced: FittedModel
}

/** The models are those that met the sealed test, whatever has changed since. The caller closes them. */
export async function finalChoice(context: Context): Promise<FinalChoice> {
  const { project } = context
  const { record, final } = requireFinal(project)
  const { kept, models, strategy } = final
  if (!models && isStale(project, record))
    throw refuse(
      'The settings have changed since your pipeline was fitted, and its models are not stored. Run the exclusion again.',
    )
  const [full, reduced] = models
    ? [models.full, models.reduced].map((file) => fittedModelOf(storedModel(project, file)))
    : [await fitFinal(context, columnsOf(record)), await fitFinal(context, kept)]
  return { kept, ordering: strategy.ordering, full, reduced }
}

/** The final choice's strategy on other rows, under the project's settings. */
export async function selectAgain({ project, run }: Context, data: Dataset): Promise<Recommendation> {
  const { setup } = project
  const { record, final } = requireFinal(project)
  const isByExplainer = final.strategy.ordering === 'cxplain'
  if (isByExplainer)
    run.notice('The new rows are ordered by Sobol, since the CXPlain explainer belongs to the old ones.')
  const guide = {
    ...final.strategy,
    ordering: isByExplainer ? 'sobol' : final.strategy.ordering,
    selector: createSelector(data, project.learner(), setup, setup.seed),
    pinned: pinnedBy(aliasesOf(data), setup.keep),
    ranking: null,
    forecasts: false,
  }
  return (await selectColumns(guide, decisionOf(setup, judgeOf(project, record), setup.level), run))
    .recommendation
}

export async function exportModel(
  { project }: Context,
  path: string,
): Promise<{ path: string; columns: string[] }> {
  const { record, final } = requireFinal(project)
  if (!final.models || !isExportable(record)) {
    throw refuse(
      `"${learnerLabels[record.learner]}" cannot be exported as ONNX: choose the linear, tree, forest or boosted learner.`,
    )
  }
  const stored = storedModel(project, final.models.reduced)
  const { exportOnnx } = await import('../../learners/onnx/export.ts')
  await writeAtomically(path, [exportOnnx(stored)])
  project.store.log('export', 'Exported the reduced model as ONNX.')
  return { path, columns: fittedModelOf(stored).inputs }
}
