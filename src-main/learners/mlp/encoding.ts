import { mean, sampleVariance, sum } from '../../compute/statistics.ts'
import type { Inputs } from '../../networks/types.ts'
import type { Feature } from '../../table/dataset.ts'
import type { Encoding } from './parameters.ts'

const mostLevels = 64
/** Beyond about this many standard deviations a number is compressed, so that an outlier cannot swamp the rest. */
const linearReach = 2

const levelOf = (value: number) => (Number.isNaN(value) ? -1 : value)

export function learnEncoding({ values, levels }: Feature, rows: Int32Array): Encoding {
  const seen = Float64Array.from(rows, (row) => values[row])
  if (levels) {
    const counts = new Map<number, number>()
    for (const value of seen) counts.set(levelOf(value), (counts.get(levelOf(value)) ?? 0) + 1)
    const commonest = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, mostLevels)
    return { levels: commonest.map(([level]) => level) }
  }
  const known = seen.filter((value) => !Number.isNaN(value))
  // A column that never varied in training must stay silent, since its weights were never learned.
  const varies = known.some((value) => value !== known[0])
  return {
    centre: varies ? mean(known) : 0,
    slope: varies ? 1 / Math.sqrt(sampleVariance(known)) : 0,
    flagsGaps: known.length > 0 && known.length < seen.length,
  }
}

export const widthOf = (encoding: Encoding): number =>
  'levels' in encoding ? encoding.levels.length : 1 + Number(encoding.flagsGaps)

/** The inputs for `rows` of the columns, or for their first so many. */
export function encode(encodings: Encoding[], columns: Float64Array[], rows: Int32Array | number): Inputs {
  const count = typeof rows === 'number' ? rows : rows.length
  const width = sum(encodings.map(widthOf))
  const values = new Float32Array(count * width)
  let first = 0
  encodings.forEach((encoding, feature) => {
    const places = new Map('levels' in encoding ? encoding.levels.map((level, place) => [level, place]) : [])
    for (let i = 0, at = first; i < count; i++, at += width) {
      const value = columns[feature][typeof rows === 'number' ? i : rows[i]]
      if ('levels' in encoding) {
        const place = places.get(levelOf(value))
        if (place !== undefined) values[at + place] = 1
      } else if (!Number.isNaN(value))
        values[at] = linearReach * Math.asinh(((value - encoding.centre) * encoding.slope) / linearReach)
      else if (encoding.flagsGaps) values[at + 1] = 1
    }
    first += widthOf(encoding)
  })
  return { rows: count, values, support: null }
}
