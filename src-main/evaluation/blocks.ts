import { createRandom, shuffle } from '../compute/random.ts'
import { sharedInt32 } from '../compute/shared-arrays.ts'
import { range, sum } from '../compute/statistics.ts'
import type { Dataset } from '../table/dataset.ts'
import { distinctCodes } from '../table/bands.ts'

/**
 * Rows gathered into blocks that are nearly independent of each other: whole groups, or stretches of time. Intervals
 * come from the spread between blocks, so a few dozen sums stand for a subset's errors on any number of rows.
 */
export interface Blocks {
  count: number
  /** −1 for a row that is not scored. */
  ofRow: Int32Array
  /** Each block's share of the weight. Null where the rows have no weights. */
  weightShares: Float64Array | null
}

type Rows = Pick<Dataset, 'rows' | 'groups' | 'times' | 'weights'>

const mostBlocks = 64

/** Each row's unit, counted in order of appearance: its group, or else its time, or else itself. */
function unitsOf({ groups, times }: Rows, ordered: readonly number[]): { units: Int32Array; count: number } {
  const keys = groups ?? times
  if (!keys) return { units: Int32Array.from(ordered.keys()), count: ordered.length }
  const { codes, count } = distinctCodes(ordered.map((row) => keys[row]))
  // A lone group has no spread, so its halves stand in: one degree of freedom, and a very wide interval.
  return count > 1
    ? { units: codes, count }
    : { units: codes.map((_, place) => Number(2 * place >= codes.length)), count: 2 }
}

export function makeBlocks(data: Rows, scored: readonly number[] = range(data.rows)): Blocks {
  const { rows, times, weights } = data
  const ordered = times ? scored.toSorted((a, b) => times[a] - times[b]) : scored
  const { units, count: unitCount } = unitsOf(data, ordered)
  // Stretches must be long enough to hold the serial dependence, so there are far fewer of them.
  const count = Math.max(
    2,
    Math.min(unitCount, mostBlocks, times ? Math.ceil(Math.cbrt(unitCount)) + 1 : Infinity),
  )
  const unitOrder = times ? range(unitCount) : shuffle(range(unitCount), createRandom(0))
  const blockOf = new Int32Array(unitCount)
  unitOrder.forEach((unit, place) => (blockOf[unit] = Math.floor((place * count) / unitCount)))
  const ofRow = sharedInt32(rows).fill(-1)
  ordered.forEach((row, place) => (ofRow[row] = blockOf[units[place]]))
  const masses = weights && sumByBlock({ count, ofRow }, weights, null)
  return { count, ofRow, weightShares: masses && masses.map((mass) => mass / sum(masses)) }
}

/** Weighted sums of a per-row figure. */
export function sumByBlock(
  { count, ofRow }: Pick<Blocks, 'count' | 'ofRow'>,
  values: ArrayLike<number>,
  weights: Float64Array | null,
): Float64Array {
  const sums = new Float64Array(count)
  for (let row = 0; row < ofRow.length; row++)
    if (ofRow[row] >= 0) sums[ofRow[row]] += weights ? weights[row] * values[row] : values[row]
  return sums
}
