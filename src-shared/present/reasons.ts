import type { Dropped, LeftOut } from '../api/reasons.ts'
import { spreadOf, type Task } from '../catalog/targets.ts'
import { countOf, formatIndex, formatList, formatWholePercent, leastShownIndex } from '../format.ts'
import type { Overlap, Removal } from '../selection-facts.ts'

export const reasonsHint = (task: Task): string =>
  `Figures are shares of ${spreadOf(task)} in the working rows. A cost was measured when the column went, against the columns that were left then.`

const describeShare = (share: number) => (share < leastShownIndex ? 'nothing' : formatIndex(share))

function describeRepeats({ alone, repeated }: Overlap): string | null {
  if (!repeated) return null
  const { of, by, share } = repeated
  const ending = by.length === 1 ? 's' : ''
  const part = formatWholePercent(share)
  return of === 'values'
    ? `${formatList(by)}, which explain${ending} ${part} of its variation`
    : `${formatList(by)}, which hold${ending} ${part} of the ${formatIndex(alone)} that it explains alone`
}

function describeCost({ step }: Removal): string {
  if (!step) return ''
  const company = step.others > 0 ? ` with ${countOf(step.others, 'other')}` : ''
  const doubt = step.loss.value >= leastShownIndex && step.loss.low <= 0 ? ', which is within noise' : ''
  return ` Removing it${company} cost ${describeShare(step.loss.value)}${doubt}.`
}

export function presentRemoval(removal: Removal): Dropped {
  const { column, direction, isByHand, alone, repeated, note } = removal
  const repeats = describeRepeats(removal)
  const reason = isByHand ? 'by-hand' : repeats ? 'repeated' : 'weak'
  const opening = {
    'by-hand': `Removed by hand${note ? `: “${note}”` : ''}.${repeats ? ` It is repeated by ${repeats}.` : ''}`,
    repeated: `${repeated?.of === 'signal' ? 'Its signal is repeated' : 'Repeated'} by ${repeats}.`,
    weak: `Too weak beside the kept columns: alone it explains ${formatIndex(alone)}.`,
  }[reason]
  const held = direction
    ? ` Its direction was set to ${direction}, so any effect the other way did not count.`
    : ''
  return {
    column,
    reason,
    repeatedBy: repeated?.by ?? [],
    alone,
    text: opening + held + describeCost(removal),
  }
}

const leftOutBecause: Record<LeftOut['reason'], string> = {
  ignored: 'it is set to be ignored',
  protected: 'it is protected',
  empty: 'it has no values',
  constant: 'it is constant',
  identifier: 'it looks like an identifier',
  'free-text': 'it is free text',
}

export const presentLeftOut = (leftOut: Omit<LeftOut, 'text'>): LeftOut => ({
  ...leftOut,
  text: `Left out before the selection: ${leftOutBecause[leftOut.reason]}.`,
})

/** The analyst's own choices, and then the strongest, since those are what a reader will ask about. */
export const inReadingOrder = (dropped: Dropped[]): Dropped[] =>
  dropped.toSorted(
    (a, b) => Number(b.reason === 'by-hand') - Number(a.reason === 'by-hand') || b.alone - a.alone,
  )

export const likenessHint =
  'Likeness is on the scale of a correlation: 0 for unrelated columns, and 1 for a copy.'

export const formatLikeness = (likeness: number | undefined): string => likeness?.toFixed(2) ?? '–'

export const describeStandIn = ({ column, likeness }: { column: string; likeness?: number }, loss: string) =>
  `${column}: ${likeness === undefined ? '' : `likeness ${formatLikeness(likeness)}, `}loss ${loss}`
