import { countOf, formatCount, formatIndex } from '../../../src-shared/format.ts'
import { inReadingOrder, reasonsHint } from '../../../src-shared/present/reasons.ts'
import type { Dropped } from '../../../src-shared/api/reasons.ts'
import { highest } from '../../compute/statistics.ts'
import { aside, section, table, text, words, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

/** Some twenty-five pages. */
const mostListed = 1000

function describeRest(rest: Dropped[]): string {
  const weak = rest.filter(({ reason }) => reason === 'weak')
  const most =
    weak.length > 0
      ? `, explaining at most ${formatIndex(highest(weak.map(({ alone }) => alone)))} alone`
      : ''
  return `Of the other ${countOf(rest.length, 'column')}, ${formatCount(weak.length)} were too weak${most}, and ${formatCount(rest.length - weak.length)} were repeated by kept ones or removed by hand. The summary CSV has the reason for each.`
}

export function reasonsSection({ reasons, study }: ReportContents): Part {
  if (!reasons || reasons.dropped.length + reasons.leftOut.length === 0) return []
  const dropped = inReadingOrder(reasons.dropped)
  return [
    section('Why each column went'),
    text(reasonsHint(study.task)),
    table(
      [...dropped.slice(0, mostListed), ...reasons.leftOut.slice(0, mostListed)],
      [words('Column', 3, ({ column }) => column), words('Reason', 8, ({ text }) => text)],
    ),
    dropped.length > mostListed && aside(describeRest(dropped.slice(mostListed))),
    reasons.leftOut.length > mostListed &&
      aside(`${formatCount(reasons.leftOut.length - mostListed)} more were left out before the selection.`),
  ]
}
