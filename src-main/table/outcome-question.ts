// A table that plainly holds a follow-up time with its event, or an exposure beside a count, gives a wrong answer that
// looks right when it is taken for an ordinary one. Only the analyst can say which it is.
import { message, remedy } from '../../src-shared/message.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { highest } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { wordsOf } from './checks/scan.ts'
import { columnNamed, hasLevels, tally, valuesAt, valueText } from './columns.ts'
import type { Dataset } from './dataset.ts'
import { OpenQuestion } from './open-question.ts'
import { truthOf } from './read/marks.ts'
import { candidateColumns } from './roles.ts'
import { isEventWord } from './survival-target.ts'
import type { Column, Table } from './table.ts'
import { quoted } from './wording.ts'

// Names are matched in lower case and without separators, since they are often run together: rfstime, fustat.
const unit = '(?:time|days?|weeks?|months?|years?|yrs)'
const endpoint =
  '(?:event|death|relapse|recur(?:rence)?|progression|failure|os|pfs|dfs|rfs|efs|dss|fu|surv(?:ival)?)'
const whole = (...patterns: string[]) => new RegExp(`^(?:${patterns.join('|')})$`)
const names = {
  followUp: whole(
    `(?:overall)?${endpoint}${unit}+`,
    `(?:${unit}+(?:of)?)?followup${unit}*`,
    `${unit}+(?:followed(?:up)?|observed|survived)`,
    `${unit}+(?:to|until)?${endpoint}`,
    'stime|tte|lenfol',
  ),
  anyTime: whole(`${unit}+`, 'duration'),
  event: whole(
    '(?:is|has)?(?:event|death|dead|died|deceased|relapsed?|recurrence|cens|censor|censored)(?:event|observed|occurred|status|flag)?',
    `(?:overall)?(?:${endpoint}|vital)(?:stat|status|event)`,
  ),
  exposure: whole(
    `(?:earned|policy|total)?expo(?:sures?)?${unit}?`,
    'expweights?',
    `(?:p|person|patient|policy|car|vehicle)(?:time|years|yrs)`,
    `${unit}atrisk`,
  ),
}
const nameOf = ({ name }: Column) => wordsOf(name).join('')

/** The most that one value may hold of a time that was measured. A loan's term comes in a few round values. */
const largestShareOfOneTime = 0.1

function isFollowUpWithEvent(time: Column, event: Column, rows: Int32Array): boolean {
  const [isFollowUp, isEvent] = [names.followUp.test(nameOf(time)), names.event.test(nameOf(event))]
  const isNamedSo = isEvent
    ? isFollowUp || names.anyTime.test(nameOf(time))
    : nameOf(event) === 'status' && (isFollowUp || nameOf(time) === 'time')
  if (!isNamedSo || time.kind !== 'number') return false
  const [times, events] = [valuesAt(time, rows), valuesAt(event, rows)]
  const states = Array.from(tally(events).values)
  // A third state, such as a competing event, is still a follow-up. The reader of the target says how to mend it.
  if (states.length < 2 || states.length > (isFollowUp ? 3 : 2) || times.some((value) => value < 0))
    return false
  if (isFollowUp) return true
  const texts = states.map((state) => valueText(event, state))
  const isCoded = !hasLevels(event) || texts.some((text) => isEventWord(text) || truthOf(text) !== undefined)
  // Those censored at the end of a study share one time, so it is enough that one state's times are spread.
  const isMeasured = states.some((state) => {
    const own = times.filter((_, at) => events[at] === state)
    return highest(tally(own).counts) <= Math.max(2, largestShareOfOneTime * own.length)
  })
  return isCoded && isMeasured
}

function isExposureOfCount(exposure: Column, count: Column, rows: Int32Array): boolean {
  if (!names.exposure.test(nameOf(exposure)) || exposure.kind !== 'number' || count.kind !== 'number')
    return false
  const [exposures, counts] = [exposure, count].map((column) => tally(valuesAt(column, rows)).values)
  return (
    [exposures, counts].every((seen) => seen.length > 2 && seen[0] >= 0) && counts.every(Number.isInteger)
  )
}

/** Throws an `OpenQuestion` where the task was left to Winnow and the table looks like one of these. */
export function askOfOutcome(table: Table, setup: DataSetup, { target, tableRows: rows }: Dataset): void {
  if (setup.task !== null || target.sources || target.parts) return
  const own = columnNamed(table, target.name)
  const others = candidateColumns(table, setup).filter(({ name }) => !setup.keep.includes(name))
  const asItIs = remedy('set-task', { value: target.task })
  const ordinary = ({ name }: Column) => ({
    label: `No, ${name} is an ordinary column`,
    patch: { task: target.task },
  })
  for (const other of others) {
    const [time, event] = isFollowUpWithEvent(other, own, rows) ? [other, own] : [own, other]
    const include = without(setup.include, [other.name])
    if (time === other || isFollowUpWithEvent(time, event, rows))
      throw new OpenQuestion(
        message`Is ${quoted(time.name)} a follow-up time, with ${quoted(event.name)} as its event? Then neither is known beforehand, and one must not predict the other.[ If so, use ${remedy('choose-target', { column: time.name })} ${remedy('choose-event', { column: event.name })}. If not, use ${asItIs}.]`,
        [
          {
            label: 'Yes, predict survival',
            patch: {
              task: 'survival',
              target: time.name,
              event: event.name,
              include,
              ...(time === own && { positiveClass: null }),
            },
          },
          ordinary(other),
        ],
      )
    if (isExposureOfCount(other, own, rows))
      throw new OpenQuestion(
        message`Is ${quoted(other.name)} the exposure in which ${quoted(own.name)} was counted? Then it is no predictor, and the count is taken per unit of it.[ If so, use ${remedy('choose-exposure', { column: other.name })}. If not, use ${asItIs}.]`,
        [
          { label: 'Yes, predict the rate', patch: { task: 'count', exposure: other.name, include } },
          ordinary(other),
        ],
      )
  }
}
