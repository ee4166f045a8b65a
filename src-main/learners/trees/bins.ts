import type { Feature } from '../../table/dataset.ts'
import type { Sample } from '../sample.ts'

/**
 * Bin 0 holds the gaps. A number's bin b holds the values above `edges[b - 2]`, up to and with `edges[b - 1]`.
 * A category's bin b holds `levels[b - 1]`, and any other level counts as a gap.
 */
export type Binning = { edges: Float64Array } | { levels: number[] }

export const mostBins = 255
const mostRowsSorted = 100_000

function sortedValues(values: Float64Array, rows: Int32Array): Float64Array {
  const sorted = new Float64Array(Math.min(rows.length, mostRowsSorted))
  let count = 0
  for (let i = 0; i < sorted.length; i++) {
    const value = values[rows[Math.floor((i * rows.length) / sorted.length)]]
    if (!Number.isNaN(value)) sorted[count++] = value
  }
  return sorted.subarray(0, count).sort()
}

/**
 * Bins of about equal size, except that a common value has one to itself, and that they narrow towards both ends,
 * where a few rows can hold most of an effect.
 */
function edgesOf(sorted: Float64Array, bins: number): Float64Array {
  const ends: number[] = []
  for (let i = 1; i <= sorted.length; i++)
    if (i === sorted.length || sorted[i] !== sorted[i - 1]) ends.push(i)
  const counts = Int32Array.from(ends, (end, i) => end - (i > 0 ? ends[i - 1] : 0))
  let size = 1
  if (counts.length > bins) {
    const common = counts.filter((count) => count >= sorted.length / bins)
    const rest = common.reduce((rows, count) => rows - count, sorted.length)
    size = (1.15 * rest) / Math.max(1, bins - common.length)
  }
  for (; ; size *= 1.05) {
    const edges: number[] = []
    for (let i = 0, held = 0; i < counts.length - 1; i++) {
      held += counts[i]
      const fromEnd = Math.min(ends[i], sorted.length - ends[i])
      if (held + counts[i + 1] / 2 <= Math.min(size, Math.max(size / 8, fromEnd / 2))) continue
      const [below, above] = [sorted[ends[i] - 1], sorted[ends[i]]]
      const middle = below / 2 + above / 2
      edges.push(middle < above ? middle : below)
      held = 0
    }
    if (edges.length < bins) return Float64Array.from(edges)
  }
}

/** The levels that the rows hold, commonest first, at most `mostBins` of them. */
export function commonLevels({ values, levels }: Feature, rows: Int32Array): number[] {
  const counts = new Int32Array(levels?.length ?? 0)
  for (let i = 0; i < rows.length; i++) if (values[rows[i]] >= 0) counts[values[rows[i]]]++
  return [...counts.keys()]
    .filter((level) => counts[level] > 0)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, mostBins)
}

export const binningOf = (feature: Feature, train: Int32Array, bins: number): Binning =>
  feature.levels
    ? { levels: commonLevels(feature, train) }
    : { edges: edgesOf(sortedValues(feature.values, train), bins) }

function binNumbers(edges: Float64Array, values: Float64Array, rows: Int32Array, into: Uint8Array): void {
  const padded = new Float64Array(256).fill(Infinity)
  padded.set(edges)
  const firstStep = 2 ** Math.floor(Math.log2(edges.length || 1))
  for (let i = 0; i < rows.length; i++) {
    const value = values[rows[i]]
    let below = 0
    for (let step = firstStep; step > 0; step >>= 1) below += step & -+(value > padded[below + step - 1])
    into[i] = Number.isNaN(value) ? 0 : below + 1
  }
}

function binLevels(levels: number[], feature: Feature, rows: Int32Array, into: Uint8Array): void {
  const { values } = feature
  const binOf = new Uint8Array(feature.levels?.length ?? 0)
  levels.forEach((level, place) => (binOf[level] = place + 1))
  for (let i = 0; i < rows.length; i++) into[i] = values[rows[i]] >= 0 ? binOf[values[rows[i]]] : 0
}

/** A feature's bins, learnt from the training rows alone. Two workers may both fill them: they write the same bytes. */
export function binsOf(sample: Sample, index: number, bins: number): Uint8Array {
  const { train, test, binCounts } = sample
  const rows = train.length + test.length
  const column = sample.bins.subarray(index * rows, (index + 1) * rows)
  if (Atomics.load(binCounts, index) > 0) return column
  const feature = sample.data.features[index]
  const binning = binningOf(feature, train, bins)
  for (const [part, into] of [
    [train, column],
    [test, column.subarray(train.length)],
  ] as const) {
    if ('edges' in binning) binNumbers(binning.edges, feature.values, part, into)
    else binLevels(binning.levels, feature, part, into)
  }
  Atomics.store(binCounts, index, 'edges' in binning ? binning.edges.length + 2 : binning.levels.length + 1)
  return column
}
