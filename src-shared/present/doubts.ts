// Doubts about the data that bear on every score.
import type { DataDoubt, FindingKind } from '../api/data.ts'
import type { Stretches } from '../api/stretches.ts'
import { metricLabel } from '../catalog/metrics.ts'
import { targetCatalog, type Task } from '../catalog/targets.ts'
import { formatIndex, formatList } from '../format.ts'
import { message, remedy, type Message } from '../message.ts'

/** What the conclusion calls each finding. Those without a name are dealt with, or cost the result nothing. */
const doubtNames: Record<FindingKind, string | null> = {
  empty: null,
  constant: null,
  identifier: null,
  'free-text': null,
  duplicate: null,
  leak: 'a likely leak',
  entity: 'rows that repeat',
  'time-order': 'rows in order of time',
  spellings: 'differing spellings',
  'missing-code': 'likely codes for missing values',
  outlier: 'far values',
  'repeated-rows': 'copied rows',
  'rare-class': 'a rare class',
  'few-rows': 'the few rows',
  'uneven-weights': 'uneven weights',
  split: 'the test set',
}

export const bearsOnResult = ({ kind }: DataDoubt): boolean => doubtNames[kind] !== null

/** The conclusion's last sentence, or none. */
export function nameDoubts(doubts: DataDoubt[]): string[] {
  const names = [...Map.groupBy(doubts, ({ kind }) => kind)].map(([kind, alike]) => {
    const columns = [...new Set(alike.flatMap((one) => one.columns))]
    return `${doubtNames[kind]}${columns.length > 0 ? ` (${formatList(columns, 5)})` : ''}`
  })
  return names.length > 0 ? [`Read this with the warnings on ${formatList(names)}.`] : []
}

export const describeStretches = ({ count, shuffled, unbroken }: Stretches, task: Task): string =>
  `Neighbouring rows are alike: with every column, ${metricLabel(targetCatalog[task].skillMetric, task)} is ${formatIndex(shuffled)} on shuffled rows, but ${formatIndex(unbroken)} in ${count} unbroken stretches of the file.`

export const warnOfStretches = (stretches: Stretches, task: Task): Message =>
  message`${describeStretches(stretches, task)} If the order of the rows is time, say so[ (${remedy('order-is-time', { value: 'oldest-first' })})], and later rows will be predicted from earlier ones.`
