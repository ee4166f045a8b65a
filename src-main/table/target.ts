import { predictsProbabilities } from '../../src-shared/catalog/targets.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup, Task } from '../../src-shared/setup.ts'
import { indexOfLargest, sum } from '../compute/statistics.ts'
import { hasLevels, tally, valuesAt, valueText, type Tally } from './columns.ts'
import type { Target } from './dataset.ts'
import { levelFinder, makeTarget } from './features.ts'
import { truthOf } from './read/marks.ts'
import type { Column, Table } from './table.ts'
import { quoted, quotedList, suggestion } from './wording.ts'

const mostClasses = 200
const classWord = /(?:^|[^a-z])(?:class|label|category|type|species|digit)(?:$|[^a-z])/i

const asTask = (value: Task) => remedy('set-task', { value })

function likelyTask(column: Column, { values }: Tally, rows: number): Task {
  if (hasLevels(column) || values.length === 2) return 'classification'
  const few = classWord.test(column.name) ? Math.min(100, rows / 2) : Math.min(15, rows / 4)
  return values.length <= few && values.every(Number.isInteger) ? 'classification' : 'regression'
}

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
type Reader = (column: Column, seen: Tally, setup: DataSetup, notes: Message[]) => Pick<Target, 'classes'>

const readNumbers: Reader = (column, seen, setup, notes) => {
  const [name, distinct] = [column.name, seen.values.length]
  const word =
    hasLevels(column) &&
    namesOf(column, seen).find((level) => !Number.isFinite(Number(truthOf(level) ?? level)))
  if (word)
    throw badSetup(
      message`The target ${quoted(name)} has values such as ${quoted(word)}, which regression cannot predict[: use ${asTask('classification')}, or ${remedy('set-kind', { column: name, value: 'number' })} to make them gaps].`,
    )
  if (!setup.task && distinct <= 30 && seen.values.every(Number.isInteger))
    notes.push(
      message`${quoted(name)} is predicted as a number.[ If its ${distinct} values are classes, use ${asTask('classification')}.]`,
    )
  return { classes: null }
}

const readClasses: Reader = (column, seen, setup, notes) => {
  const [name, distinct, rows] = [column.name, seen.values.length, sum(seen.counts)]
  if (distinct > mostClasses || (distinct > 10 && distinct > rows / 2)) {
    const mend = hasLevels(column)
      ? message`: merge some[ with ${remedy('merge-classes')}], or choose another column`
      : message`[: use ${asTask('regression')}]`
    throw badSetup(
      message`The target ${quoted(name)} has ${countOf(distinct, 'different value')} in ${countOf(rows, 'row')}, too many for classes${mend}.`,
    )
  }
  const names = namesOf(column, seen)
  const classes = distinct === 2 ? withPositiveLast(name, names, seen.counts, setup.positiveClass) : names
  if (distinct === 2 && setup.positiveClass === null)
    notes.push(
      message`The positive class of ${quoted(name)} is ${quoted(classes[1])}[ (${remedy('choose-positive-class')} picks the other)].`,
    )
  else if (distinct > 2 && !setup.task && !hasLevels(column))
    notes.push(
      message`${quoted(name)} is predicted as ${distinct} classes (${quotedList(classes, 4)}).[ If it is an amount, use ${asTask('regression')}.]`,
    )
  return { classes }
}

const readers: Record<Task, Reader> = { regression: readNumbers, classification: readClasses }

/** `rows` must each have a value in `column`. */
export function buildTarget(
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
  if (distinct < 2)
    throw badSetup(
      `The target ${quoted(name)} has only one value, ${quoted(valueText(column, values[0]))}, so there is nothing to predict: choose a column that varies.`,
    )
  if (column.kind === 'date')
    throw badSetup(`The target ${quoted(name)} holds dates: choose a number or a category.`)
  const task = setup.task ?? likelyTask(column, seen, rows.length)
  if (setup.positiveClass !== null && (!predictsProbabilities({ task }) || distinct > 2))
    throw badSetup(
      message`A positive class needs a target with two classes, which ${quoted(name)} is not[: leave ${remedy('choose-positive-class')} out].`,
    )
  return makeTarget(table, { name, task, ...readers[task](column, seen, setup, notes) }, rows)
}
