import type { ExplainSettings, Explanation, LossName } from '../../../src-shared/api/cxplain.ts'
import { targetCatalog, taskWords } from '../../../src-shared/catalog/targets.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import type { Target } from '../../table/dataset.ts'

/** How Ω is measured. */
export type Recipe = Pick<Explanation, 'loss' | 'joint' | 'against'>

/** The defaults are those that win the deletion tests of `bench/deletion.ts` and `bench/mnist.ts`. */
export function recipeFor(settings: ExplainSettings, { name, task }: Target): Recipe {
  const losses: readonly LossName[] = targetCatalog[task].explainLosses
  if (settings.loss && !losses.includes(settings.loss)) {
    throw badRequest(
      `The ${settings.loss} loss does not suit "${name}", which is predicted as ${taskWords(task)}: use ${losses.join(' or ')}.`,
    )
  }
  // A target's own loss takes a whole outcome, such as a time and an event, which no prediction gives.
  const needsLabels =
    settings.method === 'granger' || settings.paper || (settings.loss ?? losses[0]) === 'own'
  const joint = settings.joint ?? !needsLabels
  // Joint targets add up Δ at very different levels of confidence, which only log-odds put on one scale.
  const loss = settings.loss ?? (joint && losses.includes('log-odds') ? 'log-odds' : losses[0])
  return { loss, joint, against: needsLabels ? 'label' : 'prediction' }
}
