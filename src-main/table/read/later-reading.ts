import type { Reading } from '../../../src-shared/reading.ts'
import type { Table } from '../table.ts'

/** "NA" and "-" are categories only in the right company, and "1.1" and "1.10" differ only beside words. */
function needsItsCompany(levels: readonly string[]): boolean {
  const numbers = levels.map(Number).filter(Number.isFinite)
  return levels.includes('NA') || levels.includes('-') || new Set(numbers).size < numbers.length
}

/** What a later file inherits from the first. It may hold only a few of a column's categories, and must keep them. */
export function laterReading({ columns }: Table, reading: Reading): Reading {
  const fragile = columns
    .filter((column) => column.kind === 'category' && needsItsCompany(column.levels))
    .map(({ name }) => ({ column: name, kind: 'category' as const }))
  return { ...reading, kinds: [...fragile, ...(reading.kinds ?? [])] }
}
