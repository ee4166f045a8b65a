import { remembered } from '../../compute/remembered.ts'
import { levelOf, tellingLevelMeans, type LevelMeans } from '../level-means.ts'
import type { Sample } from '../sample.ts'
import { shortlistOf } from '../shortlist.ts'
import { binningOf, binNumbers, binsOf, edgesFor, type Binning } from './bins.ts'

/** What a tree can split on: a feature, or the level means of a category, which put all its levels in an order. */
export interface Input {
  /** In the dataset. */
  feature: number
  /** In the fit's list of features. */
  place: number
  means: LevelMeans | null
}

/** A category with many levels stays beside its means, since a common level may matter only in an interaction. */
export function inputsOf(sample: Sample, features: readonly number[]): Input[] {
  const listed = new Set(shortlistOf(sample, features))
  return features.flatMap((feature, place) =>
    listed.has(feature)
      ? [null, ...tellingLevelMeans(sample, feature)].map((means) => ({ feature, place, means }))
      : [],
  )
}

const everyPlace = ({ length }: Float64Array) => new Int32Array(length).map((_, place) => place)

const binningOfMeans = ({ crossFitted }: LevelMeans, bins: number) => ({
  edges: edgesFor(crossFitted, everyPlace(crossFitted), bins),
})

export const binningOfInput = (sample: Sample, { feature, means }: Input, bins: number): Binning =>
  means ? binningOfMeans(means, bins) : binningOf(sample, feature, bins)

interface BinnedInput {
  /** A byte for each training row and then each test row. */
  column: Uint8Array
  binCount: number
  isCategory: boolean
}

const binnedMeans = remembered<LevelMeans, Record<number, BinnedInput>>(() => ({}))

function binMeans(sample: Sample, feature: number, means: LevelMeans, bins: number): BinnedInput {
  const { edges } = binningOfMeans(means, bins)
  const category = sample.data.features[feature]
  const values = new Float64Array(sample.train.length + sample.test.length)
  values.set(means.crossFitted)
  sample.test.forEach((row, i) => (values[sample.train.length + i] = means.byLevel[levelOf(category, row)]))
  const column = new Uint8Array(values.length)
  binNumbers(edges, values, everyPlace(values), column)
  return { column, binCount: edges.length + 2, isCategory: false }
}

export function binInput(sample: Sample, { feature, means }: Input, bins: number): BinnedInput {
  if (means) return (binnedMeans(means)[bins] ??= binMeans(sample, feature, means, bins))
  const column = binsOf(sample, feature, bins)
  const isCategory = sample.data.features[feature].levels !== null
  return { column, binCount: sample.binCounts[feature], isCategory }
}
