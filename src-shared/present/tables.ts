import type { Comparison, Holdout, Slice } from '../api/selection.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import type { Estimate } from '../estimate.ts'
import { countOf, formatCount, formatEstimate, formatIndex } from '../format.ts'
import type { MetricName, Task } from '../setup.ts'

/** Headings and cells as text, the same in the window, on the command line and in the report. */
export interface TextTable {
  headings: string[]
  rows: string[][]
}

/** `brief` leaves the interval out, where a line has no room for it. */
export const scoreCell = (metric: MetricName, score: Estimate | null | undefined, brief = false): string =>
  !score ? '–' : brief ? metricFormat(metric)(score.value) : formatEstimate(score, metricFormat(metric))

export const comparisonTable = (metrics: Comparison[], task: Task, brief = false): TextTable => ({
  headings: ['Metric', 'All columns', 'Kept columns', 'Loss', 'Guessing'],
  rows: metrics.map(({ metric, all, kept, loss, baseline }) => [
    metricLabel(metric, task),
    ...[all, kept].map((score) => scoreCell(metric, score, brief)),
    scoreCell(metric, loss),
    metricFormat(metric)(baseline),
  ]),
})

export const sliceTable = (heading: string, slices: Slice[], format = formatIndex): TextTable => ({
  headings: [heading, 'Rows', 'All columns', 'Kept columns', 'Loss'],
  rows: slices.map(({ name, rows, all, kept, loss }) => [
    name,
    formatCount(rows),
    format(all),
    format(kept),
    formatEstimate(loss, format),
  ]),
})

export const subgroupTable = ({ column, metric, groups }: Holdout['subgroups'][number], task: Task) =>
  sliceTable(`${metricLabel(metric, task)} by ${column}`, groups, metricFormat(metric))

const roles = { wrapped: 'Your model', full: 'Full refit', reduced: 'Reduced refit' }

export const modelsTable = ({ models, metrics }: Holdout, task: Task): TextTable => ({
  headings: [
    'Metric',
    ...models.map(
      ({ role, columns, inSample }) =>
        `${roles[role]}, ${countOf(columns, 'column')}${inSample ? ' (in-sample)' : ''}`,
    ),
  ],
  rows: metrics.map(({ metric }) => [
    metricLabel(metric, task),
    ...models.map(({ scores }) => scoreCell(metric, scores.find((one) => one.metric === metric)?.score)),
  ]),
})
