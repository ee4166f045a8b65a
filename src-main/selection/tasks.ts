import { normalDeviate } from '../compute/statistics.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { Bands } from '../table/bands.ts'

export interface ScanContext {
  /** One for each feature. */
  bands: Bands[]
  /** Centred, one for each row of the bands. */
  residuals: Float64Array
  /** No feature before this one is the second of a pair. */
  firstPartner: number
}

/** Two features, or one twice. */
export interface Pattern {
  first: number
  second: number
  /** How far the residuals' means over the cells lie from chance, as a standard normal deviate. */
  strength: number
}

/** Each cell's sum is scaled by its own squares, so that uneven noise and small cells raise no false alarm. */
function patternStrength(a: Bands, b: Bands, residuals: Float64Array, cells: Float64Array): number {
  const width = b.count + 1
  const used = 2 * (a.count + 1) * width
  cells.fill(0, 0, used)
  for (let row = 0; row < residuals.length; row++) {
    const cell = 2 * (a.ofRow[row] * width + b.ofRow[row])
    cells[cell] += residuals[row]
    cells[cell + 1] += residuals[row] * residuals[row]
  }
  let statistic = 0
  let freedom = -1
  for (let cell = 0; cell < used; cell += 2) {
    if (cells[cell + 1] === 0) continue
    statistic += cells[cell] ** 2 / cells[cell + 1]
    freedom++
  }
  return freedom > 0 ? normalDeviate(statistic, freedom) : -Infinity
}

/** For each of `firsts`, its strongest pattern alone or with a later feature. */
export const scanPairs = defineTask(
  'selection.scanPairs',
  ({ bands, residuals, firstPartner }: ScanContext, firsts: number[]) => {
    const cells = new Float64Array(2 * bands.reduce((most, { count }) => Math.max(most, count + 1), 0) ** 2)
    return firsts.map((first) => {
      let strongest: Pattern = { first, second: first, strength: -Infinity }
      for (let second = first; second < bands.length; second = Math.max(second + 1, firstPartner)) {
        const strength = patternStrength(bands[first], bands[second], residuals, cells)
        if (strength > strongest.strength) strongest = { first, second, strength }
      }
      return strongest
    })
  },
)

export { findOverlaps } from './reasons/repeats.ts'
export { findLookalikes } from './substitutes.ts'
