import { section, table, words, type Block } from '../blocks.ts'
import type { Findings } from '../findings.ts'

export const decisionsSection = ({ log }: Findings): Block[] => [
  section('Decision log'),
  ...table(log, [
    words('Time (UTC)', 1.5, ({ at }) => at.slice(0, 19).replace('T', ' ')),
    words('What was done', 4.2, ({ text }) => text),
    words('Why', 6.6, ({ reason }) => reason ?? ''),
  ]),
]
