import { createRandom, shuffle } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import type { Feature } from '../../table/dataset.ts'
import { distinctCodes } from '../../table/bands.ts'
import { standardised, targetColumns, type Sample } from './model-free.ts'

export interface NeighbourSample extends Sample {
  /** Where it is not null, neighbours are sought within each half of the blocks, as this seed cuts them. */
  halving: number | null
}

/** Two rows differ on it by min(gap², cap). */
export interface Axis {
  values: Float32Array
  cap: number
}

/** A sample as the kernels want it. */
export interface Space {
  variables: Axis[][]
  targets: Float32Array[]
  /** A row's neighbour is of another unit and the same side. */
  units: Int32Array
  sides: Int32Array
}

const uncapped = 1e30

const numberAxis = (values: Float64Array): Axis => ({
  values: Float32Array.from(standardised(values)),
  cap: uncapped,
})

/** Unequal values are as far apart as two standardised numbers are on average. */
const categoryAxis = (values: Float64Array): Axis => ({
  values: Float32Array.from(distinctCodes(values).codes, (code) => 2 * code),
  cap: 2,
})

function axesOf({ levels, values }: Feature): Axis[] {
  if (levels) return [categoryAxis(values)]
  const gaps = values.some(Number.isNaN)
    ? [categoryAxis(values.map((value) => Number(Number.isNaN(value))))]
    : []
  return [numberAxis(values), ...gaps]
}

export function spaceOf({ data, blocks, variables, halving }: NeighbourSample): Space {
  const places = shuffle(range(blocks.count), createRandom(halving ?? 0))
  return {
    variables: variables.map((features) => features.flatMap(axesOf)),
    targets: targetColumns(data).map((values) => Float32Array.from(values)),
    // Rows of one group, or of one stretch of time, are alike for reasons that no column explains.
    units: data.times ? blocks.ofRow : (data.groups ?? Int32Array.from(range(data.rows))),
    sides: blocks.ofRow.map((block) => (halving === null ? 0 : places[block] % 2)),
  }
}
