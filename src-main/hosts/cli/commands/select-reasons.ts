import type { Dropped, Reasons } from '../../../../src-shared/api/reasons.ts'
import { formatCount, formatIndex } from '../../../../src-shared/format.ts'
import { inReadingOrder } from '../../../../src-shared/present/reasons.ts'
import { drawn } from '../output.ts'

const mostShown = 200
/** Of more weak columns than this, only the strongest few are told singly. */
const mostWeak = 12
const fewWeak = 5

type Line = Pick<Dropped, 'column' | 'text'>

/** The weak columns of a wide table would say the same thing line after line, and bury the other reasons. */
function summingUpWeak(dropped: Dropped[]): Line[] {
  const weak = dropped.filter(({ reason }) => reason === 'weak')
  if (weak.length <= mostWeak) return dropped
  const rest = weak.slice(fewWeak)
  const summed = new Set(rest)
  return [
    ...dropped.filter((one) => !summed.has(one)),
    {
      column: `(${formatCount(rest.length)} more)`,
      text: `Too weak beside the kept columns: alone, each explains at most ${formatIndex(rest[0].alone)}. --json lists them.`,
    },
  ]
}

export function describeReasons({ dropped = [], leftOut = [] }: Partial<Reasons>): string[] {
  const all = [...summingUpWeak(inReadingOrder(dropped)), ...leftOut]
  const rows = all.slice(0, mostShown).map(({ column, text }) => [column, text])
  const ending = all.length > mostShown ? '\n--json has the other reasons.' : ''
  return drawn({ headings: ['Dropped', 'Why'], rows }).map((table) => table + ending)
}
