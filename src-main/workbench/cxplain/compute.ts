import type { ExplainerName, ExplainSettings, Explanation } from '../../../src-shared/api/cxplain.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { describeTargets, explainerLabels } from '../../../src-shared/present/explanations.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { explainModel } from '../../cxplain/explain.ts'
import type { Subject } from '../../cxplain/subjects.ts'
import type { Target } from '../../table/dataset.ts'
import type { Context } from '../context.ts'
import { withMeasuring } from './measuring.ts'
import type { Recipe } from './recipe.ts'
import { save } from './saved.ts'

const subjectNouns = { table: 'columns', image: 'an image', text: 'a text' }

function explainerFor({ explainers, layout }: Subject, chosen: ExplainerName | null): ExplainerName {
  if (chosen === null || explainers.includes(chosen)) return chosen ?? explainers[0]
  const asImage =
    chosen === 'unet' && layout.kind === 'table' ? message`[, or give ${remedy('explain-image')}]` : ''
  throw badRequest(
    message`The ${chosen} explainer cannot explain ${subjectNouns[layout.kind]}: use ${explainers.join(' or ')}${asImage}.`,
  )
}

function changeIn({ name, classes, task, sources }: Target, { against }: Recipe): string {
  if (task === 'survival') return 'the predicted hazard'
  if (!classes) return `the predicted ${name}${sources?.exposure ? ` per ${sources.exposure.column}` : ''}`
  if (classes.length === 2) return `the probability of ${name} = ${classes[1]}`
  return `the probability of ${against === 'label' ? "the row's own" : 'the likeliest'} class`
}

function logEntry(explanation: Explanation): string {
  const { ensemble, targetRows, settings } = explanation
  const what = ensemble
    ? `Trained a CXPlain ensemble (${ensemble.members} × ${explainerLabels[ensemble.explainer]})`
    : 'Measured importance'
  const rows = `${countOf(targetRows, 'row')}${settings.rows === 'all' ? ', with none held back for a test' : ''}`
  return `${what} on ${rows}. ${describeTargets(explanation)}`
}

/** With `keep`, the result replaces the project's explanation. */
export function computeExplanation(
  context: Context,
  settings: ExplainSettings,
  keep = true,
): Promise<Explanation> {
  const { project, run } = context
  return withMeasuring(context, settings, async ({ modelName, data, subject, recipe, ablation }) => {
    const level = settings.level ?? project.setup.level
    const ensemble =
      settings.method === 'granger'
        ? null
        : { explainer: explainerFor(subject, settings.explainer), members: settings.members }
    const { explainer, examples, ...explained } = await explainModel(
      { subject, ablation, data, ensemble, mostRows: settings.trainRows, level, seed: project.setup.seed },
      run,
    )
    const explanation = {
      ...explained,
      settings,
      layout: subject.layout,
      model: modelName,
      mask: subject.mask,
      changeIn: changeIn(data.target, recipe),
      ...recipe,
      level,
    }
    if (keep)
      save(project, { explanation, columns: subject.columns, explainer, examples }, logEntry(explanation))
    return explanation
  })
}
