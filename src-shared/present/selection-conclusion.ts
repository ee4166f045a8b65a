import type { Decision, TestKind } from '../api/selection.ts'
import { lossFormat, metricFormat, metricLabel, metricsFor, showsIn } from '../catalog/metrics.ts'
import { taskWords } from '../catalog/targets.ts'
import {
  countOf,
  formatCount,
  formatEstimate,
  formatIndex,
  formatList,
  formatPercent,
  formatSetting,
} from '../format.ts'
import { isShownSmall, isVisibleGain, materialShare } from '../margin.ts'
import { message, type Message } from '../message.ts'
import type { Conclusion, Departures, JudgedLoss, Warning } from '../selection-facts.ts'
import type { MetricName, Task } from '../setup.ts'
import { testWords } from './final-test.ts'
import { describeReason } from './selection-path.ts'
import { ownChoicePhrases } from './selection-stop.ts'

interface NamedTarget {
  name: string
  task: Task
  classes: string[] | null
}

export const describeUnsuitable = (metric: MetricName, target: NamedTarget): string =>
  `${metricLabel(metric, target.task)} does not suit "${target.name}", which ${target.classes ? `has ${target.classes.length} classes` : `is predicted as ${taskWords(target.task)}`}: choose among ${formatList(metricsFor(target))}.`

export const describeUnscorable = (metric: MetricName, { name, task }: NamedTarget): string =>
  `The rows that can be tested do not vary enough in "${name}" to give ${metricLabel(metric, task)}: use more rows, another split or another metric.`

/** Null where the interval shows neither a loss nor that it is small. */
function howWell(judged: JudgedLoss, metric: MetricName): string | null {
  const { value, low } = judged.loss
  if (isVisibleGain(judged, metric)) return 'better than'
  if (isShownSmall(judged)) return low > 0 ? 'almost as well as' : 'about as well as'
  return low > 0 && showsIn(metric, value) ? 'less well than' : null
}

function describeLoss(judged: JudgedLoss, metric: MetricName): string {
  const { loss, margin, isTolerance } = judged
  const format = lossFormat(metric)
  const limit = isTolerance
    ? `the tolerance of ${formatSetting(margin)}`
    : `${format(margin)}, which is ${formatPercent(materialShare)} of the gain over guessing`
  if (isVisibleGain(judged, metric))
    return `gain of ${formatEstimate({ value: -loss.value, low: -loss.high, high: -loss.low }, format)} is more than noise`
  const subject = `loss of ${formatEstimate(loss, format)}`
  if (isShownSmall(judged)) return `${subject} is within ${limit}`
  if (loss.low > margin) return `${subject} is over ${limit}`
  return `${subject} ${loss.low > 0 ? 'is more than noise, and' : 'may be noise, but'} may be over ${limit}`
}

function describeScores(conclusion: Conclusion, target: NamedTarget): string {
  const { test, kept, dropped, rows, evidence, effectiveRows, headline, pooled } = conclusion
  const tested = countOf(rows, testWords[test].row)
  if (!headline) return `The ${tested} do not vary enough to be scored.`
  const worth = effectiveRows === null ? '' : ` (as telling as ${formatCount(effectiveRows)} of equal weight)`
  const where = test === 'sealed' ? tested + worth : `${countOf(rows, 'row')}${worth}, in nested validation`
  const { metric, loss, judged } = headline
  const format = metricFormat(metric)
  const label = metricLabel(metric, target.task)
  const how = metric === 'sensitivity' && headline.baseline === 1 ? ' by flagging every row' : ''
  const guessing = `guessing scores ${format(headline.baseline)}${how}`
  const chosen = test === 'sealed' ? 'the kept columns' : 'the columns that each fold kept'
  const scores = `${label} is ${format(headline.kept.value)} with ${chosen} and ${format(headline.all.value)} with all; ${guessing}.`
  if (evidence === 'nothing')
    return `Nothing predicts the target, ${target.name}: on ${where}, no model does better than chance by more than noise. ${scores} The choice of columns means nothing.`
  const caution =
    evidence === 'unconfirmed' ? ' These rows are too few to confirm that either model beats guessing.' : ''
  if (dropped.length === 0)
    return `Every column is kept. On ${where}, ${label} is ${formatEstimate(headline.kept, format)}; ${guessing}.${caution}`
  const all = formatCount(kept.length + dropped.length)
  const isOne = kept.length === 1
  const comparison = howWell(judged, metric)
  const claim = comparison
    ? `${isOne ? 'predicts' : 'predict'} ${target.name} ${comparison}`
    : `${isOne ? 'is' : 'are'} kept for ${target.name}, and may lose up to ${lossFormat(metric)(judged.loss.high)} in ${label} against`
  const lead = `${formatCount(kept.length)} of the ${all} columns ${claim} all ${all}: ${formatList(kept, 8)}.`
  const parts = pooled
    ? `The loss is ${formatEstimate(loss, format)} there, and ${formatEstimate(pooled.nestedLoss, format)} in nested validation on ${countOf(pooled.nestedRows, 'other row')}. The pooled`
    : 'The'
  return `${lead} On ${where}, ${scores} ${parts} ${describeLoss(judged, metric)}.${caution}`
}

export function describeConclusion(conclusion: Conclusion, decision: Decision, target: NamedTarget): string {
  const scores = describeScores(conclusion, target)
  const negative = conclusion.perClass.find(({ name }) => name === target.classes?.[0])
  if (conclusion.headline?.metric !== 'sensitivity' || !negative) return scores
  // Sensitivity means nothing without the false alarms that bought it.
  return `${scores} At this cut-off of ${decision.cutoff}, specificity is ${formatIndex(negative.kept)} with the kept columns and ${formatIndex(negative.all)} with all.`
}

function describeDepartures({ size, ...own }: Departures): string {
  const repeated = [
    ...ownChoicePhrases(own),
    ...(size === null ? [] : [`stopped at ${countOf(size, 'column')}`]),
  ]
  return `This is not the choice that Winnow makes by itself. To follow it, each outer fold ${repeated.join('; and ')}. That was decided with every row in view, so the scores may be optimistic.`
}

function describeCollapse(
  { metric, tested, working }: Warning & { code: 'collapse' },
  task: Task,
  test: TestKind,
) {
  const scores = `${metricLabel(metric, task)} is ${formatEstimate(tested)} against ${formatIndex(working)}`
  return test === 'sealed'
    ? `The kept columns do far worse on the sealed rows than on the working rows: ${scores}. Either the sealed rows differ, as later ones can, or the choice fitted noise.`
    : `The choice does far worse in nested validation than on the rows that made it: ${scores}. It has fitted noise, so expect the lower figure.`
}

export function describeWarning(warning: Warning, task: Task, test: TestKind): Message {
  const { row } = testWords[test]
  const opened = test === 'sealed' ? 'sealed test' : 'test'
  switch (warning.code) {
    case 'not-automatic':
      return describeDepartures(warning)
    case 'missed':
      return `Consider bringing back ${formatList(warning.columns)}. ${describeReason(warning)}`
    case 'reopened':
      return `The ${opened} has been opened ${warning.times} times. A choice made after seeing it makes its score optimistic.`
    case 'wrapped-failed':
      return message`The wrapped model was not scored. ${warning.cause}`
    case 'wrapped-incomplete':
      return `The wrapped model gives no prediction for ${formatCount(warning.unpredicted)} of the ${countOf(warning.rows, row)}. Its scores leave them out, so they do not compare with the refits'.`
    case 'other-metric':
      return `These rows cannot give ${metricLabel(warning.wanted, task)}, so they are judged by ${metricLabel(warning.given, task)}, to which no tolerance applies.`
    case 'cutoff-moved':
      return `The cut-off was ${warning.atOpening} when the ${opened} was opened, and is now ${warning.now}. One that is chosen after seeing these rows makes their scores optimistic.`
    case 'collapse':
      return describeCollapse(warning, task, test)
    case 'class-missed':
      return `Class ${warning.slice.name} is found less often with the kept columns: ${formatPercent(warning.slice.kept)} of its ${countOf(warning.slice.rows, `${warning.where} row`)}, against ${formatPercent(warning.slice.all)} with all.`
    case 'subgroup-loses':
      return `Where ${warning.column} is ${warning.slice.name}, the kept columns lose ${formatEstimate(warning.slice.loss, lossFormat(warning.metric))} in ${metricLabel(warning.metric, task)}.`
    case 'subgroup-unscored':
      return `Where ${warning.column} is ${warning.name}, the ${row}s are too few to give a loss.`
  }
}
