import type { Decision } from '../api/selection.ts'
import { metricFormat, metricLabel, metricsFor } from '../catalog/metrics.ts'
import { countOf, formatCount, formatEstimate, formatIndex, formatList, formatPercent } from '../format.ts'
import { message, type Message } from '../message.ts'
import type { Conclusion, Standing, Warning } from '../selection-facts.ts'
import type { MetricName, Task } from '../setup.ts'
import { describeReason } from './selection-path.ts'

interface NamedTarget {
  name: string
  task: Task
  classes: string[] | null
}

export const describeUnsuitable = (metric: MetricName, target: NamedTarget): string =>
  `${metricLabel(metric, target.task)} does not suit "${target.name}", which ${target.classes ? `has ${target.classes.length} classes` : 'is a number'}: choose among ${formatList(metricsFor(target))}.`

export const describeUnscorable = (metric: MetricName, { name, task }: NamedTarget): string =>
  `The rows that can be tested do not vary enough in "${name}" to give ${metricLabel(metric, task)}: use more rows, another split or another metric.`

function describeScores(conclusion: Conclusion, { tolerance }: Decision, target: NamedTarget): string {
  const { kept, dropped, rows, evidence, headline } = conclusion
  const sealed = countOf(rows, 'sealed row')
  if (!headline) return `The ${sealed} do not vary enough to be scored.`
  const { metric, loss, standing } = headline
  const format = metricFormat(metric)
  const label = metricLabel(metric, target.task)
  const how = metric === 'sensitivity' && headline.baseline === 1 ? ' by flagging every row' : ''
  const guessing = `guessing scores ${format(headline.baseline)}${how}`
  const scores = `${label} is ${format(headline.kept.value)} with the kept columns and ${format(headline.all.value)} with all; ${guessing}.`
  if (evidence === 'nothing')
    return `Nothing predicts the target, ${target.name}: on ${sealed}, no model does better than chance by more than noise. ${scores} The choice of columns means nothing.`
  const caution =
    evidence === 'unconfirmed' ? ' These rows are too few to confirm that either model beats guessing.' : ''
  if (dropped.length === 0)
    return `Every column is kept. On ${sealed}, ${label} is ${formatEstimate(headline.all, format)}; ${guessing}.${caution}`
  const limit = `the tolerance of ${format(tolerance ?? 0)}`
  const verdicts: Record<Standing, string> = {
    better: 'is a gain',
    'within-noise': 'cannot be told from nothing',
    worse: 'is more than noise',
    'within-tolerance': `is within ${limit}`,
    'maybe-over-tolerance': `may be over ${limit}`,
    'over-tolerance': `is over ${limit}`,
  }
  const all = kept.length + dropped.length
  const worse = standing === 'within-tolerance' ? 'almost as well as' : 'less well than'
  const howWell = loss.low > 0 ? worse : loss.high < 0 ? 'better than' : 'about as well as'
  const lead = `${kept.length} of the ${all} columns ${kept.length === 1 ? 'predicts' : 'predict'} ${target.name} ${howWell} all ${all}: ${formatList(kept, 8)}.`
  return `${lead} On ${sealed}, ${scores} The loss of ${formatEstimate(loss, format)} ${verdicts[standing]}.${caution}`
}

export function describeConclusion(conclusion: Conclusion, decision: Decision, target: NamedTarget): string {
  const scores = describeScores(conclusion, decision, target)
  const negative = conclusion.perClass.find(({ name }) => name === target.classes?.[0])
  if (conclusion.headline?.metric !== 'sensitivity' || !negative) return scores
  // Sensitivity means nothing without the false alarms that bought it.
  return `${scores} At this cut-off of ${decision.cutoff}, specificity is ${formatIndex(negative.kept)} with the kept columns and ${formatIndex(negative.all)} with all.`
}

export function describeWarning(warning: Warning, task: Task): Message {
  switch (warning.code) {
    case 'missed':
      return `Consider bringing back ${formatList(warning.columns)}. ${describeReason(warning)}`
    case 'reopened':
      return `The sealed test has been opened ${warning.times} times. A choice made after seeing it makes its score optimistic.`
    case 'wrapped-failed':
      return message`The wrapped model was not scored. ${warning.cause}`
    case 'wrapped-incomplete':
      return `The wrapped model gives no prediction for ${formatCount(warning.unpredicted)} of the ${countOf(warning.rows, 'sealed row')}. Its scores leave them out, so they do not compare with the refits'.`
    case 'other-metric':
      return `These rows cannot give ${metricLabel(warning.wanted, task)}, so they are judged by ${metricLabel(warning.given, task)}, to which no tolerance applies.`
    case 'cutoff-moved':
      return `The cut-off was ${warning.atOpening} when the sealed test was opened, and is now ${warning.now}. One that is chosen after seeing these rows makes their scores optimistic.`
    case 'collapse':
      return `The kept columns do far worse on the sealed rows than on the working rows: ${metricLabel(warning.metric, task)} is ${formatEstimate(warning.sealed)} against ${formatIndex(warning.working)}. Either the sealed rows differ, as later ones can, or the choice fitted noise.`
    case 'class-missed':
      return `Class ${warning.slice.name} is found less often with the kept columns: ${formatPercent(warning.slice.kept)} of its ${countOf(warning.slice.rows, `${warning.where} row`)}, against ${formatPercent(warning.slice.all)} with all.`
    case 'subgroup-loses':
      return `Where ${warning.column} is ${warning.slice.name}, the kept columns lose ${formatEstimate(warning.slice.loss, metricFormat(warning.metric))} in ${metricLabel(warning.metric, task)}.`
    case 'subgroup-unscored':
      return `Where ${warning.column} is ${warning.name}, the sealed rows are too few to give a loss.`
  }
}
