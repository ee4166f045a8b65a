import { badSetup, orRefusal, WinnowError } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import { message } from '../../src-shared/message.ts'
import { describeRepair, type Repair } from '../../src-shared/repairs.ts'
import { sharedFloat64, sharedInt32 } from '../compute/shared-arrays.ts'
import { cellValue, columnNamed, everyRow, hasLevels, tally, valuesAt, valueText } from './columns.ts'
import { levelFinder } from './features.ts'
import { readDate } from './read/dates.ts'
import { readNumber } from './read/numbers.ts'
import type { Column, LevelColumn, Table } from './table.ts'
import { quoted, suggestion } from './wording.ts'

export interface Repaired {
  /** Every row and column. A column that no repair names is the imported one itself. */
  table: Table
  /** The rows that pass the filters. */
  rows: Int32Array
  /** What each repair did. */
  notes: string[]
}

type RepairOf<Kind> = Extract<Repair, { kind: Kind }>

/** What `cellValue` gives for a cell with this text; NaN for a category that the column lacks. */
function valueOf(column: Column, text: string): number {
  if (hasLevels(column)) return levelFinder(column.levels)(text.trim())
  const date = readDate(text.trim())
  const value =
    column.kind === 'number' ? readNumber(text, '.') : date?.dmy === date?.mdy ? (date?.dmy ?? NaN) : NaN
  if (!Number.isNaN(value)) return value
  const example = column.kind === 'number' ? '1250.5' : '2025-03-04'
  throw badSetup(
    `${quoted(column.name)} holds ${column.kind}s, and ${quoted(text)} is not one. Write it like ${example}.`,
  )
}

/** `rename` gives each category its new name, or null to make it missing. */
function renamed(column: LevelColumn, rename: (code: number) => string | null): LevelColumn {
  const names = column.levels.map((_, code) => rename(code))
  const levels = [...new Set(names)].filter((name) => name !== null)
  const places = new Map(levels.map((level, code) => [level, code]))
  const recoded = names.map((name) => (name === null ? -1 : (places.get(name) ?? -1)))
  const codes = sharedInt32(column.codes.length)
  for (let row = 0; row < codes.length; row++) codes[row] = recoded[column.codes[row]] ?? -1
  return { ...column, codes, levels }
}

function blanked(column: Column, isWrong: (value: number) => boolean): Column {
  if (hasLevels(column)) return renamed(column, (code) => (isWrong(code) ? null : column.levels[code]))
  const values = sharedFloat64(column.values.length)
  for (let row = 0; row < values.length; row++)
    values[row] = isWrong(column.values[row]) ? NaN : column.values[row]
  return { ...column, values }
}

function asCategory(column: Column): LevelColumn {
  if (hasLevels(column)) return column
  const distinct = [...tally(valuesAt(column, everyRow(column.values.length))).values]
  const places = new Map(distinct.map((value, code) => [value, code]))
  const codes = sharedInt32(column.values.length)
  for (let row = 0; row < codes.length; row++) codes[row] = places.get(column.values[row]) ?? -1
  return {
    kind: 'category',
    name: column.name,
    codes,
    levels: distinct.map((value) => valueText(column, value)),
  }
}

/** Which values a repair of cells touches. */
function selector(
  column: Column,
  repair: Exclude<Repair, RepairOf<'row-filter'>>,
): (value: number) => boolean {
  if (repair.kind !== 'valid-range') {
    const texts = repair.kind === 'missing-codes' ? repair.codes : repair.classes
    const values = new Set(texts.map((text) => valueOf(column, text)))
    values.delete(NaN)
    return (value) => values.has(value)
  }
  const [min, max] = [repair.min ?? -Infinity, repair.max ?? Infinity]
  if (column.kind !== 'number')
    throw badSetup(`${quoted(column.name)} holds no numbers, so it cannot have a valid range.`)
  if (min > max)
    throw badSetup(`The valid range of ${quoted(column.name)} starts above its end. Swap ${min} and ${max}.`)
  return (value) => value < min || value > max
}

function rowTest(
  column: Column,
  { comparison, value: text }: RepairOf<'row-filter'>,
): (value: number) => boolean {
  if (hasLevels(column) && comparison !== '=' && comparison !== '!=')
    throw badSetup(`${quoted(column.name)} holds categories, which have no order. Filter it with = or !=.`)
  const bound = valueOf(column, text)
  const tests = {
    '=': (value: number) => value === bound,
    '!=': (value: number) => value !== bound,
    '<': (value: number) => value < bound,
    '<=': (value: number) => value <= bound,
    '>': (value: number) => value > bound,
    '>=': (value: number) => value >= bound,
  }
  return tests[comparison]
}

/** A misspelt category would make a repair do nothing. In a later file the category may simply not occur. */
function checkCategories(column: Column, repair: Repair): void {
  if (repair.kind !== 'merge-classes' && repair.kind !== 'row-filter') return
  if (repair.kind === 'row-filter' && !hasLevels(column)) return
  const { levels } = asCategory(column)
  const find = levelFinder(levels)
  const unknown = (repair.kind === 'row-filter' ? [repair.value] : repair.classes).find((text) =>
    Number.isNaN(find(text.trim())),
  )
  if (unknown !== undefined)
    throw badSetup(`${quoted(column.name)} has no value ${quoted(unknown)}. ${suggestion(unknown, levels)}`)
}

function applyInOrder(imported: Table, repairs: readonly Repair[], lenient: boolean): Repaired {
  const table = { ...imported, columns: [...imported.columns] }
  let rows = everyRow(table.rows)
  const notes = repairs.map((repair) => {
    const found = columnNamed(table, repair.column, 'to repair')
    if (!lenient) checkCategories(found, repair)
    if (repair.kind === 'row-filter') {
      const passes = rowTest(found, repair)
      const before = rows.length
      rows = rows.filter((row) => passes(cellValue(found, row)))
      if (rows.length === 0) throw badSetup('That leaves no row: change or remove the filter.')
      return `${describeRepair(repair)} That leaves out ${countOf(before - rows.length, 'row')}.`
    }
    const column = repair.kind === 'merge-classes' ? asCategory(found) : found
    const touches = selector(column, repair)
    let cells = 0
    for (let row = 0; row < table.rows; row++) if (touches(cellValue(column, row))) cells++
    table.columns[table.columns.indexOf(found)] =
      repair.kind === 'merge-classes' && hasLevels(column)
        ? renamed(column, (code) => (touches(code) ? repair.into : column.levels[code]))
        : blanked(column, touches)
    return `${describeRepair(repair)} That changes ${countOf(cells, 'cell')}.`
  })
  return { table, rows, notes }
}

/** A sentence that names the last of the repairs without which `attempt` is not refused, if there is one. */
export function repairAtFault(repairs: readonly Repair[], attempt: (repairs: Repair[]) => unknown): string {
  const culprit = repairs.findLast(
    (_, at) => !(orRefusal(() => attempt(repairs.toSpliced(at, 1))) instanceof WinnowError),
  )
  return culprit ? ` This follows from a repair: ${describeRepair(culprit)}` : ''
}

/** Applies the repairs in order. `lenient` is for a file other than the one that they were written for. */
export function applyRepairs(
  imported: Table,
  repairs: readonly Repair[],
  { lenient = false } = {},
): Repaired {
  const attempt = (some: readonly Repair[]) => applyInOrder(imported, some, lenient)
  const repaired = orRefusal(() => attempt(repairs))
  if (!(repaired instanceof WinnowError)) return repaired
  const at = repairs.findIndex(
    (_, last) => orRefusal(() => attempt(repairs.slice(0, last + 1))) instanceof WinnowError,
  )
  const cause = repairAtFault(repairs.slice(0, at), (earlier) => attempt([...earlier, repairs[at]]))
  throw badSetup(message`This repair cannot apply: ${describeRepair(repairs[at])} ${repaired.full}${cause}`)
}
