// Format 1 took pandas' shuffled index for a feature. A project keeps the columns that its results were made with.
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { buildDataset } from '../../table/build-dataset.ts'
import { samplePlaces, scan } from '../../table/checks/scan.ts'
import { numbersItsRows } from '../../table/checks/unusable.ts'
import type { Table } from '../../table/table.ts'

/** The columns to include, under which today's checks leave out what those of format 1 did. */
export function keptInclusions(imported: Table, setup: Setup): string[] {
  const built = orRefusal(() => buildDataset(imported, setup))
  if (built instanceof WinnowError) return setup.include
  const { table, findings, dataset } = built
  const leftOut = findings.flatMap(({ kind, columns }) => (kind === 'identifier' ? columns : []))
  const sample = samplePlaces(dataset.rows, table.columns.length)
  const usedThen = table.columns.filter(
    (column) =>
      leftOut.includes(column.name) &&
      column.kind === 'number' &&
      !numbersItsRows(column, scan(column, dataset.tableRows, sample), false),
  )
  return [...setup.include, ...usedThen.map(({ name }) => name)]
}
