import { section, table, words, type Block } from '../blocks.ts'
import type { Findings } from '../findings.ts'

export const decisionsSection = ({ log }: Findings): Block[] => [
  section('Decision log'),
  ...table(log, [
    words('Time (UTC)', 2.3, ({ at }) => at.slice(0, 19).replace('T', ' ')),
    words('What was done', 9.5, ({ text, reason }) => (reason ? `${text}\nWhy: ${reason}` : text)),
  ]),
]
