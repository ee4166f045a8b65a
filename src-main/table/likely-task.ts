// What kind of target a column is, where the analyst has not said.
import { formatCount, formatNumber, formatPercent } from '../../src-shared/format.ts'
import type { Task } from '../../src-shared/setup.ts'
import { sum } from '../compute/statistics.ts'
import { hasLevels, meanOfTally, quantileOfTally, valueText, type Tally } from './columns.ts'
import { usualOrder } from './grades.ts'
import type { Column } from './table.ts'

export interface LikelyTask {
  task: Task
  /** Follows "because". */
  reason: string
  /** What else it may well be. */
  rivals: Task[]
}

const wordIn = (words: string) => new RegExp(`(?:^|[^a-z])(?:${words})(?:$|[^a-z])`, 'i')
const classWord = wordIn('class|label|category|type|species|digit')
const gradeWord = wordIn('grade|rating|stage|severity|level|rank|stars|quality|score|satisfaction')
const countWord = wordIn('counts?|cnt|number|num|n|claims|visits|events|defects')

/** The most that the middle one of a count's values above 0 can be. Prices and ages lie higher. */
const largestTypicalCount = 20
/** As on a scale of 0 to 10. */
const mostGrades = 11
/** A count thins out towards its largest value, and a scale ends where many rows still are. */
const leastShareOfTopGrade = 0.05

const isWhole = ({ values }: Tally) => values.every(Number.isInteger)

function asSmallWholeNumbers(name: string, seen: Tally, rows: number): LikelyTask | null {
  const { values, counts } = seen
  const [least, most] = [values[0], values[values.length - 1]]
  const middle = quantileOfTally(seen, 0.5, values.indexOf(0))
  if (least < 0 || values.length > rows / 4 || middle > largestTypicalCount) return null
  const holds = `it holds small whole numbers, from ${formatNumber(least)} to ${formatNumber(most)}`
  const looksGraded = least > 0 || counts[counts.length - 1] >= leastShareOfTopGrade * rows
  return values.length <= mostGrades && !countWord.test(name) && (looksGraded || gradeWord.test(name))
    ? {
        task: 'ordinal',
        reason: `${holds}, like the steps of a scale`,
        rivals: ['count', 'classification', 'regression'],
      }
    : { task: 'count', reason: holds, rivals: ['ordinal', 'classification', 'regression'] }
}

/** Where the largest hundredth of the rows, or the largest three, hold over half of the squared error. */
function asAmount(seen: Tally, rows: number): LikelyTask | null {
  const { values, counts } = seen
  const mean = meanOfTally(seen)
  if (values[0] < 0 || mean < 1.5 * quantileOfTally(seen, 0.5)) return null
  const few = Math.max(3, Math.round(rows / 100))
  let [left, ofFew, ofAll] = [few, 0, 0]
  for (let at = values.length - 1; at >= 0; left -= counts[at--]) {
    ofFew += Math.max(0, Math.min(left, counts[at])) * (values[at] - mean) ** 2
    ofAll += counts[at] * (values[at] - mean) ** 2
  }
  const reason = `it is never negative, and its ${formatCount(few)} largest values make ${formatPercent(ofFew / ofAll)} of its variance`
  return ofFew > ofAll / 2 && rows >= 10 * few
    ? { task: 'amount', reason, rivals: isWhole(seen) ? ['regression', 'count'] : ['regression'] }
    : null
}

export function likelyTask(column: Column, seen: Tally): LikelyTask {
  const { values } = seen
  const rows = sum(seen.counts)
  const name = column.name.replace(/([a-z])([A-Z])/g, '$1 $2')
  const isNamedClass = classWord.test(column.name)
  if (values.length === 2) return { task: 'classification', reason: 'it has two values', rivals: [] }
  if (hasLevels(column))
    return !isNamedClass && usualOrder(Array.from(values, (value) => valueText(column, value)))
      ? { task: 'ordinal', reason: 'its values are the steps of a scale', rivals: ['classification'] }
      : { task: 'classification', reason: 'its values are names', rivals: ['ordinal'] }
  if (isWhole(seen) && isNamedClass && values.length <= Math.min(100, rows / 2))
    return { task: 'classification', reason: 'its name says so', rivals: ['ordinal', 'regression'] }
  const special = (isWhole(seen) && asSmallWholeNumbers(name, seen, rows)) || asAmount(seen, rows)
  if (special) return special
  return isWhole(seen) && values.length <= Math.min(15, rows / 4)
    ? {
        task: 'classification',
        reason: 'it has only a few whole numbers, which may be codes',
        rivals: ['ordinal', 'regression'],
      }
    : {
        task: 'regression',
        reason: 'it holds measurements',
        rivals: values[0] < 0 ? [] : isWhole(seen) ? ['count', 'amount'] : ['amount'],
      }
}
