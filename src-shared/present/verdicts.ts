import type { ColumnIndices } from '../api/importance.ts'
import { formatList } from '../format.ts'

export const verdictLabels = {
  needed: 'Needed',
  covered: 'Covered by other columns',
  weak: 'Weak signal',
  'no-signal': 'No signal',
  unclear: 'Too close to call',
}
export type ShownVerdict = keyof typeof verdictLabels

export const shownVerdict = ({
  verdict,
  weakSignal,
}: Pick<ColumnIndices, 'verdict' | 'weakSignal'>): ShownVerdict => (weakSignal ? 'weak' : verdict)

/** For a table's cell, with no sentence beside it to name the columns that cover for this one. */
export const verdictCell = (column: ColumnIndices): string =>
  column.coveredBy.length > 0
    ? `Covered by ${formatList(column.coveredBy)}`
    : verdictLabels[shownVerdict(column)]
