import { explainSettingsSchema } from '../../../src-shared/api/cxplain.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import type { Context } from '../context.ts'
import { computeExplanation } from './compute.ts'
import { explanationDocument, explanationStatus } from './saved.ts'
import { findSubjects } from './subject.ts'

/**
 * The mean importance of each of the study's variables, from the working rows alone; 0 for one that the model does
 * not read. It trains an explainer unless the project has one that fits, and keeps it unless that would displace
 * one that is up to date.
 */
export async function cxplainRanking(context: Context): Promise<number[]> {
  const { project, run } = context
  const subjects = findSubjects(project)
  if (subjects.image || subjects.text !== null) {
    throw badRequest(
      "CXPlain explains this project's pixels or words, which are not columns to remove: order by sobol or shapley.",
    )
  }
  const saved = project.store.get(explanationDocument)
  const status = saved && explanationStatus(project, saved)
  const fresh = status?.stale === false ? saved : null
  const { settings, layout, ensemble } = fresh?.explanation ?? {}
  const fits =
    fresh && !status?.earlier && ensemble && settings?.rows === 'working' && layout?.kind === 'table'
  const explanation = fits
    ? fresh.explanation
    : await computeExplanation(context, explainSettingsSchema.parse({}), !fresh)
  explanation.warnings.forEach(run.notice)
  const importance = new Map(explanation.global.map(({ name, importance }) => [name, importance.value]))
  return project.study().working.variables.map(({ name }) => importance.get(name) ?? 0)
}
