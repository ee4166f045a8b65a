import { explainSettingsSchema, type Explanation } from '../../../src-shared/api/cxplain.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { explainModel } from '../../cxplain/explain.ts'
import { tableSubject } from '../../cxplain/subjects.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Context } from '../context.ts'
import { fittedLearner, withModel } from '../model/current-model.ts'
import { variablesOf } from '../model/rows.ts'
import { computeExplanation } from './compute.ts'
import { ablationFor } from './measuring.ts'
import { recipeFor } from './recipe.ts'
import { explanationStatus, savedBy } from './saved.ts'
import { findSubjects, populationOf } from './subject.ts'

const defaults = explainSettingsSchema.parse({})
const rowsOfPart = 500

/** 0 for a variable that the model does not read. */
function byVariable({ variables }: Dataset, { global }: Pick<Explanation, 'global'>): number[] {
  const importance = new Map(global.map(({ name, importance }) => [name, importance.value]))
  return variables.map(({ name }) => importance.get(name) ?? 0)
}

/**
 * The mean importance of each of the study's variables, from the working rows alone. It trains an explainer unless
 * the project has one that fits, and keeps it unless that would displace one that is not out of date.
 */
export async function cxplainRanking(context: Context): Promise<number[]> {
  const { project, run } = context
  const subjects = findSubjects(project)
  if (subjects.image || subjects.text !== null) {
    throw badRequest(
      "CXPlain explains this project's pixels or words, which are not columns to remove: order by sobol or shapley.",
    )
  }
  const saved = savedBy(project.store, 'cxplain')
  const status = saved && explanationStatus(project, saved)
  const fresh = status?.stale === false ? saved?.explanation : undefined
  const fits = fresh && !status?.earlier && fresh.settings.rows === 'working' && fresh.layout.kind === 'table'
  const explanation = fits ? fresh : await computeExplanation(context, defaults, !fresh)
  explanation.warnings.forEach(run.notice)
  return byVariable(project.study().working, explanation)
}

/**
 * The same from some of the rows alone. The learner is fitted to them, since a wrapped model may have seen the
 * others. An explainer's mean only estimates that of its targets, so none is trained.
 */
export function cxplainRankingOn(data: Dataset, context: Context): Promise<number[]> {
  const study = context.project.study()
  const { table, setup } = study
  return withModel(fittedLearner(context, data), async ({ model }) => {
    if (model.inputs.length === 0) return byVariable(data, { global: [] })
    const subject = tableSubject(
      populationOf(table, data.tableRows, setup),
      variablesOf(model.inputs, study),
      null,
    )
    const recipe = recipeFor(defaults, data.target)
    const ablation = await ablationFor(context, { table, model, data, subject, recipe })
    const request = {
      subject,
      ablation,
      data,
      ensemble: null,
      mostRows: rowsOfPart,
      level: setup.level,
      seed: setup.seed,
    }
    return byVariable(data, await explainModel(request, context.run))
  })
}
