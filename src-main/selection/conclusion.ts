import type { Comparison, Holdout } from '../../src-shared/api/selection.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { countOf, formatEstimate, formatIndex, formatList } from '../../src-shared/format.ts'
import { metricFormat, metricLabel } from '../../src-shared/catalog/metrics.ts'
import type { MetricName } from '../../src-shared/setup.ts'
import { pairedInterval } from '../evaluation/intervals.ts'
import { ordersRows } from '../evaluation/rare-class.ts'
import { squaredErrors } from '../evaluation/metrics/metrics.ts'
import type { Rivals } from './compare.ts'
import type { Judge, Truth } from './judge.ts'
import { noiseLevel, type Decision } from './stop.ts'

/** `unconfirmed`: the working rows show a signal, and the sealed ones are too few to tell. */
export type Evidence = 'predicts' | 'unconfirmed' | 'nothing'

/** `start` is the measurement of all the columns, the one score on the path that no choice has flattered. */
export function weighEvidence(
  truth: Truth,
  predictions: Rivals & { baseline: Float64Array },
  { judge, start }: { judge: Judge; start: string },
  level: number,
): Evidence {
  const guessing = squaredErrors(truth, predictions.baseline)
  const gains = (at: number) =>
    [predictions.all, predictions.kept].map((predicted) => {
      const saved = squaredErrors(truth, predicted).map((error, row) => guessing[row] - error)
      return pairedInterval(truth, saved, at)
    })
  const working = judge.loss('r2', start, judge.baseline, level)
  // On its own word the sealed test must meet the stricter level, since it gets two tries.
  if (gains(working.low > 0 ? level : noiseLevel(level)).some(({ low }) => low > 0)) return 'predicts'
  if (
    [predictions.all, predictions.kept].some((predicted) =>
      ordersRows(truth, predicted, predictions.baseline),
    )
  )
    return 'predicts'
  const isPlausible = gains(level).some(({ high }) => high > 0)
  const hasSignal =
    judge.loss('r2', start, judge.baseline, noiseLevel(level)).low > 0 || judge.ordersRows(start)
  return isPlausible && hasSignal ? 'unconfirmed' : 'nothing'
}

export const isTolerated = (metric: MetricName, loss: Estimate, decision: Decision): boolean =>
  metric === decision.metric && decision.tolerance !== null && loss.high <= decision.tolerance

function judgeLoss(loss: Estimate, tolerance: number | null, format: (value: number) => string): string {
  if (tolerance !== null) {
    const limit = `the tolerance of ${format(tolerance)}`
    if (loss.high <= tolerance) return `is within ${limit}`
    return loss.low > tolerance ? `is over ${limit}` : `may be over ${limit}`
  }
  if (loss.low > 0) return 'is more than noise'
  return loss.high < 0 ? 'is a gain' : 'cannot be told from nothing'
}

export interface Findings extends Pick<Holdout, 'kept' | 'dropped' | 'rows' | 'perClass'> {
  target: Truth['target']
  evidence: Evidence
  /** Undefined where the sealed rows can give no metric. */
  headline: Comparison | undefined
}

function weighScores(
  { kept, dropped, rows, target, evidence, headline }: Findings,
  decision: Decision,
): string {
  const sealed = countOf(rows, 'sealed row')
  if (!headline) return `The ${sealed} do not vary enough to be scored.`
  const format = metricFormat(headline.metric)
  const label = metricLabel(headline.metric, target.task)
  const how = headline.metric === 'sensitivity' && headline.baseline === 1 ? ' by flagging every row' : ''
  const guessing = `guessing scores ${format(headline.baseline)}${how}`
  if (evidence === 'nothing') {
    return `Nothing predicts the target, ${target.name}: on ${sealed}, no model does better than chance by more than noise. ${label} is ${format(headline.kept.value)} with the kept columns and ${format(headline.all.value)} with all; ${guessing}. The choice of columns means nothing.`
  }
  const caution =
    evidence === 'unconfirmed' ? ' These rows are too few to confirm that either model beats guessing.' : ''
  if (dropped.length === 0)
    return `Every column is kept. On ${sealed}, ${label} is ${formatEstimate(headline.all, format)}; ${guessing}.${caution}`
  const tolerance = headline.metric === decision.metric ? decision.tolerance : null
  const all = kept.length + dropped.length
  const worse = isTolerated(headline.metric, headline.loss, decision) ? 'almost as well as' : 'less well than'
  const howWell = headline.loss.low > 0 ? worse : headline.loss.high < 0 ? 'better than' : 'about as well as'
  const lead = `${kept.length} of the ${all} columns ${kept.length === 1 ? 'predicts' : 'predict'} ${target.name} ${howWell} all ${all}: ${formatList(kept, 8)}.`
  return `${lead} On ${sealed}, ${label} is ${format(headline.kept.value)} with the kept columns and ${format(headline.all.value)} with all; ${guessing}. The loss of ${formatEstimate(headline.loss, format)} ${judgeLoss(headline.loss, tolerance, format)}.${caution}`
}

export function concludeHoldout(findings: Findings, decision: Decision): string {
  const { headline, perClass, target } = findings
  const scores = weighScores(findings, decision)
  const negative = perClass.find(({ name }) => name === target.classes?.[0])
  if (headline?.metric !== 'sensitivity' || !negative) return scores
  // Sensitivity means nothing without the false alarms that bought it.
  return `${scores} At this cut-off of ${decision.cutoff}, specificity is ${formatIndex(negative.kept)} with the kept columns and ${formatIndex(negative.all)} with all.`
}
