import type { Drift, Recheck } from '../api/recheck.ts'
import type { Estimate } from '../estimate.ts'
import { countOf, formatEstimate, formatIndex, formatList, formatNumber, formatPercent } from '../format.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'

/** Headings and cells as text, the same in the window and on the command line. */
export interface TextTable {
  headings: string[]
  rows: string[][]
}

export function scoreTable({ scores }: Recheck): TextTable {
  const task = scores.some(({ metric }) => metric === 'rmse') ? 'regression' : 'classification'
  return {
    headings: ['Metric', 'Kept, sealed test', 'Kept, new file', 'All, new file', 'Loss on the new file'],
    rows: scores.map(({ metric, sealed, kept, all, loss }) => {
      const format = metricFormat(metric)
      const cell = (estimate: Estimate | null) => (estimate ? formatEstimate(estimate, format) : '–')
      return [
        metricLabel(metric, task),
        sealed ? format(sealed.value) : '–',
        cell(kept),
        all ? format(all.value) : '–',
        cell(loss),
      ]
    }),
  }
}

const shifts = ['large', 'moderate', 'none']
const roles = ['target', 'kept', 'removed']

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
