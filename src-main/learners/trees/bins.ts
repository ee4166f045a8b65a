import type { Feature } from '../../table/dataset.ts'
import { hasManyLevels } from '../level-means.ts'
import { trainingTarget, type Sample } from '../sample.ts'

/**
 * Bin 0 holds the gaps. A number's bin b holds the values above `edges[b - 2]`, up to and with `edges[b - 1]`.
 * A category's bin b holds `levels[b - 1]`, and any other level counts as a gap.
 */
export type Binning = { edges: Float64Array } | { levels: number[] }

export const mostBins = 255
const smallestLevelApart = 10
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
  const ends = new Int32Array(sorted.length)
  let distinct = 0
  for (let i = 1; i <= sorted.length; i++)
    if (i === sorted.length || sorted[i] !== sorted[i - 1]) ends[distinct++] = i
  const counts = ends.slice(0, distinct)
  for (let i = 1; i < distinct; i++) counts[i] -= ends[i - 1]
  let size = 1
  if (counts.length > bins) {
    let [rowsLeft, binsLeft] = [sorted.length, bins]
    for (let i = 0; i < distinct; i++) {
      if (counts[i] < sorted.length / bins) continue
      rowsLeft -= counts[i]
      binsLeft--
    }
    size = (1.15 * rowsLeft) / Math.max(1, binsLeft)
  }
  for (; ; size *= 1.05) {
    const edges: number[] = []
    for (let i = 0, held = 0; i < counts.length - 1; i++) {
      held += counts[i]
      const fromEnd = Math.min(ends[i], sorted.length - ends[i])
      if (held + counts[i + 1] / 2 <= Math.min(size, Math.max(size / 8, fromEnd / 2))) continue
      const below = sorted[ends[i] - 1]
      const above = sorted[ends[i]]
      const middle = below / 2 + above / 2
      edges.push(middle < above ? middle : below)
      held = 0
    }
    if (edges.length < bins) return Float64Array.from(edges)
  }
}

/** The levels that enough of the rows hold, commonest first, at most `mostBins` of them. */
export function commonLevels({ values, levels }: Feature, rows: Int32Array, fewestRows = 1): number[] {
  const counts = new Int32Array(levels?.length ?? 0)
  for (let i = 0; i < rows.length; i++) if (values[rows[i]] >= 0) counts[values[rows[i]]]++
  return [...counts.keys()]
    .filter((level) => counts[level] >= fewestRows)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, mostBins)
}

export const edgesFor = (values: Float64Array, rows: Int32Array, bins: number): Float64Array =>
  edgesOf(sortedValues(values, rows), bins)

/**
 * Of many levels only the large ones have bins, and the others count through their means. Within a small level, the
 * mean of the other rows would give a row's own target away. For classes, size is in rows outside the commonest class.
 */
function fewestRowsApart(sample: Sample): number {
  const { values, classCount } = trainingTarget(sample)
  const counts = new Int32Array(classCount)
  if (classCount > 0) for (const value of values) counts[value]++
  return (smallestLevelApart * values.length) / (values.length - Math.max(0, ...counts))
}

export function binningOf(sample: Sample, index: number, bins: number): Binning {
  const feature = sample.data.features[index]
  return feature.levels
    ? { levels: commonLevels(feature, sample.train, hasManyLevels(feature) ? fewestRowsApart(sample) : 1) }
    : { edges: edgesFor(feature.values, sample.train, bins) }
}

export function binNumbers(
  edges: Float64Array,
  values: Float64Array,
  rows: Int32Array,
  into: Uint8Array,
): void {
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
  const binning = binningOf(sample, index, bins)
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
