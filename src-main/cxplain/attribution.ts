import type { Run } from '../compute/run.ts'
import { quantileOfSorted } from '../compute/statistics.ts'
import { inputCount, outputCount } from '../networks/architectures.ts'
import { predictEnsemble } from '../networks/ensemble.ts'
import type { Ensemble } from '../networks/types.ts'
import type { Table } from '../table/table.ts'
import { encode, type Encoding } from './encoding/encoding.ts'

/** All that it takes to explain a row. */
export interface Explainer {
  encoding: Encoding
  ensemble: Ensemble
}

/** What the members say of one row. */
export interface Votes {
  row: number
  /** The features that can matter. */
  live: number[]
  /** For each member, the share of each of the row's features. */
  shares: Float32Array[]
}

export interface Attribution {
  value: number[]
  low: number[]
  high: number[]
  /** The summed widths of the 90% intervals, whatever the level of `low` and `high`. */
  spread: number
}

/** Past this the intervals of a row together span more than all the importance that there is to share. */
export const widestReliableSpread = 1

const valuesPerBatch = 2 ** 22

export async function* votesOn(
  { encoding, ensemble }: Explainer,
  table: Table,
  rows: readonly number[],
  run: Run,
): AsyncGenerator<Votes> {
  const { architecture, members } = ensemble
  const valuesPerRow = inputCount(architecture) + members * outputCount(architecture)
  const batchSize = Math.max(1, Math.min(512, Math.floor(valuesPerBatch / valuesPerRow)))
  for (let start = 0; start < rows.length; start += batchSize) {
    const batch = rows.slice(start, start + batchSize)
    const { inputs, width, liveFeatures } = encode(encoding, table, batch)
    // The sequence network has no weight that depends on a text's length.
    const sized = architecture.kind === 'sequence' ? { ...architecture, length: width } : null
    const outputs = await predictEnsemble(
      sized ? { ...ensemble, architecture: sized } : ensemble,
      inputs,
      run,
    )
    for (const [place, row] of batch.entries()) {
      const live = liveFeatures(place)
      const end = place * width + (sized ? live.length : width)
      const shares = outputs.map((output) => output.subarray(place * width, end))
      // As in Ω, a row that no mask changes shares its importance evenly.
      if (live.length === 0) for (const member of shares) member.fill(1 / member.length)
      yield { row, live, shares }
    }
  }
}

/** The members' median, and their quantiles that leave (1 − level) / 2 on each side. Given any `live` features, the others are 0. */
export function summarise(
  shares: readonly ArrayLike<number>[],
  level: number,
  live: number[] = [],
): Attribution {
  const [value, low, high] = [0, 1, 2].map(() => Array<number>(shares[0].length).fill(0))
  const sorted = new Float64Array(shares.length)
  let spread = 0
  for (const feature of live.length > 0 ? live : value.keys()) {
    for (let member = 0; member < shares.length; member++) {
      const share = shares[member][feature]
      let place = member
      for (; place > 0 && sorted[place - 1] > share; place--) sorted[place] = sorted[place - 1]
      sorted[place] = share
    }
    value[feature] = quantileOfSorted(sorted, 0.5)
    low[feature] = quantileOfSorted(sorted, (1 - level) / 2)
    high[feature] = quantileOfSorted(sorted, (1 + level) / 2)
    spread += quantileOfSorted(sorted, 0.95) - quantileOfSorted(sorted, 0.05)
  }
  return { value, low, high, spread }
}
