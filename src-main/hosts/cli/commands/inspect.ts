import type { ColumnProfile } from '../../../../src-shared/api/data.ts'
import { countOf, formatCount, formatNumber } from '../../../../src-shared/format.ts'
import { formatTable, printResult } from '../output.ts'
import { withFlags } from '../remedy-flags.ts'
import { tableCommand, withTable, type TableOptions } from '../table-command.ts'

function valuesOf({ kind, range, histogram }: ColumnProfile): string {
  if (range) return range.map((end) => (kind === 'number' ? formatNumber(Number(end)) : end)).join(' to ')
  const commonest = histogram.map(({ label }) => label.replace(/\s+/g, ' ')).join(', ')
  return commonest.length > 40 ? `${commonest.slice(0, 39)}…` : commonest
}

const lineOf = (column: ColumnProfile) => [
  column.name,
  column.kind,
  formatCount(column.missing),
  formatCount(column.distinct),
  column.mean === null ? '' : formatNumber(column.mean),
  valuesOf(column),
  column.flags.join(', '),
]

export const command = tableCommand(
  'inspect',
  'show how a table is read, and what the checks find',
  'optional',
).action((file: string, options: TableOptions) =>
  withTable(
    file,
    options,
    async (call, { source, study }) => {
      const { rows, columns, findings, repairs } = await call('data.profile', {})
      const notes = [...source.notes, ...(study?.notes ?? [...repairs, ...findings.map(({ text }) => text)])]
      const described = columns.map(({ name, kind, missing, distinct, mean, flags }) => ({
        name,
        kind,
        missing,
        distinct,
        ...(kind === 'number' && { mean }),
        flags,
      }))
      printResult(options, { rows, columns: described, notes }, () =>
        [
          `${source.name}: ${countOf(rows, 'row')}, ${countOf(columns.length, 'column')}`,
          formatTable(
            ['Column', 'Kind', 'Missing', 'Distinct', 'Mean', 'Values', 'Flags'],
            columns.map(lineOf),
          ),
          ...(notes.length > 0 ? [notes.map((note) => `- ${withFlags(note)}`).join('\n')] : []),
        ].join('\n\n'),
      )
    },
    { notes: 'none' },
  ),
)
