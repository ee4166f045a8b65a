import { remembered } from '../compute/remembered.ts'
import { sharedInt32, sharedUint8 } from '../compute/shared-arrays.ts'
import { featuresOf, type Dataset } from '../table/dataset.ts'
import type { Fold } from '../table/splits.ts'
import { kindOf } from '../targets/kinds.ts'
import type { TrainingTarget } from '../targets/target-kind.ts'

/** One fold as a built-in learner sees it. */
export interface Sample extends Fold {
  data: Dataset
  /** For each feature, a byte for each training row and then each test row. The first worker in need fills it. */
  bins: Uint8Array
  /** 0 until the feature's bins are filled. */
  binCounts: Int32Array
  /** Room for the smooth fits to every column, without bends and with them. */
  tunings: SharedArrayBuffer[]
}

/** The most features that one fit looks at. */
export const longestShortlist = 2000

/** In bytes, which are only reserved until they are used. */
const roomForCoefficients = 2 ** 21

export const roomForTunings = (rows: number): SharedArrayBuffer[] =>
  [0, 1].map(() => new SharedArrayBuffer(0, { maxByteLength: 8 * rows + roomForCoefficients }))

/** Training rows that weigh nothing are left out, unless all do. */
export function sampleOf(data: Dataset, { train, test }: Fold): Sample {
  const { weights } = data
  const weighty = weights ? train.filter((row) => weights[row] > 0) : train
  const used = weighty.length > 0 ? weighty : train
  return {
    data,
    train: used,
    test,
    bins: sharedUint8(data.features.length * (used.length + test.length)),
    binCounts: sharedInt32(data.features.length),
    tunings: roomForTunings(used.length),
  }
}

/** The training rows' weights, scaled to a mean of 1 so that their unit does not change how much is regularised. */
function trainingWeights({ data: { weights }, train }: Sample): Float64Array {
  const scaled = new Float64Array(train.length).fill(1)
  if (!weights || weights[train[0]] === 0) return scaled
  const mean = train.reduce((total, row) => total + weights[row], 0) / train.length
  for (let i = 0; i < train.length; i++) scaled[i] = weights[train[i]] / mean
  return scaled
}

/** The training rows' groups, numbered anew from 0. */
export const trainingGroups = remembered(({ data: { groups }, train }: Sample) => {
  const numbers = new Map<number, number>()
  const codes =
    groups && train.map((row) => numbers.get(groups[row]) ?? numbers.set(groups[row], numbers.size).size - 1)
  return { codes, count: numbers.size }
})

export const trainingTarget = remembered((sample: Sample): TrainingTarget =>
  kindOf(sample.data.target).training(sample.data.target, sample.train, trainingWeights(sample)),
)

/** By name, so that ties between features fall the same way in any column order. */
export const sortedFeatures = (data: Dataset, variables: readonly number[]): number[] =>
  featuresOf(data, variables).sort((a, b) => (data.features[a].name < data.features[b].name ? -1 : 1))
