import { highest, sum } from '../compute/statistics.ts'
import type { Dataset } from './dataset.ts'

type Weighted = Pick<Dataset, 'rows' | 'weights'>

/** With fewer rows than this, finding nothing shows nothing. */
export const fewestTellingRows = 50

/** The number of equally weighted rows that would tell as much (Kish). */
export function effectiveRows({ rows, weights }: Weighted): number {
  if (!weights) return rows
  const largest = highest(weights)
  const scaled = weights.map((weight) => weight / largest)
  return sum(scaled) ** 2 / sum(scaled.map((weight) => weight ** 2))
}

export const isUnevenlyWeighted = (data: Weighted): boolean => effectiveRows(data) < data.rows / 2

/** Whether a few heavy rows decide every figure, so that no verdict can be given either way. */
export const hangsOnFewRows = (data: Weighted): boolean =>
  isUnevenlyWeighted(data) && effectiveRows(data) < fewestTellingRows
