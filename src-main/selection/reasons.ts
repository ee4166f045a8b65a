import type { Candidate, Ordering } from '../../src-shared/api/selection.ts'
import { countOf, formatEstimate, formatIndex, formatList, formatPercent } from '../../src-shared/format.ts'

/** A Shapley effect this far above the loss means that other columns hold the same information. */
const coveredMargin = 0.01

function describeLoss({ sobol, shapley }: Candidate): string {
  if (!sobol) return ''
  const loss = `Removing it should cost ${formatEstimate(sobol)} of the target's variance`
  if (sobol.low > 0) return ` ${loss}, which is a real loss.`
  const isCovered = shapley && shapley.low > 0 && shapley.value > sobol.value + coveredMargin
  const cover = isCovered
    ? ` Shapley credits it with ${formatIndex(shapley.value)}, but other columns cover for it.`
    : ''
  return ` ${loss}, which ${sobol.high < 0 ? 'is a gain' : 'cannot be told from nothing'}.${cover}`
}

export function whyWeakest(ordering: Ordering, candidate: Candidate, choices: number): string {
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

export const whyScreened = (ordering: Ordering, count: number, left: number): string =>
  `Screening a wide table: of ${countOf(left, 'column')}, ${count === 1 ? 'this one' : `these ${count}`} ${
    ordering === 'cxplain'
      ? "had the least of CXPlain's importance"
      : 'mattered least when shuffled in held-out rows'
  }.`

export const whyChosen = (columns: string[], instead: string[] | null): string =>
  `The analyst chose ${formatList(columns, 5)}${instead ? ` over the suggested ${formatList(instead, 3)}` : ''}.`
