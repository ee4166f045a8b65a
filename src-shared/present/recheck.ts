import type { Drift, Period, Recheck } from '../api/recheck.ts'
import { metricLabel } from '../catalog/metrics.ts'
import {
  capitalise,
  countOf,
  formatCount,
  formatError,
  formatEstimate,
  formatIndex,
  formatList,
  formatNumber,
  formatPercent,
} from '../format.ts'
import { testWords } from './final-test.ts'
import { scoreCell, type TextTable } from './tables.ts'

export const scoreTable = ({ scores, task, test }: Recheck, brief = false): TextTable => ({
  headings: [
    'Metric',
    `Kept, ${testWords[test].title.toLowerCase()}`,
    'Kept, new file',
    'All, new file',
    'Loss on the new file',
  ],
  rows: scores.map(({ metric, sealed, kept, all, loss }) => [
    metricLabel(metric, task),
    scoreCell(metric, sealed, brief),
    scoreCell(metric, kept),
    scoreCell(metric, all, brief),
    scoreCell(metric, loss),
  ]),
})

export const biasTable = ({ bias }: Recheck): TextTable => ({
  headings: ['On average', 'Predicted', 'Actual', 'Bias'],
  rows: bias.map((one) => [
    capitalise(one.name),
    formatError(one.predicted),
    formatError(one.actual),
    formatEstimate(one.bias, formatError),
  ]),
})

export const periodName = ({ from, to }: Period): string => (from === to ? from : `${from} to ${to}`)

/** With each period's bias where there is only one to give. */
export function periodTable(
  { metric, periods }: NonNullable<Recheck['overTime']>,
  task: Recheck['task'],
): TextTable {
  const hasOneBias = periods.every(({ bias }) => bias.length === 1)
  return {
    headings: ['Period', 'Rows', metricLabel(metric, task), ...(hasOneBias ? ['Bias'] : [])],
    rows: periods.map((period) => [
      periodName(period),
      formatCount(period.rows),
      scoreCell(metric, period.score),
      ...(hasOneBias ? [formatEstimate(period.bias[0].bias, formatError)] : []),
    ]),
  }
}

const shifts = ['large', 'moderate', 'unclear', 'none']
const roles = ['target', 'kept', 'protected', 'removed']

/** What has moved comes first, and of that what the model uses. */
export const byConcern = (drift: Drift[]): Drift[] =>
  drift.toSorted(
    (a, b) =>
      shifts.indexOf(a.shift) - shifts.indexOf(b.shift) ||
      Math.sign(b.newCategoryRows) - Math.sign(a.newCategoryRows) ||
      roles.indexOf(a.role) - roles.indexOf(b.role) ||
      b.psi - a.psi,
  )

const change = ({ before, after }: Drift['missingShare'], format: (value: number) => string) =>
  `${format(before)} → ${format(after)}`

export const driftTable = (drift: Drift[]): TextTable => ({
  headings: ['Column', 'Role', 'Drift', 'PSI', 'Mean', 'Gaps', 'New categories'],
  rows: drift.map(({ column, role, shift, psi, mean, missingShare, newCategories, newCategoryRows }) => [
    column,
    role,
    shift,
    formatIndex(psi),
    mean ? change(mean, formatNumber) : '',
    missingShare.before + missingShare.after > 0 ? change(missingShare, formatPercent) : '',
    newCategoryRows > 0 ? `${formatList(newCategories, 3)} (${countOf(newCategoryRows, 'row')})` : '',
  ]),
})
