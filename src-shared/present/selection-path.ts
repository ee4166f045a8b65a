import type { Candidate, Decision, Ordering, Reason } from '../api/selection.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import type { Estimate } from '../estimate.ts'
import { countOf, formatIndex, formatInterval, formatList, formatPercent } from '../format.ts'
import type { Stop } from '../selection-facts.ts'
import type { Task } from '../setup.ts'

/** A Shapley effect this far above the loss means that other columns hold the same information. */
const coveredMargin = 0.01

const describeCover = (loss: number, shapley: Estimate | null) =>
  shapley && shapley.low > 0 && shapley.value > loss + coveredMargin
    ? ` Shapley credits it with ${formatIndex(shapley.value)}, but other columns cover for it.`
    : ''

function describeLoss({ sobol, shapley }: Candidate): string {
  if (!sobol) return ''
  if (sobol.value < 0.0005) return ` Removing it should cost nothing.${describeCover(sobol.value, shapley)}`
  const loss = ` Removing it should cost ${formatIndex(sobol.value)} of the target's variance`
  if (sobol.low > 0) return `${loss}, which is more than noise.`
  return `${loss}, which is within noise.${describeCover(sobol.value, shapley)}`
}

function whyWeakest({ ordering, candidate, choices }: Extract<Reason, { code: 'weakest' }>): string {
  const { name, shapley, cxplain } = candidate
  const lead: Record<Ordering, string> = {
    sobol: 'is the least needed',
    shapley: `has the smallest Shapley effect (${formatIndex(shapley?.value ?? 0)})`,
    cxplain: `has the smallest share of CXPlain's importance (${formatPercent(cxplain ?? 0)})`,
  }
  const opening =
    choices === 1
      ? `${name} is the only column left that is not pinned.`
      : `${name} ${lead[ordering]} of the ${choices} columns that can go.`
  return opening + describeLoss(candidate)
}

export function describeReason(reason: Reason): string {
  switch (reason.code) {
    case 'weakest':
      return whyWeakest(reason)
    case 'screened':
      return `Screening a wide table: of ${countOf(reason.left, 'column')}, ${reason.count === 1 ? 'this one' : `these ${reason.count}`} ${
        reason.ordering === 'cxplain'
          ? "had the least of CXPlain's importance"
          : 'mattered least when shuffled in held-out rows. Ties go by name'
      }.`
    case 'chosen':
      return `The analyst chose ${formatList(reason.columns, 5)}${reason.instead ? ` over the suggested ${formatList(reason.instead, 3)}` : ''}.`
    case 'missed':
      return `The errors of the smaller model follow ${formatList(reason.columns)}, which the learner had missed among the other columns. A refit with ${reason.columns.length === 1 ? 'it' : 'them'} explains ${formatIndex(reason.gain)} more of the variance than any set so far.`
    case 'brought-back':
      return `The analyst brought ${reason.column} back.`
    case 'pinned':
      return 'A pinned column must be in the set.'
    case 'recorded':
      return reason.text
  }
}

export function describeStop(stop: Stop, { metric, tolerance }: Decision, task: Task): string {
  const { kept, all, best, loss, doubt } = stop
  const soFar = stop.provisional ? ' so far' : ''
  if (doubt === 'no-signal')
    return `Nothing predicts the target: no set of columns${soFar} does better than guessing by more than noise.`
  const format = metricFormat(metric)
  const advice =
    kept.length === all
      ? `Keep ${all === 1 ? 'the one column' : `all ${all} columns`}${soFar}.`
      : `Keep ${kept.length} of the ${all} columns: ${formatList(kept, 8)}.`
  const slight = loss.low > 0 ? 'is too small to matter' : 'cannot be told from noise'
  const allowance = tolerance === null ? slight : `is under the tolerance of ${format(tolerance)}`
  const excess =
    tolerance === null ? 'loses more than noise' : `may lose more than the tolerance of ${format(tolerance)}`
  const reason =
    best === null
      ? `This set scores best${stop.hasSmaller ? `, and against it every smaller one${soFar} ${excess}` : ''}.`
      : `Against the best set (${countOf(best, 'column')}) the loss in ${metricLabel(metric, task)} is ${format(loss.value)}, which ${allowance}. Its ${formatPercent(stop.lossLevel)} interval is ${formatInterval(loss, format)}: wider than a step's, since the best set is partly the luckiest.`
  const doubts = {
    'lucky-choice':
      'with every column the learner does no better than guessing, so the gain may be the luck of choosing. The sealed test will tell.',
    'blind-metric': `the columns tell something, but by ${metricLabel(metric, task)} no set does clearly better than guessing, so it cannot judge them. Decide on AUC or log loss, or move the cut-off.`,
    'wide-bound': `the rows cannot rule out a loss of ${format(loss.high)}. Set a tolerance to keep a safer set.`,
    'tolerance-unproven':
      'a smaller set may lose nothing, but the rows are too few to show that it meets the tolerance.',
  }
  const constraint = stop.isConstrained ? ['The steps chosen by hand are taken as given.'] : []
  return [advice, reason, ...constraint, ...(doubt ? [`This is inconclusive: ${doubts[doubt]}`] : [])].join(
    ' ',
  )
}
