import { millisecondsPerDay } from '../../src-shared/days.ts'
import { badFile } from '../../src-shared/errors.ts'
import { message, remedy } from '../../src-shared/message.ts'
import { mapValues } from '../compute/map-values.ts'
import { cellText, columnNamed, everyRow, hasLevels, tally, valuesAt, valueText } from './columns.ts'
import type { Feature, FeatureSpec, Target } from './dataset.ts'
import { numberOfLevel, truthOf } from './read/marks.ts'
import type { Column, Table } from './table.ts'
import { quoted } from './wording.ts'

const dateParts = {
  days: (time: number) => time / millisecondsPerDay,
  month: (time: number) => new Date(time).getUTCMonth() + 1,
  /** Monday is 0. */
  weekday: (time: number) => (new Date(time).getUTCDay() + 6) % 7,
}

/**
 * Finds a text among `levels`, or gives NaN. Another file may spell a level another way: "7" for "007" once its
 * column holds only numbers, or "TRUE" for "yes".
 */
export function levelFinder(levels: readonly string[]): (text: string) => number {
  const exact = new Map(levels.map((level, code) => [level, code]))
  const isFlag = levels.length <= 2 && levels.every((level) => truthOf(level) !== undefined)
  const meaningOf = (text: string) => (isFlag ? Number(truthOf(text)) : Number(text))
  const byMeaning = Map.groupBy(levels.keys(), (code) => meaningOf(levels[code]))
  byMeaning.delete(NaN)
  return (text) => {
    const code = exact.get(text)
    if (code !== undefined) return code
    const alike = byMeaning.get(meaningOf(text))
    return alike?.length === 1 ? alike[0] : NaN
  }
}

function recode(column: Column, levels: readonly string[], rows: ArrayLike<number>): Float64Array {
  const find = levelFinder(levels)
  const codes = new Map([[NaN, NaN]])
  const values = valuesAt(column, rows)
  for (let i = 0; i < values.length; i++) {
    let code = codes.get(values[i])
    if (code === undefined) codes.set(values[i], (code = find(valueText(column, values[i]))))
    values[i] = code
  }
  return values
}

function measure(column: Column, kind: 'number' | 'date', rows: ArrayLike<number>): Float64Array {
  const values = valuesAt(column, rows)
  if (column.kind === kind) return values
  const isEmpty = (value: number) => Number.isNaN(value)
  if (values.every(isEmpty)) return values
  if (kind === 'number' && hasLevels(column)) {
    const numbers = column.levels.map(numberOfLevel)
    if (numbers.every(Number.isFinite)) {
      for (let i = 0; i < values.length; i++) values[i] = numbers[values[i]] ?? NaN
      return values
    }
  }
  const example = cellText(column, rows[values.findIndex((value) => !isEmpty(value))]) ?? ''
  throw badFile(
    message`The column ${quoted(column.name)} should hold ${kind}s, but here it has values such as ${quoted(example)}. Correct the file[, or read it with ${remedy('set-kind', { column: column.name, value: kind })}].`,
  )
}

/** The inputs that `specs` describe, from any table that has their columns. A category not in `levels` is missing. */
export function makeFeatures(
  table: Table,
  specs: readonly FeatureSpec[],
  rows: ArrayLike<number> = everyRow(table.rows),
): Feature[] {
  const byName = new Map(table.columns.map((column) => [column.name, column]))
  return specs.map(({ name, column: source, levels, datePart }) => {
    const column = byName.get(source) ?? columnNamed(table, source, 'in this file, and the model needs it')
    const values = levels ? recode(column, levels, rows) : measure(column, datePart ? 'date' : 'number', rows)
    if (datePart) for (let i = 0; i < values.length; i++) values[i] = dateParts[datePart](values[i])
    return { name, column: source, levels, datePart, values }
  })
}

/** The same target from another table. Unlike a dataset's, it is NaN where a row has none or an unknown class. */
export function makeTarget(
  table: Table,
  target: Omit<Target, 'values' | 'extras'>,
  rows: ArrayLike<number> = everyRow(table.rows),
): Target {
  if (target.parts) {
    const parts = target.parts.map((part) => makeTarget(table, part, rows))
    return { ...target, parts, values: parts[0].values }
  }
  function read({ column: name, levels }: Pick<FeatureSpec, 'column' | 'levels'>): Float64Array {
    const column = columnNamed(table, name, 'to use as the target')
    return levels ? recode(column, levels, rows) : measure(column, 'number', rows)
  }
  return {
    ...target,
    values: read({ column: target.name, levels: target.classes }),
    ...(target.sources && { extras: mapValues(target.sources, read) }),
  }
}

/** The features that stand for a column, given the values that are studied. */
export function featureSpecsOf(column: Column, rows: ArrayLike<number>): FeatureSpec[] {
  const plain = { name: column.name, column: column.name, levels: null, datePart: null }
  if (hasLevels(column)) {
    const used = new Uint8Array(column.levels.length)
    for (let i = 0; i < rows.length; i++) used[column.codes[rows[i]]] = 1
    return [{ ...plain, levels: column.levels.filter((_, code) => used[code]) }]
  }
  if (column.kind === 'number') return [plain]
  return (['days', 'month', 'weekday'] as const).map((datePart) => ({
    ...plain,
    name: `${column.name} (${datePart})`,
    datePart,
  }))
}

/**
 * The parts of the time that later rows share with earlier ones. Months come round only in more than a year, and
 * weekdays mean something only in times that are less than a week apart.
 */
export function calendarSpecsOf(time: Column, rows: ArrayLike<number>): FeatureSpec[] {
  if (time.kind !== 'date') return []
  const days = tally(valuesAt(time, rows).map((value) => Math.floor(dateParts.days(value)))).values
  const span = days[days.length - 1] - days[0]
  const comesRound = { days: false, month: span > 365, weekday: span > 7 && span < 6 * days.length }
  return featureSpecsOf(time, rows).filter(({ datePart }) => datePart && comesRound[datePart])
}
