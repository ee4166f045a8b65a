import { section, table, words, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

export const decisionsSection = ({ log }: ReportContents): Part => [
  section('Decision log'),
  table(log, [
    words('Time (UTC)', 2.3, ({ at }) => at.slice(0, 19).replace('T', ' ')),
    words('What was done', 9.5, ({ text, reason }) => (reason ? `${text}\nWhy: ${reason}` : text)),
  ]),
]
