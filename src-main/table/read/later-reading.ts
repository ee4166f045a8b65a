import type { Source } from '../../../src-shared/api/project.ts'
import type { Notation, Reading } from '../../../src-shared/reading.ts'
import type { Table } from '../table.ts'
import { readDate } from './dates.ts'

export type FirstSource = Pick<Source, 'reading' | 'notations'>

export const notationsByColumn = ({ notations = [] }: FirstSource): Map<string, Notation[]> =>
  new Map(Map.groupBy(notations, ({ column }) => column))

/** "NA" and "-" are categories only in the right company, as are "1.10" beside "1.1", and "Mar-25" among days. */
function needsItsCompany(levels: readonly string[]): boolean {
  const numbers = levels.map(Number).filter(Number.isFinite)
  const areDates = levels.slice(0, 100).every(readDate)
  return levels.includes('NA') || levels.includes('-') || areDates || new Set(numbers).size < numbers.length
}

/** What a later file inherits from the first. It may hold only a few of a column's categories, and must keep them. */
export function laterReading({ columns }: Table, reading: Reading): Reading {
  const fragile = columns
    .filter((column) => column.kind === 'category' && needsItsCompany(column.levels))
    .map(({ name }) => ({ column: name, kind: 'category' as const }))
  return { ...reading, kinds: [...fragile, ...(reading.kinds ?? [])] }
}
