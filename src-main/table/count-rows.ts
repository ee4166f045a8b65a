// The rows that a count or an amount can be read from, in the first file and in a later one.
import { badSetup } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { cellValue, columnNamed } from './columns.ts'
import type { Column, Table } from './table.ts'
import { namedRows, quoted } from './wording.ts'

function exposedRows(target: Column, exposure: Column, rows: Int32Array, notes: Message[]): Int32Array {
  const name = quoted(exposure.name)
  if (exposure.kind !== 'number')
    throw badSetup(`The exposure ${name} must hold numbers, such as years at risk. Choose another column.`)
  const negative = rows.filter((row) => cellValue(exposure, row) < 0)
  if (negative.length > 0)
    throw badSetup(
      message`The exposure ${name} is negative in ${namedRows(negative)}. Correct it, or make such values gaps[ with ${remedy('set-valid-range', { column: exposure.name, value: '0:' })}].`,
    )
  const impossible = rows.filter((row) => cellValue(exposure, row) === 0 && cellValue(target, row) > 0)
  if (impossible.length > 0)
    throw badSetup(
      message`The exposure ${name} is 0 in ${namedRows(impossible)}, where ${quoted(target.name)} counts events. Correct it, or leave such rows out by marking 0 as missing[ with ${remedy('mark-missing', { column: exposure.name, value: '0' })}].`,
    )
  const exposed = rows.filter((row) => cellValue(exposure, row) > 0)
  if (exposed.length === 0)
    throw badSetup(`The exposure ${name} has no value above 0. Choose another column.`)
  if (exposed.length < rows.length)
    notes.push(
      `Left out ${countOf(rows.length - exposed.length, 'row')} without a value above 0 for the exposure ${name}.`,
    )
  return exposed
}

/** Of `rows`, which each have a target, those with an exposure. It refuses what no count or amount can be. */
export function countableRows(
  table: Table,
  rows: Int32Array,
  setup: DataSetup,
  notes: Message[],
): Int32Array {
  const task = setup.task ?? (setup.exposure === null ? null : 'count')
  if (setup.target === null || (task !== 'count' && task !== 'amount')) return rows
  const target = columnNamed(table, setup.target)
  const negative = rows.filter((row) => cellValue(target, row) < 0)
  if (negative.length > 0)
    throw badSetup(
      message`${quoted(target.name)} is negative in ${namedRows(negative)}, and no ${task} can be. Correct it, or make such values gaps[ with ${remedy('set-valid-range', { column: target.name, value: '0:' })}][, or use ${remedy('set-task', { value: 'regression' })}].`,
    )
  return setup.exposure === null ? rows : exposedRows(target, columnNamed(table, setup.exposure), rows, notes)
}
