import type { ModelUse } from '../../../src-shared/api/model.ts'
import { badModel } from '../../../src-shared/errors.ts'
import { countOf, formatPercent } from '../../../src-shared/format.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { createEstimator } from '../../importance/estimators.ts'
import { disturbanceLosses } from '../../importance/model-use/disturbance.ts'
import { withPredictedTarget } from '../../importance/model-use/imitation.ts'
import { rankColumns } from '../../importance/ranking.ts'
import { standInLearner } from '../../learners/learners.ts'
import { columnsBehind } from '../../table/dataset.ts'
import { quotedList } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { currentModel, withModel } from './current-model.ts'
import { modelTable } from './model-table.ts'
import { modelRows } from './rows.ts'
import { predictWorkingRows } from './score.ts'
import { requireWrapping } from './stored-wrapping.ts'

const mostRows = 10_000
const fewestRows = 10
const faithfulImitation = 0.8

export async function measureModelUse(context: Context): Promise<ModelUse> {
  const { project, run } = context
  const study = project.study()
  const { setup } = study
  const { level, seed } = setup
  requireWrapping(project.store)
  return withModel(currentModel(context), async ({ model, name, inSample }) => {
    const whole = await modelTable(context)
    const { data, predictions, unpredicted } = await predictWorkingRows(
      model,
      whole,
      study,
      mostRows,
      run.signal,
    )
    if (data.rows < fewestRows)
      throw badModel(
        `The model gives predictions for only ${countOf(data.rows, 'row')}, which is too few to measure it: check its inputs for gaps.`,
      )
    const columnsOf = data.variables.map(({ features }) => columnsBehind(data, features))
    const table = modelRows(model, whole, data.tableRows)
    const losses = await disturbanceLosses({ model, table, data, level, seed }, columnsOf, run)

    const learner = learnerCatalog[setup.learner].isExternal ? standInLearner : project.learner()
    const estimator = createEstimator(
      withPredictedTarget(data, predictions),
      { ...setup, estimator: 'learner' },
      learner,
      seed,
    )
    const ranking = await rankColumns(estimator, learner, run)

    const studied = new Set(columnsOf.flat())
    const unstudied = model.inputs.filter((column) => !studied.has(column))
    const notes = [
      unstudied.length > 0 &&
        `The model also reads ${quotedList(unstudied)}, which the study leaves out and so does not measure.`,
      unpredicted > 0 &&
        `The model gives no prediction for ${countOf(unpredicted, 'row')}, which the figures leave out.`,
      (model.classes?.length ?? 0) > 2 &&
        'With more than two classes, the prediction that is reproduced is the likeliest class.',
      ranking.explained < faithfulImitation &&
        `The learner reproduces only ${formatPercent(Math.max(0, ranking.explained))} of the model's predictions, so read the indices that rest on it with care.`,
    ].filter((note) => note !== false)
    return {
      model: name,
      inSample,
      rows: data.rows,
      level,
      learner: learnerCatalog[learner.name].label,
      explained: ranking.explained,
      shapley: ranking.shapley,
      features: ranking.features.map(({ name, total, firstOrder, shapley }, variable) => ({
        name,
        total,
        firstOrder,
        shapley,
        ...losses[variable],
      })),
      notes,
    }
  })
}
