// A later export often repeats the first file's rows, with some columns rounded or corrected on the way.
import { highest, range } from '../compute/statistics.ts'
import { tally } from './columns.ts'
import { rowKeys } from './row-keys.ts'

const mostOmissions = 8
const valuesSampled = 500
/** The same customer in another month has a new outcome now and then, and a copy of a row has not. */
const leastAgreement = 0.99

/** One column's values in the first file's rows and in the later file's. */
export interface SharedColumn {
  first: Float64Array
  later: Float64Array
}

/** Below 0 for whole tens, hundreds and so on. */
function decimalsOf(values: Float64Array): number {
  const some = values.filter((value) => value !== 0 && Number.isFinite(value)).slice(0, valuesSampled)
  const each = Array.from(some, (value) => {
    const [digits, exponent] = Math.abs(value).toExponential().split('e')
    return digits.replace('.', '').length - 1 - Number(exponent)
  })
  return highest(each) ?? Infinity
}

function roundedAlike({ first, later }: SharedColumn): SharedColumn {
  const own = [first, later].map(decimalsOf)
  const decimals = Math.min(...own)
  if (own[0] === own[1] || decimals > 100) return { first, later }
  const step = 10 ** -decimals
  const round = (value: number) =>
    decimals > 0 ? Number(value.toFixed(decimals)) : Math.round(value / step) * step
  return { first: first.map(round), later: later.map(round) }
}

/** Which later rows the first file has in these columns, and by how much their share is beyond chance. */
function matchesIn(columns: SharedColumn[]) {
  const [first, later] = (['first', 'later'] as const).map((file) =>
    rowKeys(columns[0][file].length, columns.length, (row, column) => columns[column][file][row]),
  )
  const known = new Set(first)
  const isKnown = later.map((key) => Number(known.has(key)))
  // Rows of a few discrete columns coincide by chance, as often as the first file's own rows do.
  const byChance = 1 - tally(first).values.length / first.length
  return { isKnown, excess: isKnown.filter(Boolean).length / later.length - 3 * byChance }
}

/**
 * 1 for each later row that is a copy of a first one; null where no more match than chance explains. Copies agree in
 * the `outcome` and the time, and in the columns that are `kept` or in nearly all.
 */
export function findKnownRows(
  given: Record<'outcome' | 'kept' | 'removed', SharedColumn[]>,
): Float64Array | null {
  const [outcome, kept, removed] = [given.outcome, given.kept, given.removed].map((some) =>
    some.map(roundedAlike),
  )
  const all = [...kept, ...removed]
  const omissions = range(Math.min(mostOmissions, all.length)).map((omitted) =>
    all.filter((_, at) => at % mostOmissions !== omitted),
  )
  let best = matchesIn([...outcome, ...all])
  for (const columns of [kept, ...omissions].filter(({ length }) => length > 0)) {
    const found = matchesIn([...outcome, ...columns])
    if (found.excess > Math.max(0, best.excess) && found.excess >= leastAgreement * matchesIn(columns).excess)
      best = found
  }
  return best.excess > 0 ? best.isKnown : null
}
