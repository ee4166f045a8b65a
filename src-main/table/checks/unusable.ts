import type { Finding } from '../../../src-shared/api/data.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { DataSetup } from '../../../src-shared/setup.ts'
import { cellValue, hasLevels } from '../columns.ts'
import type { Column, LevelColumn, NumberColumn, Table } from '../table.ts'
import { quotedColumns } from '../wording.ts'
import { isNamedLikeAnId, patientKey, wordsOf, type Scanned } from './scan.ts'

export type Flaw = 'empty' | 'constant' | 'identifier' | 'free-text'

const fewestForAnIdentifier = 10
const measureWord =
  /^(?:x|t|year|age|day|week|month|hour|minute|second|time|dose|depth|temp|temperature|size|length|rank)s?$/

/** One value beside many gaps is a tick box, and that does vary. */
function isConstant(column: Column, rows: Int32Array): boolean {
  let first = NaN
  let gaps = 0
  for (const row of rows) {
    const value = cellValue(column, row)
    if (Number.isNaN(value)) gaps++
    else if (Number.isNaN(first)) first = value
    else if (value !== first) return false
  }
  return gaps === rows.length || gaps < 3 || gaps <= rows.length / 1000
}

/** Most rows have a category that no other row has, so nothing carries over to a new row. */
function namesItsRows({ codes, levels }: LevelColumn): boolean {
  const counts = new Int32Array(levels.length)
  let present = 0
  for (const code of codes)
    if (code >= 0) {
      counts[code]++
      present++
    }
  const alone = counts.filter((count) => count === 1).length
  return alone >= fewestForAnIdentifier && alone > present / 2
}

/** Whole numbers that do not repeat, and either count the rows or are named as a key. */
export function numbersItsRows(
  { name, values }: NumberColumn,
  { seen, values: sampled }: Scanned,
  isFollowUp: boolean,
): boolean {
  const present = sampled.length - seen.missing
  if (
    present < fewestForAnIdentifier ||
    seen.values.length < 0.95 * present ||
    !seen.values.every(Number.isInteger)
  )
    return false
  // Patients' numbers follow the order of enrolment, and so give the follow-up away.
  if (isNamedLikeAnId(name) || (isFollowUp && patientKey.test(wordsOf(name).join('')))) return true
  if (wordsOf(name).some((word) => measureWord.test(word))) return false
  const sorted = new Float64Array(values).sort()
  let steps = 0
  for (let at = 1; at < sorted.length; at++) if (sorted[at] - sorted[at - 1] === 1) steps++
  return steps >= 0.9 * (values.length - 1)
}

/**
 * pandas and R write their index first and without a name. Sampling shuffles it and leaves holes in it, and stacking or
 * upsampling repeats it.
 */
function isWrittenIndex({ column, seen, values }: Scanned, { columns }: Table): boolean {
  const isAloneUnnamed = column.name === 'column1' && columns[1]?.name !== 'column2'
  return (
    (isAloneUnnamed || /^(?:Unnamed: 0(?:\.\d+)*|level_0|\.\.\.1)$/.test(column.name)) &&
    seen.values.length >= Math.max(fewestForAnIdentifier, values.length / 10) &&
    seen.values.every((value) => Number.isInteger(value) && value >= 0)
  )
}

export function flawOf(scanned: Scanned, table: Table, rows: Int32Array, isFollowUp = false): Flaw | null {
  const { column } = scanned
  if (scanned.seen.values.length < 2 && isConstant(column, rows))
    return scanned.seen.values.length === 0 ? 'empty' : 'constant'
  if (column.kind === 'text') return 'free-text'
  if (column.kind === 'date') return null
  const identifies = hasLevels(column)
    ? namesItsRows(column)
    : isWrittenIndex(scanned, table) || numbersItsRows(column, scanned, isFollowUp)
  return identifies ? 'identifier' : null
}

const reasons: Record<Flaw, [one: string, many: string]> = {
  empty: ['has no values', 'have no values'],
  constant: ['is constant', 'are constant'],
  identifier: ['looks like an identifier', 'look like identifiers'],
  'free-text': ['is free text', 'are free text'],
}

export function leftOutFinding(flaw: Flaw, columns: string[], setup: DataSetup): Finding {
  const one = columns.length === 1
  const include = (label: string, names: string[]) => ({
    label,
    patch: { include: [...setup.include, ...names] },
  })
  return {
    kind: flaw,
    columns,
    text: message`${quotedColumns(columns)} ${reasons[flaw][one ? 0 : 1]} and ${one ? 'is' : 'are'} left out[ (${remedy('include-column')} puts ${one ? 'it' : 'one'} back)].`,
    remedies:
      columns.length > 3
        ? [include('Use them anyway', columns)]
        : columns.map((name) => include(`Use ${name} anyway`, [name])),
  }
}
