import type { Branch, Decision, Optimism, OwnChoices, Survival } from '../api/selection.ts'
import { lossFormat, metricLabel, rankingMetric, showsIn } from '../catalog/metrics.ts'
import { countOf, formatInterval, formatList, formatPercent, formatSetting } from '../format.ts'
import type { Doubt, Stop } from '../selection-facts.ts'
import type { Task } from '../setup.ts'
import type { TextTable } from './tables.ts'

function describeCost(stop: Stop, { metric, tolerance, stop: name }: Decision, task: Task): string {
  const { best, loss, gain, stops, position, ruledOut } = stop
  const format = lossFormat(metric)
  const limit = `the tolerance of ${formatSetting(tolerance ?? 0)}`
  const rankedBy = rankingMetric(metric)
  const scoresBest = `scores best${rankedBy === metric ? '' : ` in ${metricLabel(rankedBy, task).toLowerCase()}`}${ruledOut ? ' of those that your choices allow' : ''}`
  if (best === null) {
    const excess = tolerance === null ? 'gives up too much for its size' : `may lose more than ${limit}`
    return `This set ${scoresBest}${stop.hasSmaller ? `, and against it every smaller one ${excess}` : ''}.`
  }
  const against = `Against the set that ${scoresBest} (${countOf(best, 'column')}) it gives up`
  const isVisible = showsIn(metric, loss.value)
  const amount = loss.value <= 0 ? 'nothing' : isVisible ? format(loss.value) : 'next to nothing'
  const share =
    gain > 0 && loss.value > 0 && isVisible
      ? `, or ${formatPercent(loss.value / gain)} of the gain over guessing`
      : ''
  const cost = `${against} ${amount} in ${metricLabel(metric, task)}`
  const interval = `(${formatPercent(stop.lossLevel)} interval ${formatInterval(loss, format)})`
  if (tolerance !== null) return `${cost} ${interval}, which is under ${limit}.`
  const isLeaner = name === 'lean' && position !== stops?.best.position
  const lean = isLeaner
    ? ` It is the lean stop: the rows cannot tell it from the best, but it may cost up to ${format(loss.high)}.`
    : ''
  return `${cost} ${interval}${share}.${lean}`
}

function describeLimits({ isConstrained, ruledOut, isOutdated }: Stop, { metric }: Decision): string[] {
  return [
    isConstrained && 'The steps chosen by hand are taken as given.',
    ruledOut &&
      showsIn(rankingMetric(metric), ruledOut.gain) &&
      `A set of ${countOf(ruledOut.columns, 'column')} that your choices rule out is better by ${lossFormat(rankingMetric(metric))(ruledOut.gain)}.`,
    isOutdated && 'Your pins, costs or steps by hand have changed since some of the suggestions were made.',
  ].filter((sentence) => typeof sentence === 'string')
}

function describeOtherStop({ stops, position }: Stop, { metric, tolerance }: Decision): string[] {
  if (!stops || tolerance !== null) return []
  const { best, lean } = stops
  if (best.position !== position) return [`The best stop keeps ${best.columns}.`]
  const risk = lossFormat(metric)(lean.loss.high)
  return lean.position === position
    ? []
    : [`The lean stop keeps ${lean.columns}, and may cost up to ${risk}.`]
}

export function describeStop(stop: Stop, decision: Decision, task: Task): string {
  const { kept, all, bound, doubt } = stop
  const { metric } = decision
  const keep = stop.provisional ? 'So far, keep' : 'Keep'
  if (doubt === 'no-signal')
    return `Nothing predicts the target${stop.provisional ? ' so far' : ''}: no set of columns does better than guessing by more than noise.`
  const advice =
    kept.length === all
      ? `${keep} ${all === 1 ? 'the one column' : `all ${all} columns`}.`
      : `${keep} ${kept.length} of the ${all} columns: ${formatList(kept, 8)}.`
  const doubts: Record<Exclude<Doubt, 'no-signal'>, string> = {
    'heavy-rows': `the weights are so uneven that the rows tell only as much as ${countOf(Math.round(stop.effectiveRows), 'row')} of equal weight.`,
    'alike-neighbours':
      'neighbouring rows are alike, and most of the gain is lost when whole stretches of them are tested.',
    'lucky-choice':
      'with every column the learner does no better than guessing, so the gain may be the luck of choosing. The final test will tell.',
    'blind-metric': `the columns tell something, but by ${metricLabel(metric, task)} no set does clearly better than guessing, so it cannot judge them. Decide on AUC or log loss, or move the cut-off.`,
    'wide-bound': `the rows cannot rule out a loss of ${lossFormat(metric)(bound)}. Set a tolerance to keep a safer set.`,
    'tolerance-unproven':
      'a smaller set may lose nothing, but the rows are too few to show that it meets the tolerance.',
  }
  return [
    advice,
    describeCost(stop, decision, task),
    ...describeOtherStop(stop, decision),
    ...describeLimits(stop, decision),
    ...(doubt ? [`This is inconclusive: ${doubts[doubt]}`] : []),
  ].join(' ')
}

const optimisms: Record<Optimism, string> = {
  'by-hand':
    'The steps by hand cannot be repeated without the rows that score them, so from the first of them the scores may be optimistic.',
  'brought-back':
    'The columns that were brought back were found on the rows that score them, so from there the scores may be optimistic.',
  explainer: 'CXPlain’s order has seen the rows that score it, so the scores are optimistic.',
  earlier: 'The scores are optimistic, because the same rows chose the columns.',
}

export const describeCurve = ({ optimism }: Pick<Branch, 'optimism'>): string =>
  optimism ? optimisms[optimism] : 'Each fold repeats the removal without the rows that score it.'

/** What a run did that followed the analyst's steps. */
export const ownChoicePhrases = ({ removed, held }: OwnChoices): string[] =>
  [
    removed.length > 0 && `did without ${formatList(removed, 8)}`,
    held.length > 0 && `kept ${formatList(held, 8)}`,
  ].filter((choice) => choice !== false)

/** How budgets, stability and nested validation treat the analyst's own steps on this branch. */
export function describeOwnSteps({ own, optimism }: Branch): string {
  const choices = ownChoicePhrases(own)
  if (choices.length === 0) return ''
  return optimism === 'earlier'
    ? 'This takes no account of your steps by hand.'
    : `This follows your steps by hand: it ${choices.join(', and ')}.`
}

export const budgetsHint =
  'A column or a dearer set is listed only where it adds more than noise. The scores are optimistic, since the same rows chose the columns.'
export const noBudgets =
  'No set of columns does better than guessing by more than noise, whatever the budget.'

export const survivalHint =
  'Each fold chose as many columns on its own. The fewer folds kept a column, the more easily other rows would keep another.'

/** A column that was dropped is named if so many of the folds kept it. */
const notableShare = 0.25

export const describeShare = ({ share, isGiven }: Omit<Survival[number], 'name'>): string =>
  isGiven ? 'by choice' : formatPercent(share)

/** The kept columns, then those that the folds often kept in their place. */
export function survivalTable(survival: Survival, kept: string[]): TextTable {
  const isKept = new Set(kept)
  const shown = survival.filter(({ name, share }) => isKept.has(name) || share >= notableShare)
  return {
    headings: ['Column', 'Here', 'Kept in folds'],
    rows: shown
      .toSorted((a, b) => Number(isKept.has(b.name)) - Number(isKept.has(a.name)))
      .map((one) => [one.name, isKept.has(one.name) ? 'kept' : 'removed', describeShare(one)]),
  }
}
