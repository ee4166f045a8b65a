import type { Candidate, Ordering, Reason } from '../api/selection.ts'
import type { Estimate } from '../estimate.ts'
import { countOf, formatIndex, formatList, formatPercent, leastShownIndex } from '../format.ts'

/** A Shapley effect this far above the loss means that other columns hold the same information. */
const coveredMargin = 0.01

const describeCover = (loss: number, shapley: Estimate | null) =>
  shapley && shapley.low > 0 && shapley.value > loss + coveredMargin
    ? ` Shapley credits it with ${formatIndex(shapley.value)}, but other columns cover for it.`
    : ''

function describeLoss({ sobol, shapley }: Candidate): string {
  if (!sobol) return ''
  if (sobol.value < leastShownIndex)
    return ` Removing it should cost nothing.${describeCover(sobol.value, shapley)}`
  const loss = ` Removing it should cost ${formatIndex(sobol.value)}`
  if (sobol.low > 0) return `${loss}, which is more than noise.`
  return `${loss}, which is within noise.${describeCover(sobol.value, shapley)}`
}

/** A candidate's total index in one fit, where that gave the order. */
export const fittedTotal = ({ fitted }: Candidate): number | undefined =>
  fitted && Object.values(fitted).reduce((total, part) => total + part, 0)

function describeSource({ fitted }: Candidate, treeSay?: number): string {
  if (treeSay === undefined) return fitted ? ', by its total in the smooth fit' : ''
  const [smooth, trees] = [1 - treeSay, treeSay].map((say) => `${Math.round(100 * say)}%`)
  return `, by its totals in the smooth fit (${smooth}) and the boosted trees (${trees}), weighted as the folds favour`
}

function whyWeakest(reason: Extract<Reason, { code: 'weakest' }>): string {
  const { ordering, candidate, choices, treeSay, cheaperCopy } = reason
  const { name, shapley, cxplain } = candidate
  if (cheaperCopy) return `${name} is a copy of ${cheaperCopy}, and costs more.${describeLoss(candidate)}`
  const lead: Record<Ordering, string> = {
    sobol: 'is the least needed',
    shapley: `has the smallest Shapley effect (${formatIndex(shapley?.value ?? 0)})`,
    cxplain: `has the smallest share of CXPlain's importance (${formatPercent(cxplain ?? 0)})`,
  }
  const opening =
    choices === 1
      ? `${name} is the only column left that is not pinned.`
      : `${name} ${lead[ordering]} of the ${choices} columns that can go${describeSource(candidate, treeSay)}.`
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
          : reason.fromFit
            ? 'had the smallest total indices in one fit'
            : 'mattered least when shuffled in held-out rows'
      }. Ties go by cost, and then by name.`
    case 'chosen':
      return `The analyst chose ${formatList(reason.columns, 5)}${reason.instead ? ` over the suggested ${formatList(reason.instead, 3)}` : ''}.`
    case 'missed':
      return `The errors of the smaller model follow ${formatList(reason.columns)}, which the learner had missed among the other columns. A refit with ${reason.columns.length === 1 ? 'it' : 'them'} explains ${formatIndex(reason.gain)} more than any set so far.`
    case 'brought-back':
      return `The analyst brought ${reason.column} back.`
    case 'held':
      return `The analyst had brought ${reason.column} back, so it stays.`
    case 'pinned':
      return 'A pinned column must be in the set.'
    case 'recorded':
      return reason.text
  }
}
