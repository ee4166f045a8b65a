import { range, sum } from '../../compute/statistics.ts'
import type { Table } from '../../table/table.ts'

/** The rows that masks are learned from. */
export interface Population {
  table: Table
  rows: readonly number[]
  weightOf: (row: number) => number
  seed: number
}

/** The rows at `count` evenly spaced shares of the total weight. */
export function atEvenRanks(ordered: number[], count: number, weightOf: Population['weightOf']): number[] {
  const total = sum(ordered.map(weightOf))
  let [place, reached] = [-1, 0]
  return range(count).map((draw) => {
    while (reached <= ((draw + 0.5) * total) / count) reached += weightOf(ordered[++place])
    return ordered[place]
  })
}
