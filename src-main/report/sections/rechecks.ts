import type { Recheck } from '../../../src-shared/api/recheck.ts'
import {
  countOf,
  formatEstimate,
  formatIndex,
  formatList,
  formatPercent,
} from '../../../src-shared/format.ts'
import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import type { Task } from '../../../src-shared/setup.ts'
import { aside, figures, heading, list, section, table, words, type Block } from '../blocks.ts'
import type { Findings } from '../findings.ts'

function recheckBlocks({ file, at, summary, notes, scores, drift }: Recheck, task: Task): Block[] {
  const score = (title: string, key: 'sealed' | 'kept' | 'all' | 'loss') =>
    figures<Recheck['scores'][number]>(title, 3.4, (row) =>
      row[key] ? formatEstimate(row[key], metricFormat(row.metric)) : undefined,
    )
  const notable = drift.filter(
    ({ role, shift, newCategoryRows }) => role !== 'removed' || shift !== 'none' || newCategoryRows > 0,
  )
  return [
    heading(`${file.name}: ${countOf(file.rows, 'row')}, checked on ${at.slice(0, 10)}`),
    ...list(summary),
    ...table(scores, [
      words('Metric', 2.4, ({ metric }) => metricLabel(metric, task)),
      score('Kept, sealed test', 'sealed'),
      score('Kept, new file', 'kept'),
      score('All, new file', 'all'),
      score('Loss, paired', 'loss'),
    ]),
    ...table(notable, [
      words('Column', 3.5, ({ column }) => column),
      words('Role', 1.5, ({ role }) => role),
      figures('Stability index', 2, ({ psi }) => formatIndex(psi)),
      words('Shift', 1.7, ({ shift }) => shift),
      figures(
        'Gaps',
        2.5,
        ({ missingShare }) => `${formatPercent(missingShare.before)} → ${formatPercent(missingShare.after)}`,
      ),
      words('New categories', 3.5, ({ newCategories }) => formatList(newCategories, 5)),
    ]),
    ...[...notes.map(withoutRemedies), `SHA-256 ${file.sha256}`].map(aside),
  ]
}

export const rechecksSection = ({ rechecks, study }: Findings): Block[] =>
  rechecks.length > 0
    ? [section('The choice on newer data'), ...rechecks.flatMap((one) => recheckBlocks(one, study.task))]
    : []
