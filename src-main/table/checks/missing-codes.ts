import type { Finding } from '../../../src-shared/api/data.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { Repair } from '../../../src-shared/repairs.ts'
import { highest, range } from '../../compute/statistics.ts'
import { cellValue, quantileOfTally, type Tally } from '../columns.ts'
import { listed, quoted } from '../wording.ts'
import type { Scanned, Scene } from './scan.ts'

/** 99, −999, 9998, 999.9, −888 and the like. */
const usualCode = /^(?:-?(?:9{2,}(?:[78]|\.9+)?|8{3,}|7{3,})|9[78]|-(?:98|97|88|77))$/
/** With fewer values a column is a scale or a price list, whose steps may be wide. */
const manyValues = 11

interface Suspect {
  code: number
  /** Otherwise it is worth a look only in a table that clearly uses it as a code elsewhere. */
  isClear: boolean
}

/** Usual codes that lie outside the other values, or stand out among them by their number. */
function usualCodesOf({ values, counts }: Tally): Suspect[] {
  const { codes = [], rest = [] } = Object.groupBy(range(values.length), (at) =>
    usualCode.test(String(values[at])) ? 'codes' : 'rest',
  )
  if (rest.length < 2) return []
  const [min, max] = [values[rest[0]], values[rest[rest.length - 1]]]
  const wideGap = (max - min) * (rest.length < manyValues ? 5 : 0.5)
  return codes.flatMap((at) => {
    const code = values[at]
    const gap = Math.max(min - code, code - max)
    const isApart = gap > wideGap || (code < 0 && min >= 0)
    if (isApart) return { code, isClear: counts[at] > 1 || Math.abs(code) > 100 }
    if (rest.length < manyValues) return []
    const near = rest.filter((other) => Math.abs(other - at) <= 10 && values[other] !== 0)
    const isSpike = counts[at] >= 5 * highest(near.map((other) => counts[other]))
    // Many a price is 99 or 999, and none is negative.
    return isSpike || gap > (max - min) / 10 ? { code, isClear: isSpike && code < 0 } : []
  })
}

/** −1, −9 or a 0 that cannot be, below values that are never negative. */
function lowCodeOf({ seen, values: sampled }: Scanned): Suspect[] {
  const { values, counts } = seen
  const [code, next] = values
  // Zeros that fill most of a column are its ordinary value, as in capital gains.
  if (values.length < 3 || counts[0] < 3 || counts[0] >= sampled.length / 2 || next < 0) return []
  if (values.length <= manyValues) return code === -9 || code === -1 ? [{ code, isClear: code === -9 }] : []
  if ([-1, -9].includes(code) && (next > 0 || counts[0] > 2 * counts[1])) return [{ code, isClear: true }]
  const gap = next - code
  const spread = quantileOfTally(seen, 0.75, 0) - quantileOfTally(seen, 0.25, 0)
  const isApart = gap > (4 * (values[6] - next)) / 5 && gap > spread / 10
  return code === 0 && isApart ? [{ code, isClear: gap > spread }] : []
}

/** None is repaired unasked: only the analyst knows whether 0 is a reading. */
export function missingCodeFindings({ setup, rows }: Scene, columns: Scanned[]): Finding[] {
  const suspects = columns
    .filter(({ column }) => column.kind === 'number')
    .flatMap((one) =>
      [...usualCodesOf(one.seen), ...lowCodeOf(one)].map((suspect) => ({ ...suspect, ...one })),
    )
  return [...Map.groupBy(suspects, ({ code }) => code)]
    .filter(([, alike]) => alike.some(({ isClear }) => isClear))
    .map(([code, alike]) => {
      const names = alike.map(({ column }) => column.name)
      const counted = alike.slice(0, 8).map(({ column }) => {
        const cells = rows.filter((row) => cellValue(column, row) === code).length
        return `${quoted(column.name)} (${countOf(cells, 'cell')})`
      })
      const value = String(code)
      const blank = (column: string): Repair => ({ kind: 'missing-codes', column, codes: [value] })
      const patch = { repairs: [...setup.repairs, ...names.map(blank)] }
      return {
        kind: 'missing-code',
        columns: names,
        text: message`In ${listed(counted, 8, names.length)}, ${value} lies apart from the other values. If it stands for "not recorded", mark it as missing[ (${remedy('mark-missing', { column: names[0], value })})].`,
        // In many columns a 0 is more likely real, and each deserves its own look.
        remedies: code === 0 && names.length > 6 ? [] : [{ label: `Treat ${value} as missing`, patch }],
      }
    })
}
