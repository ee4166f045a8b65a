import { range } from '../compute/statistics.ts'
import type { Feature } from './dataset.ts'

/** A column cut into a few bands. Rows with a gap are in band `count`. */
export interface Bands {
  count: number
  ofRow: Uint8Array
}

/** Numbers by quantile, with equal values together. Categories by frequency, with the rarest sharing the last band. */
export function bandsOf({ levels, values }: Pick<Feature, 'levels' | 'values'>, most: number): Bands {
  const sizes = new Map<number, number>()
  for (const value of values) if (!Number.isNaN(value)) sizes.set(value, (sizes.get(value) ?? 0) + 1)
  const distinct = [...sizes].sort(([a, sizeA], [b, sizeB]) => (levels ? sizeB - sizeA : 0) || a - b)
  const bandOf = new Map<number, number>()
  let rowsLeft = distinct.reduce((rows, [, size]) => rows + size, 0)
  let band = 0
  let held = 0
  for (const place of range(distinct.length)) {
    const [value, size] = distinct[place]
    const isFull = levels || distinct.length <= most || held + size / 2 > (held + rowsLeft) / (most - band)
    if (held > 0 && isFull && band < most - 1) [band, held] = [band + 1, 0]
    bandOf.set(value, band)
    held += size
    rowsLeft -= size
  }
  const count = distinct.length > 0 ? band + 1 : 0
  return { count, ofRow: Uint8Array.from(values, (value) => bandOf.get(value) ?? count) }
}

/** Each row's code among the distinct values, by first appearance. A gap is a value. */
export function distinctCodes(values: ArrayLike<number>): { codes: Int32Array; count: number } {
  const seen = new Map<number, number>()
  const codes = new Int32Array(values.length)
  for (let row = 0; row < values.length; row++) {
    let code = seen.get(values[row])
    if (code === undefined) seen.set(values[row], (code = seen.size))
    codes[row] = code
  }
  return { codes, count: seen.size }
}
