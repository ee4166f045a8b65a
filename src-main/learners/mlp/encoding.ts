import { mean, sampleVariance, sum } from '../../compute/statistics.ts'
import type { Inputs } from '../../networks/types.ts'
import { meanOfLevel, tellingLevelMeans, type LevelMeans } from '../level-means.ts'
import type { Sample } from '../sample.ts'
import type { Encoding } from './parameters.ts'

const mostLevels = 64
/** Beyond about this many standard deviations a number is compressed, so that an outlier cannot swamp the rest. */
const linearReach = 2

const levelOf = (value: number) => (Number.isNaN(value) ? -1 : value)

function standardised({ byLevel, crossFitted }: LevelMeans): LevelMeans {
  const spread = Math.sqrt(sampleVariance(crossFitted))
  return {
    byLevel: byLevel.map((value) => value / spread),
    crossFitted: crossFitted.map((value) => value / spread),
  }
}

export function learnEncoding(sample: Sample, feature: number): Encoding {
  const { values, levels } = sample.data.features[feature]
  const seen = Float64Array.from(sample.train, (row) => values[row])
  if (levels) {
    const counts = new Map<number, number>()
    for (const value of seen) counts.set(levelOf(value), (counts.get(levelOf(value)) ?? 0) + 1)
    const commonest = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, mostLevels)
    const means = tellingLevelMeans(sample, feature).map((learnt) => [...standardised(learnt).byLevel])
    return { levels: commonest.map(([level]) => level), ...(means.length > 0 && { means }) }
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
  'levels' in encoding
    ? encoding.levels.length + (encoding.means?.length ?? 0)
    : 1 + Number(encoding.flagsGaps)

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
        encoding.means?.forEach((byLevel, k) => (values[at + places.size + k] = meanOfLevel(byLevel, value)))
      } else if (!Number.isNaN(value))
        values[at] = linearReach * Math.asinh(((value - encoding.centre) * encoding.slope) / linearReach)
      else if (encoding.flagsGaps) values[at + 1] = 1
    }
    first += widthOf(encoding)
  })
  return { rows: count, values, support: null }
}

/** The inputs for the training rows, whose level means come from other rows. */
export function encodeTraining(sample: Sample, features: readonly number[], encodings: Encoding[]): Inputs {
  const columns = features.map((feature) => sample.data.features[feature].values)
  const inputs = encode(encodings, columns, sample.train)
  const width = sum(encodings.map(widthOf))
  let end = 0
  features.forEach((feature, place) => {
    end += widthOf(encodings[place])
    tellingLevelMeans(sample, feature).forEach((means, k, { length }) =>
      standardised(means).crossFitted.forEach(
        (value, i) => (inputs.values[i * width + end - length + k] = value),
      ),
    )
  })
  return inputs
}
