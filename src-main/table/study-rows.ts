import { badSetup } from '../../src-shared/errors.ts'
import { countOf, formatCount } from '../../src-shared/format.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import { targetsOf, type DataSetup } from '../../src-shared/setup.ts'
import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import { sharedFloat64, sharedInt32 } from '../compute/shared-arrays.ts'
import { highest } from '../compute/statistics.ts'
import { cellText, cellValue, columnNamed, hasLevels, valuesAt } from './columns.ts'
import { countableRows } from './count-rows.ts'
import { truthOf } from './read/marks.ts'
import { requireFollowUpTimes } from './survival-target.ts'
import type { Column, Table } from './table.ts'
import { quoted } from './wording.ts'

/** Of `passing`, the rows that have every target, an event, a time, a weight and an exposure, or the stated sample of those. */
export function usableRows(
  table: Table,
  passing: Int32Array,
  setup: DataSetup,
  notes: Message[],
): Int32Array {
  let rows = passing
  const roles = [
    ...targetsOf(setup).map((name) => ['target', name] as const),
    ...(['event', 'time', 'weight'] as const).map((role) => [role, setup[role]] as const),
  ]
  for (const [role, name] of roles) {
    if (name === null) continue
    const column = columnNamed(table, name)
    if (role === 'time' && hasLevels(column))
      throw badSetup(
        message`The time ${quoted(name)} must hold dates or numbers.[ If it does, read it with ${remedy('set-kind', { column: name, value: 'date' })}.]`,
      )
    if (role === 'weight' && (column.kind !== 'number' || rows.some((row) => cellValue(column, row) < 0)))
      throw badSetup(`The weight ${quoted(name)} must hold numbers, and none below 0. Choose another column.`)
    const before = rows.length
    rows = rows.filter((row) =>
      role === 'weight' ? cellValue(column, row) > 0 : !Number.isNaN(cellValue(column, row)),
    )
    if (rows.length === 0) throw badSetup(`The ${role} ${quoted(name)} has no values. Choose another column.`)
    if (rows.length < before)
      notes.push(
        `Left out ${countOf(before - rows.length, 'row')} without a value${role === 'weight' ? ' above 0' : ''} for the ${role} ${quoted(name)}.`,
      )
  }
  for (const target of targetsOf(setup)) rows = countableRows(table, rows, { ...setup, target }, notes)
  if (setup.target !== null && setup.event !== null)
    requireFollowUpTimes(columnNamed(table, setup.target), rows)
  if (setup.sampleRows !== null && setup.sampleRows < rows.length) {
    notes.push(
      `Working on a random sample of ${countOf(setup.sampleRows, 'row')} out of ${formatCount(rows.length)}.`,
    )
    rows = shuffle(rows.slice(), createRandom(deriveSeed(setup.seed, 'sample')))
      .slice(0, setup.sampleRows)
      .sort()
  }
  const shared = sharedInt32(rows.length)
  shared.set(rows)
  return shared
}

/** Codes from 0 in order of appearance. A row without a group is a group by itself. */
export function groupCodes(column: Column, rows: Int32Array, notes: Message[]): Int32Array {
  const codes = sharedInt32(rows.length)
  const known = new Map<number, number>()
  let count = 0
  valuesAt(column, rows).forEach((value, at) => {
    codes[at] = known.get(value) ?? count++
    if (!Number.isNaN(value)) known.set(value, codes[at])
  })
  if (count > known.size)
    notes.push(
      `${quoted(column.name)} is missing in ${countOf(count - known.size, 'row')}; each is a group of its own.`,
    )
  return codes
}

/** From the time column, or else from the order of the file where that is time. */
export function timesOf(table: Table, rows: Int32Array, { time, rowOrder }: DataSetup): Float64Array | null {
  if (time !== null) return valuesAt(columnNamed(table, time), rows)
  if (rowOrder === null) return null
  const times = sharedFloat64(rows.length)
  rows.forEach((row, at) => (times[at] = rowOrder === 'oldest-first' ? row : -row))
  return times
}

/** Their unit is free, so weights too large or too small to be squared are scaled to a largest of 1. */
export function weightsOf(column: Column, rows: Int32Array): Float64Array {
  const weights = valuesAt(column, rows)
  const largest = highest(weights)
  if (Math.abs(Math.log10(largest)) > 15) weights.forEach((weight, at) => (weights[at] = weight / largest))
  return weights
}

/** The places in `rows` that the column marks as test rows. */
export function markedTestRows(column: Column, rows: Int32Array): Int32Array {
  const marked = Int32Array.from(rows.keys()).filter((at) => {
    const text = cellText(column, rows[at]) ?? 'no'
    const isTest = truthOf(text) ?? /^(?:test(?:ing)?|hold-?out|x)$/i.test(text)
    if (!isTest && truthOf(text) === undefined && !/^(?:train|val|dev|fit)/i.test(text))
      throw badSetup(
        `${quoted(column.name)} has the value ${quoted(text)}. Mark test rows with test, yes or 1, and the others with train, no or 0.`,
      )
    return isTest
  })
  if (marked.length === 0 || marked.length === rows.length)
    throw badSetup(
      `${quoted(column.name)} marks ${marked.length === 0 ? 'no' : 'every'} row as a test row. It must mark some, with test, yes or 1.`,
    )
  return marked
}
