import type { ExplainSettings } from '../../../src-shared/api/cxplain.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import { sampleVariance } from '../../compute/statistics.ts'
import { fitBagOfWords } from '../../cxplain/bag-of-words.ts'
import type { Subject } from '../../cxplain/subjects.ts'
import type { Ablation } from '../../cxplain/targets.ts'
import type { Model } from '../../models/model.ts'
import { columnNamed } from '../../table/columns.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Table } from '../../table/table.ts'
import { kindOf, lossFittedTo, mapRows } from '../../targets/kinds.ts'
import type { Context } from '../context.ts'
import { currentModel, wrappedModel } from '../model/current-model.ts'
import { modelTable } from '../model/model-table.ts'
import { modelRows } from '../model/rows.ts'
import type { Study } from '../study.ts'
import { recipeFor, type Recipe } from './recipe.ts'
import { chosenSubject, subjectOf } from './subject.ts'

export interface Measuring {
  modelName: string
  data: Dataset
  subject: Subject
  recipe: Recipe
  /** Of the project's own table. */
  ablation: Ablation
}

const rowsInScope = (study: Study, settings: ExplainSettings): Dataset =>
  settings.rows === 'all' ? study.all : study.working

/** By row of the table; NaN for a row that is not among `data`'s, such as a sealed one. */
const targetByTableRow = ({ table }: Study, data: Dataset) =>
  mapRows(data.target, (values) => {
    const spread = new Float64Array(table.rows).fill(NaN)
    data.tableRows.forEach((row, place) => (spread[row] = values[place]))
    return spread
  })

/** A loss with parameters, such as a baseline hazard, keeps those of the unmasked rows. */
async function ownLossOf(model: Model, table: Table, data: Dataset, { run }: Context) {
  const kind = kindOf(data.target)
  if ('rowLoss' in kind) return kind.rowLoss
  return lossFittedTo(data, (await model.predict(modelRows(model, table, data.tableRows), run.signal)).values)
}

export async function ablationFor(
  context: Context,
  {
    table,
    model,
    data,
    subject,
    recipe,
  }: Pick<Ablation, 'table' | 'model'> & Pick<Measuring, 'data' | 'subject' | 'recipe'>,
): Promise<Ablation> {
  const study = context.project.study()
  const target = targetByTableRow(study, data)
  return {
    table,
    tableKey: study.dataKey,
    labels: recipe.against === 'label' ? target.values : null,
    target,
    ownLoss: await ownLossOf(model, table, data, context),
    model,
    masker: subject.maskerFor(table),
    loss: recipe.loss,
    unit: predictsProbabilities(data.target)
      ? 1
      : Math.min(1, Math.sqrt(sampleVariance(data.target.values))) || 1,
    joint: recipe.joint,
  }
}

/** Opens the project's model for as long as `use` runs. */
export async function withMeasuring<Result>(
  context: Context,
  settings: ExplainSettings,
  use: (measuring: Measuring) => Promise<Result>,
): Promise<Result> {
  const study = context.project.study()
  const data = rowsInScope(study, settings)
  const recipe = recipeFor(settings, data.target)
  const { model, name } = await openModel(context, settings, data)
  try {
    const table = await modelTable(context)
    const subject = subjectOf(context.project, table, settings, model.inputs)
    const ablation = await ablationFor(context, { table, model, data, subject, recipe })
    return await use({ modelName: name, data, subject, recipe, ablation })
  } finally {
    await model.close()
  }
}

async function openModel(
  context: Context,
  settings: ExplainSettings,
  data: Dataset,
): Promise<{ model: Model; name: string }> {
  const { project, run } = context
  const { text } = chosenSubject(project, settings)
  if (text === null) return currentModel(context, data)
  const wrapped = await wrappedModel(context)
  if (wrapped) return wrapped
  const { table, setup } = project.study()
  return {
    model: await fitBagOfWords(project.learner(), columnNamed(table, text), data, setup.seed, run),
    name: `${learnerCatalog[setup.learner].label} on word counts`,
  }
}
