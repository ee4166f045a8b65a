import { createRandom, shuffle } from '../compute/random.ts'
import { sharedInt32 } from '../compute/shared-arrays.ts'
import { range } from '../compute/statistics.ts'
import type { Dataset } from '../table/dataset.ts'

/**
 * Rows gathered into blocks that are nearly independent of each other: whole groups, or stretches of time. Intervals
 * come from the spread between blocks, so a few dozen sums stand for a subset's errors on any number of rows.
 */
export interface Blocks {
  count: number
  /** −1 for a row that is not scored. */
  ofRow: Int32Array
}

type Rows = Pick<Dataset, 'rows' | 'groups' | 'times' | 'weights'>

const mostBlocks = 64

export function makeBlocks({ rows, groups, times }: Rows, scored: readonly number[] = range(rows)): Blocks {
  const ordered = times ? scored.toSorted((a, b) => times[a] - times[b]) : scored
  const whole = [...Map.groupBy(ordered, (row) => groups?.[row] ?? times?.[row] ?? row).values()]
  // A lone group has no spread, so its halves stand in: one degree of freedom, and a very wide interval.
  const half = Math.ceil(ordered.length / 2)
  const units = whole.length > 1 ? whole : [ordered.slice(0, half), ordered.slice(half)]
  if (!times) shuffle(units, createRandom(0))
  // Stretches must be long enough to hold the serial dependence, so there are far fewer of them.
  const count = Math.min(units.length, mostBlocks, times ? Math.ceil(Math.cbrt(units.length)) + 1 : Infinity)
  const ofRow = sharedInt32(rows).fill(-1)
  units.forEach((unit, place) => {
    for (const row of unit) ofRow[row] = Math.floor((place * count) / units.length)
  })
  return { count, ofRow }
}

/** Weighted sums of a per-row figure. */
export function sumByBlock(
  { count, ofRow }: Blocks,
  values: ArrayLike<number>,
  weights: Float64Array | null,
): Float64Array {
  const sums = new Float64Array(count)
  for (let row = 0; row < ofRow.length; row++)
    if (ofRow[row] >= 0) sums[ofRow[row]] += weights ? weights[row] * values[row] : values[row]
  return sums
}

/** into += factor × values */
export function addScaled(into: Float64Array, values: Float64Array, factor: number): void {
  for (let i = 0; i < into.length; i++) into[i] += factor * values[i]
}
