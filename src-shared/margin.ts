import type { Decision } from './api/selection.ts'
import { lowerIsBetter, showsIn } from './catalog/metrics.ts'
import type { Estimate } from './estimate.ts'
import type { JudgedLoss } from './selection-facts.ts'
import type { MetricName } from './setup.ts'

/** A loss of more than this share of the gain over guessing matters. */
export const materialShare = 0.05

/** A tolerance is in its metric's units, and means nothing in another's. */
export const toleranceFor = (metric: MetricName, decision: Decision): number | null =>
  metric === decision.metric ? decision.tolerance : null

/** `scores` are those of the models that `loss` compares. The gain is that of the better one. */
export function judgeLoss(
  loss: Estimate,
  { metric, baseline, scores }: { metric: MetricName; baseline: number; scores: Estimate[] },
  decision: Decision,
): JudgedLoss {
  const tolerance = toleranceFor(metric, decision)
  const gains = scores.map(({ value }) => (lowerIsBetter(metric) ? baseline - value : value - baseline))
  return { loss, margin: tolerance ?? materialShare * Math.max(0, ...gains), isTolerance: tolerance !== null }
}

/** "About as well" needs the whole interval to say so. A loss that is merely not shown may still be large. */
export const isShownSmall = ({ loss, margin }: JudgedLoss): boolean => loss.high <= margin

/** "Better" needs a gain beyond noise, and one that shows in the metric's figures. */
export const isVisibleGain = ({ loss }: JudgedLoss, metric: MetricName): boolean =>
  loss.high < 0 && showsIn(metric, loss.value)

/** A loss that may be noise, or that lies within the margin, is no failure. */
export const isMaterial = ({ loss, margin }: Pick<JudgedLoss, 'loss' | 'margin'>): boolean =>
  loss.low > 0 && loss.value > margin
