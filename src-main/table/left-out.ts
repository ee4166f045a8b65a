import type { LeftOut } from '../../src-shared/api/reasons.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { samplePlaces, scan } from './checks/scan.ts'
import { flawOf } from './checks/unusable.ts'
import { columnsBehind, type Dataset } from './dataset.ts'
import { candidateColumns } from './roles.ts'
import type { Table } from './table.ts'

/** The columns that the dataset does without, apart from those that have another role in it. */
export function leftOutColumns(table: Table, setup: DataSetup, data: Dataset): Omit<LeftOut, 'text'>[] {
  const studied = new Set(columnsBehind(data))
  const sample = samplePlaces(data.rows, table.columns.length)
  const flawed = candidateColumns(table, setup).flatMap((column) => {
    const reason =
      !studied.has(column.name) &&
      flawOf(scan(column, data.tableRows, sample), table, data.tableRows, setup.event !== null)
    return reason ? { column: column.name, reason } : []
  })
  return [
    ...setup.protect.map((column) => ({ column, reason: 'protected' as const })),
    ...setup.ignore
      .filter((column) => !setup.protect.includes(column))
      .map((column) => ({ column, reason: 'ignored' as const })),
    ...flawed,
  ]
}
