import type { Branch, Decision, Optimism, Survival } from '../api/selection.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import { countOf, formatInterval, formatList, formatPercent } from '../format.ts'
import type { Doubt, Stop } from '../selection-facts.ts'
import type { Task } from '../setup.ts'
import type { TextTable } from './tables.ts'

function describeCost(stop: Stop, { metric, tolerance, stop: name }: Decision, task: Task): string {
  const { best, loss, gain, stops, position } = stop
  const format = metricFormat(metric)
  const limit = `the tolerance of ${format(tolerance ?? 0)}`
  if (best === null) {
    const soFar = stop.provisional ? ' so far' : ''
    const excess = tolerance === null ? 'gives up too much for its size' : `may lose more than ${limit}`
    return `This set scores best${stop.hasSmaller ? `, and against it every smaller one${soFar} ${excess}` : ''}.`
  }
  const share =
    gain > 0 ? `, or ${formatPercent(Math.max(loss.value, 0) / gain)} of the gain over guessing` : ''
  const cost = `Against the set that scores best (${countOf(best, 'column')}) it gives up ${format(loss.value)} in ${metricLabel(metric, task)}`
  const interval = `(${formatPercent(stop.lossLevel)} interval ${formatInterval(loss, format)})`
  if (tolerance !== null) return `${cost} ${interval}, which is under ${limit}.`
  const isLeaner = name === 'lean' && position !== stops?.best.position
  const lean = isLeaner
    ? ` It is the lean stop: the rows cannot tell it from the best, but it may cost up to ${format(loss.high)}.`
    : ''
  return `${cost} ${interval}${share}.${lean}`
}

function describeOtherStop({ stops, position }: Stop, { metric, tolerance }: Decision): string[] {
  if (!stops || tolerance !== null) return []
  const { best, lean } = stops
  if (best.position !== position) return [`The best stop keeps ${best.columns}.`]
  const risk = metricFormat(metric)(lean.loss.high)
  return lean.position === position
    ? []
    : [`The lean stop keeps ${lean.columns}, and may cost up to ${risk}.`]
}

export function describeStop(stop: Stop, decision: Decision, task: Task): string {
  const { kept, all, bound, doubt } = stop
  const { metric } = decision
  const soFar = stop.provisional ? ' so far' : ''
  if (doubt === 'no-signal')
    return `Nothing predicts the target: no set of columns${soFar} does better than guessing by more than noise.`
  const advice =
    kept.length === all
      ? `Keep ${all === 1 ? 'the one column' : `all ${all} columns`}.`
      : `Keep ${kept.length} of the ${all} columns: ${formatList(kept, 8)}.`
  const doubts: Record<Exclude<Doubt, 'no-signal'>, string> = {
    'heavy-rows': `the weights are so uneven that the rows tell only as much as ${countOf(Math.round(stop.effectiveRows), 'row')} of equal weight.`,
    'alike-neighbours':
      'neighbouring rows are alike, and most of the gain is lost when whole stretches of them are tested.',
    'lucky-choice':
      'with every column the learner does no better than guessing, so the gain may be the luck of choosing. The final test will tell.',
    'blind-metric': `the columns tell something, but by ${metricLabel(metric, task)} no set does clearly better than guessing, so it cannot judge them. Decide on AUC or log loss, or move the cut-off.`,
    'wide-bound': `the rows cannot rule out a loss of ${metricFormat(metric)(bound)}. Set a tolerance to keep a safer set.`,
    'tolerance-unproven':
      'a smaller set may lose nothing, but the rows are too few to show that it meets the tolerance.',
  }
  return [
    advice,
    describeCost(stop, decision, task),
    ...describeOtherStop(stop, decision),
    ...(stop.isConstrained ? ['The steps chosen by hand are taken as given.'] : []),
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

export const survivalHint =
  'Each fold chose as many columns on its own. The fewer folds kept a column, the more easily other rows would keep another.'

/** A column that was dropped is named if so many of the folds kept it. */
const notableShare = 0.25

/** The kept columns, then those that the folds often kept in their place. */
export function survivalTable(survival: Survival, kept: string[]): TextTable {
  const isKept = new Set(kept)
  const shown = survival.filter(({ name, share }) => isKept.has(name) || share >= notableShare)
  return {
    headings: ['Column', 'Here', 'Kept in folds'],
    rows: shown
      .toSorted((a, b) => Number(isKept.has(b.name)) - Number(isKept.has(a.name)))
      .map(({ name, share }) => [name, isKept.has(name) ? 'kept' : 'removed', formatPercent(share)]),
  }
}
