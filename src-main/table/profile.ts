import type { ColumnProfile, Finding, Profile } from '../../src-shared/api/data.ts'
import { orRefusal, WinnowError } from '../../src-shared/errors.ts'
import { formatNumber } from '../../src-shared/format.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { createPause } from '../compute/pause.ts'
import { largestFirst } from '../compute/statistics.ts'
import { checkTable } from './checks/index.ts'
import {
  columnNamed,
  dateText,
  hasLevels,
  meanOfTally,
  tally,
  valuesAt,
  valueText,
  type Tally,
} from './columns.ts'
import { applyRepairs } from './repairs.ts'
import { usableRows } from './study-rows.ts'
import type { Column, Table } from './table.ts'
import { buildTarget } from './target.ts'

const bins = 16

export function commonestValues(column: Column, { values, counts }: Tally, most: number) {
  return largestFirst(counts)
    .slice(0, most)
    .map((at) => ({ value: valueText(column, values[at]), count: counts[at] }))
}

function histogramOf(column: Column, seen: Tally): ColumnProfile['histogram'] {
  const { values, counts } = seen
  if (hasLevels(column))
    return commonestValues(column, seen, bins).map(({ value, count }) => ({
      label: value.slice(0, 80),
      count,
    }))
  // A bar for each value is true to scale only where the values are evenly spaced.
  const isEven = (value: number, at: number) => at < 2 || value - values[at - 1] === values[1] - values[0]
  if (values.length <= bins && values.every(isEven))
    return Array.from(values, (value, at) => ({ label: valueText(column, value), count: counts[at] }))
  const low = values[0]
  const span = values[values.length - 1] / bins - low / bins
  // Bins that hold unequal numbers of whole values would show a comb that is not in the data.
  const width = values.every(Number.isInteger) ? Math.ceil(span + 1 / bins) : span
  const edge = (bin: number) =>
    column.kind === 'date' ? dateText(low + bin * width).slice(0, 10) : formatNumber(low + bin * width)
  const totals = new Int32Array(bins)
  values.forEach(
    (value, at) => (totals[Math.min(bins - 1, Math.floor(value / width - low / width))] += counts[at]),
  )
  const used = totals.subarray(0, totals.findLastIndex((count) => count > 0) + 1)
  return Array.from(used, (count, bin) => ({ label: `${edge(bin)} to ${edge(bin + 1)}`, count }))
}

function profileOf(column: Column, rows: Int32Array): Omit<ColumnProfile, 'flags'> {
  const seen = tally(valuesAt(column, rows))
  const { values, missing } = seen
  const ordered = !hasLevels(column) && values.length > 0
  return {
    name: column.name,
    kind: column.kind,
    missing,
    distinct: values.length,
    mean: ordered && column.kind === 'number' ? meanOfTally(seen) : null,
    range: ordered ? [valueText(column, values[0]), valueText(column, values[values.length - 1])] : null,
    histogram: histogramOf(column, seen),
  }
}

/** With the target where the setup has a workable one, and else the checks that need none. */
function findingsOf(table: Table, passing: Int32Array, setup: DataSetup): Finding[] {
  const findings = orRefusal(() => {
    const rows = usableRows(table, passing, setup, [])
    const target =
      setup.target === null ? null : buildTarget(table, columnNamed(table, setup.target), rows, setup, [])
    return checkTable(table, rows, setup, target).findings
  })
  return findings instanceof WinnowError ? checkTable(table, passing, setup, null).findings : findings
}

// A role changes far more often than a column does, and sorting a million rows takes a while.
const unfiltered = new WeakMap<Column, Omit<ColumnProfile, 'flags'>>()

/** Describes the table after the setup's repairs. */
export async function profileTable(imported: Table, setup: DataSetup): Promise<Profile> {
  const pause = createPause()
  const { table, rows, notes: repairs } = applyRepairs(imported, setup.repairs)
  const findings = findingsOf(table, rows, setup)
  const flagged = findings.map(({ kind, columns }) => ({ kind, columns: new Set(columns) }))
  const columns: ColumnProfile[] = []
  for (const column of table.columns) {
    const whole = rows.length === table.rows
    const profile = (whole && unfiltered.get(column)) || profileOf(column, rows)
    if (whole) unfiltered.set(column, profile)
    columns.push({
      ...profile,
      flags: flagged.filter(({ columns }) => columns.has(column.name)).map(({ kind }) => kind),
    })
    await pause()
  }
  return { rows: rows.length, columns, findings, repairs }
}
