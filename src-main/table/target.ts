import { taskWords } from '../../src-shared/catalog/targets.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import { targetsOf, type DataSetup, type Task } from '../../src-shared/setup.ts'
import { indexOfLargest, sum } from '../compute/statistics.ts'
import { amountConstants } from '../targets/deviance.ts'
import { numberTarget } from '../targets/regression.ts'
import { columnNamed, hasLevels, tally, valuesAt, valueText, type Tally } from './columns.ts'
import type { Target } from './dataset.ts'
import { levelFinder, makeTarget } from './features.ts'
import { gradesInOrder } from './grades.ts'
import { likelyTask, type LikelyTask } from './likely-task.ts'
import { numberOfLevel, truthOf } from './read/marks.ts'
import { readSurvival } from './survival-target.ts'
import type { Column, Table } from './table.ts'
import { withWildLimited } from './wild-values.ts'
import { listed, quoted, quotedList, suggestion } from './wording.ts'

const mostClasses = 200

const asTask = (value: Task) => remedy('set-task', { value })

/** Yes, the larger number, or else the rarer class: that is the event in churn, fraud and diagnosis. */
function likelyPositive(classes: string[], counts: Int32Array): number {
  const [first, second] = classes.map(truthOf)
  if (first !== undefined && second !== undefined) return first && !second ? 0 : 1
  if (classes.every((name) => Number.isFinite(Number(name)))) return 1
  return 1 - indexOfLargest(counts)
}

function withPositiveLast(
  name: string,
  classes: string[],
  counts: Int32Array,
  chosen: string | null,
): string[] {
  const positive = chosen === null ? likelyPositive(classes, counts) : levelFinder(classes)(chosen)
  if (Number.isNaN(positive))
    throw badSetup(
      `${quoted(name)} has no class ${quoted(chosen ?? '')}. ${suggestion(chosen ?? '', classes)}`,
    )
  return [classes[1 - positive], classes[positive]]
}

const namesOf = (column: Column, { values }: Tally) => Array.from(values, (value) => valueText(column, value))

/** Checks that the column can be a target of one kind, notes what was assumed, and gives what `makeTarget` needs. */
type Reader = (
  column: Column,
  seen: Tally,
  setup: DataSetup,
  notes: Message[],
  among: { table: Table; rows: Int32Array },
) => Pick<Target, 'classes' | 'constants' | 'sources'>

/** The distinct values as numbers, also where the column was read as a category. */
function numbersOf(column: Column, seen: Tally, what: string): Float64Array {
  const { name } = column
  const word =
    hasLevels(column) && namesOf(column, seen).find((level) => !Number.isFinite(numberOfLevel(level)))
  if (word)
    throw badSetup(
      message`The target ${quoted(name)} has values such as ${quoted(word)}, which ${what} cannot predict[: use ${asTask('classification')}, or ${remedy('set-kind', { column: name, value: 'number' })} to make them gaps].`,
    )
  return hasLevels(column) ? Float64Array.from(namesOf(column, seen), numberOfLevel) : seen.values
}

const readNumbers: Reader = (column, seen, setup, notes) => {
  const [name, distinct] = [column.name, seen.values.length]
  numbersOf(column, seen, 'regression')
  if (!setup.task && distinct <= 30 && seen.values.every(Number.isInteger))
    notes.push(
      message`${quoted(name)} is predicted as a number.[ If its ${distinct} values are classes, use ${asTask('classification')}.]`,
    )
  return { classes: null }
}

const readCounts: Reader = (column, seen, { exposure }, notes) => {
  if (!numbersOf(column, seen, 'a model of counts').every(Number.isInteger))
    notes.push(
      message`${quoted(column.name)} is predicted as a count, though not all its values are whole.[ If it is a rate, give the count itself, with ${remedy('choose-exposure')}.]`,
    )
  if (exposure === null) return { classes: null }
  notes.push(`Predictions are rates: ${quoted(column.name)} for each unit of ${quoted(exposure)}.`)
  return { classes: null, sources: { exposure: { column: exposure, levels: null } } }
}

const readAmounts: Reader = (column, seen) => ({
  classes: null,
  constants: amountConstants(numbersOf(column, seen, 'a model of amounts')),
})

function requireFewValues(column: Column, seen: Tally, what: string): void {
  const [name, distinct, rows] = [column.name, seen.values.length, sum(seen.counts)]
  if (distinct > mostClasses || (distinct > 10 && distinct > rows / 2)) {
    const mend = hasLevels(column)
      ? message`: merge some[ with ${remedy('merge-classes')}], or choose another column`
      : message`[: use ${asTask('regression')}]`
    throw badSetup(
      message`The target ${quoted(name)} has ${countOf(distinct, 'different value')} in ${countOf(rows, 'row')}, too many for ${what}${mend}.`,
    )
  }
}

const readGrades: Reader = (column, seen, { order }) => {
  requireFewValues(column, seen, 'grades')
  return { classes: gradesInOrder(column.name, namesOf(column, seen), order) }
}

const readClasses: Reader = (column, seen, setup, notes) => {
  const [name, distinct] = [column.name, seen.values.length]
  requireFewValues(column, seen, 'classes')
  const names = namesOf(column, seen)
  const classes = distinct === 2 ? withPositiveLast(name, names, seen.counts, setup.positiveClass) : names
  if (distinct === 2 && setup.positiveClass === null)
    notes.push(
      message`The positive class of ${quoted(name)} is ${quoted(classes[1])}[ (${remedy('choose-positive-class')} picks the other)].`,
    )
  else if (distinct > 2 && !setup.task && !hasLevels(column))
    notes.push(
      message`${quoted(name)} is predicted as ${distinct} classes (${quotedList(classes, 4)}).[ If it is a number, use ${asTask('regression')}.]`,
    )
  return { classes }
}

const readers: Record<Exclude<Task, 'several'>, Reader> = {
  regression: readNumbers,
  classification: readClasses,
  count: readCounts,
  amount: readAmounts,
  ordinal: readGrades,
  survival: (column, _, setup, notes, { table, rows }) => readSurvival(table, column, rows, setup, notes),
}

/** Settings that belong to one task, and so imply it. */
const settingsOfTasks = (setup: DataSetup) =>
  [
    { task: 'count', what: 'an exposure', isSet: setup.exposure !== null, remedy: remedy('choose-exposure') },
    { task: 'ordinal', what: 'an order', isSet: setup.order.length > 0, remedy: remedy('order-grades') },
    { task: 'survival', what: 'an event', isSet: setup.event !== null, remedy: remedy('choose-event') },
    { task: 'survival', what: 'a horizon', isSet: setup.horizon !== null, remedy: remedy('set-horizon') },
  ] as const

/** The task that the setup names or implies, or else the likely one, with the reason for any but a named one. */
function chooseTask(column: Column, values: Float64Array, seen: Tally, setup: DataSetup, notes: Message[]) {
  const given = settingsOfTasks(setup).filter(({ isSet }) => isSet)
  const task = setup.task ?? given.at(0)?.task
  const stray = given.find((setting) => setting.task !== task)
  if (stray)
    throw badSetup(
      message`Only the task ${stray.task} takes ${stray.what}, and the task of ${quoted(column.name)} is ${task ?? ''}[: leave ${stray.remedy} out].`,
    )
  if (task) return { task, reason: setup.task ? null : `it has ${given[0].what}` }
  let likely = likelyTask(column, seen)
  // One wild value makes any target look skewed.
  if (likely.task === 'amount' && setup.limitWild)
    likely = likelyTask(column, tally(withWildLimited({ name: column.name, ...numberTarget(values) }).values))
  notes.push(...doubtsOf(column, likely))
  return likely
}

/** Numbers and classes get their notes from their readers. */
function doubtsOf({ name }: Column, { task, reason }: LikelyTask): Message[] {
  if (task === 'regression' || task === 'classification') return []
  const chosen = message`${quoted(name)} is predicted as ${taskWords(task)}, because ${reason}.`
  return task === 'amount'
    ? [message`${chosen}[ For plain squared error, use ${asTask('regression')}.]`]
    : [message`${chosen}[ If its values have no order, use ${asTask('classification')}.]`]
}

/** Intervals square the squared errors, and those must neither overflow nor vanish. */
const mostDigits = 60

function requireSquarable(name: string, { values }: Tally): void {
  const largest = [values[0], values[values.length - 1]].reduce((a, b) => (Math.abs(a) > Math.abs(b) ? a : b))
  const digits = Math.log10(Math.abs(largest))
  if (digits > mostDigits)
    throw badSetup(
      message`The target ${quoted(name)} reaches ${largest}, and beyond 1e${mostDigits} its squared errors are too large to compute with. Give it in a larger unit or as a logarithm. If the value is an error, mark it as missing[ (${remedy('mark-missing', { column: name, value: String(largest) })})].`,
    )
  if (digits < -mostDigits)
    throw badSetup(
      `The target ${quoted(name)} reaches only ${largest}, and under 1e-${mostDigits} its squared errors are too small to compute with. Give it in a smaller unit or as a logarithm.`,
    )
}

function buildOneTarget(
  table: Table,
  column: Column,
  rows: Int32Array,
  setup: DataSetup,
  notes: Message[],
): Target {
  const { name } = column
  const values = valuesAt(column, rows)
  const seen = tally(values)
  const distinct = seen.values.length
  if (distinct < 2 && values[0] === 0 && (setup.task === 'count' || setup.exposure !== null))
    throw badSetup(
      `${quoted(name)} counts no events at all: it is 0 in each of the ${countOf(rows.length, 'row')}. Choose another column, or use rows that have some.`,
    )
  if (distinct < 2)
    throw badSetup(
      `The target ${quoted(name)} has only one value, ${quoted(valueText(column, values[0]))}, so there is nothing to predict: choose a column that varies.`,
    )
  if (column.kind === 'date')
    throw badSetup(`The target ${quoted(name)} holds dates: choose a number or a category.`)
  const { task, ...why } = chooseTask(column, values, seen, setup, notes)
  if (['regression', 'count', 'amount'].includes(task)) requireSquarable(name, seen)
  if (task === 'several')
    throw badSetup(
      message`Only ${quoted(name)} is to be predicted, and the task is for several targets[: add one with ${remedy('add-target')}].`,
    )
  if (setup.positiveClass !== null && task !== 'survival' && (task !== 'classification' || distinct > 2))
    throw badSetup(
      message`A positive class needs a target with two classes, which ${quoted(name)} is not[: leave ${remedy('choose-positive-class')} out].`,
    )
  return makeTarget(
    table,
    { name, task, ...why, ...readers[task](column, seen, setup, notes, { table, rows }) },
    rows,
  )
}

/** `rows` must each have a value of every target. `column` is the first target. */
export function buildTarget(
  table: Table,
  column: Column,
  rows: Int32Array,
  setup: DataSetup,
  notes: Message[],
): Target {
  if (setup.otherTargets.length === 0) return buildOneTarget(table, column, rows, setup, notes)
  const single = settingsOfTasks(setup).find(({ isSet }) => isSet)
  if (single)
    throw badSetup(
      message`Several targets cannot share ${single.what}: predict one at a time[, or leave ${single.remedy} out].`,
    )
  if (setup.task === 'survival') throw badSetup('Survival takes one follow-up time: predict one at a time.')
  const names = targetsOf(setup)
  const task = setup.task === 'several' ? null : setup.task
  const parts = names.map((name, place) => {
    const own = { ...setup, task, positiveClass: place === 0 ? setup.positiveClass : null }
    return buildOneTarget(table, columnNamed(table, name), rows, own, notes)
  })
  return { name: listed(names), task: 'several', classes: null, values: parts[0].values, parts }
}
