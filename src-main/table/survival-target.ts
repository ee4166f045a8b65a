import { badSetup } from '../../src-shared/errors.ts'
import { countOf, formatNumber } from '../../src-shared/format.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { highest, largestFirst, quantileOfSorted } from '../compute/statistics.ts'
import { wordsOf } from './checks/scan.ts'
import { cellValue, columnNamed, tally, valuesAt, valueText } from './columns.ts'
import type { Target } from './dataset.ts'
import { levelFinder } from './features.ts'
import { OpenQuestion } from './open-question.ts'
import { numberOfLevel, truthOf } from './read/marks.ts'
import type { Column, Table } from './table.ts'
import { namedRows, quoted, quotedList, suggestion } from './wording.ts'

const eventWord =
  /^(?:event|dead|death|died|deceased|relapsed?|recurred|recurrence|progressed|failed|failure)$/
const censoredWord = /^(?:censored|alive|living|survived)$/

const isWord = (word: RegExp, text: string) => word.test(wordsOf(text).join(' '))
export const isEventWord = (text: string): boolean => isWord(eventWord, text)

/** Whether a value means the event, where it says so by itself. */
const meaningOf = (text: string) =>
  truthOf(text) ?? (isEventWord(text) ? true : isWord(censoredWord, text) ? false : undefined)

/** The place of the event among the column's one or two values. It is -1 where none is the event. */
function likelyEvent({ name, kind }: Column, states: string[]): number {
  const words = wordsOf(name)
  const isFlag = states.every((state) => Number.isFinite(numberOfLevel(state)))
  const isReversed = isFlag && words.some((word) => censoredWord.test(word))
  // In some well-known tables a "cens" of 1 is the event, and in others it is censored.
  const isDoubtful = isFlag && words.some((word) => /^cens(?:or|oring)?$/.test(word))
  // Of other numbers the larger is the event, as in the usual coding by 1 and 2.
  const meanings = kind === 'number' && states.length === 2 ? [false, true] : states.map(meaningOf)
  const known = meanings.findIndex((meaning) => meaning !== undefined)
  if (isDoubtful || known < 0 || meanings[0] === meanings[1])
    throw new OpenQuestion(
      message`Which value of ${quoted(name)} is the event, and not censored? It has ${quotedList(states)}.[ Name it with ${remedy('choose-event-value')}.]`,
      states.map((state) => ({ label: `${state} is the event`, patch: { positiveClass: state } })),
    )
  return states.findIndex((_, at) => (at === known) === (meanings[known] !== isReversed))
}

function requireTwoStates(column: Column, rows: Int32Array): string[] {
  const { values, counts } = tally(valuesAt(column, rows))
  const states = Array.from(values, (value) => valueText(column, value))
  if (states.length <= 2) return states
  const commonest = largestFirst(counts)
    .slice(0, 2)
    .map((at) => values[at])
  const others = rows.filter((row) => !commonest.includes(cellValue(column, row)))
  throw badSetup(
    message`The event ${quoted(column.name)} has ${countOf(states.length, 'value')} (${quotedList(states)}), the rarer in ${namedRows(others)}. It needs two, for the event and for censored: merge the others into those[ with ${remedy('merge-classes')}], or leave their rows out[ with ${remedy('filter-rows')}].`,
  )
}

/** The censored value, and then the event's. */
function eventLevels(column: Column, rows: Int32Array, chosen: string | null): string[] {
  const states = requireTwoStates(column, rows)
  const event = chosen === null ? likelyEvent(column, states) : levelFinder(states)(chosen)
  if (event >= 0) {
    // Where no row is censored, a later file may still have such rows.
    const truth = truthOf(states[event])
    return [states[1 - event] ?? (truth === undefined ? 'censored' : String(Number(!truth))), states[event]]
  }
  if (chosen !== null && states.length === 2)
    throw badSetup(
      `The event ${quoted(column.name)} has no value ${quoted(chosen)}. ${suggestion(chosen, states)}`,
    )
  throw badSetup(
    message`There are no events at all: ${quoted(column.name)} is ${quoted(states[0])} in all ${countOf(rows.length, 'row')}. Choose another event column, or add rows that had the event.[ If that value is the event, name it with ${remedy('choose-event-value')}.]`,
  )
}

/** By default the median follow-up, rounded, and no earlier than the first event. */
function horizonFor(times: Float64Array, firstEvent: number, chosen: number | null): number {
  const longest = highest(times)
  const median = Number(quantileOfSorted(times.toSorted(), 0.5).toPrecision(2))
  if (chosen === null) return Math.min(Math.max(median, firstEvent), longest)
  if (chosen >= firstEvent && chosen <= longest) return chosen
  throw badSetup(
    message`The rows show nothing of a horizon of ${formatNumber(chosen)}. Choose one from the first event, at ${formatNumber(firstEvent)}, to the longest follow-up, ${formatNumber(longest)}[, with ${remedy('set-horizon')}].`,
  )
}

export function requireFollowUpTimes(column: Column, rows: Int32Array): void {
  const name = quoted(column.name)
  if (column.kind !== 'number')
    throw badSetup(
      message`The follow-up time ${name} must hold numbers, such as days.[ If it does, read it with ${remedy('set-kind', { column: column.name, value: 'number' })}.]`,
    )
  const early = rows.filter((row) => cellValue(column, row) <= 0)
  if (early.length > 0)
    throw badSetup(
      message`The follow-up time ${name} is 0 or less in ${namedRows(early)}. Correct the file, giving an event on the first day a small time, or leave such rows out[ with ${remedy('filter-rows', { value: `"${column.name}>0"` })}].`,
    )
}

/** `column` holds the follow-up times. */
export function readSurvival(
  table: Table,
  column: Column,
  rows: Int32Array,
  setup: DataSetup,
  notes: Message[],
): Pick<Target, 'classes' | 'sources' | 'constants'> {
  if (setup.event === null)
    throw badSetup(
      message`Survival needs the column that says whether each follow-up in ${quoted(column.name)} ended in the event[: choose it with ${remedy('choose-event')}].`,
    )
  const event = columnNamed(table, setup.event)
  const levels = eventLevels(event, rows, setup.positiveClass)
  const ended = rows.filter((row) => valueText(event, cellValue(event, row)) === levels[1])
  const horizon = horizonFor(valuesAt(column, rows), valuesAt(column, ended).sort()[0], setup.horizon)
  notes.push(
    message`${countOf(ended.length, 'row')} had the event, where ${quoted(event.name)} is ${quoted(levels[1])}[ (${remedy('choose-event-value')} picks the other value)]; the rest are censored. Risks are for ${quoted(column.name)} up to ${formatNumber(horizon)}[ (${remedy('set-horizon')} changes that)].`,
  )
  return { classes: null, sources: { event: { column: event.name, levels } }, constants: { horizon } }
}
