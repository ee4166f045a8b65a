import { remembered } from '../../compute/remembered.ts'
import type { Feature } from '../../table/dataset.ts'
import type { Sample } from '../sample.ts'

/** Gains are on the χ² scale: see compute/assembly/trees/boosted-tree.ts. */
export interface BoostingSettings {
  rounds: number
  rate: number
  depth: number
  minLeaf: number
  ridge: number
  bins: number
  /** Charged for each nat of choice in a split. */
  choicePrice: number
  /** The gain that any split needs at the root, and what each halving of the rows adds to that, before and after all is explained. */
  minGain: number
  minGainPerDepth: readonly [first: number, last: number]
  featureHeat: number
  cutHeat: number
  /** Without it every feature is admitted, and every round is run. */
  tests: ChanceTests | null
  /** Without it the fit ends when the chance tests find no more. */
  heldOut: HeldOutTests | null
}

export interface ChanceTests {
  /** The gain that admits a feature at the root, and what each halving of the rows adds to that. */
  entryGain: number
  entryGainPerDepth: number
  /** A tree whose best split wins this, plus 2 ln(admitted features), earns `credit` more rounds. */
  treeGain: number
  credit: number
  /** To admit a feature or earn credit, a split also needs this share of the bar in a test that outliers cannot pass. */
  supportShare: number
  /** What a blind split must add to the gain of the splits below it. */
  interactionGain: number
  /** The rounds in which all pairs of features are screened for an interaction. */
  pairRounds: number[]
  /** Whether, before giving up, each feature is tried as a blind root, and each two binary ones as a blind top. */
  triesEveryRoot: boolean
  triesBinaryPairs: boolean
}

/** For held-out-search.ts. Evidence is a sum of z scores. */
export interface HeldOutTests extends Pick<
  BoostingSettings,
  'rounds' | 'rate' | 'depth' | 'minLeaf' | 'ridge' | 'featureHeat' | 'cutHeat'
> {
  heldShare: number
  /** Taken from each tree's z, so that evidence runs out where there is nothing to find. */
  toll: number
  /** Trees are added while the evidence is above this, and the search ends once it is as far below 0. */
  enoughEvidence: number
  mostEvidence: number
}

const heldOutTests: HeldOutTests = {
  rounds: 60,
  rate: 0.25,
  depth: 7,
  minLeaf: 3,
  ridge: 0.1,
  featureHeat: 1,
  cutHeat: 2,
  heldShare: 0.25,
  toll: 0.25,
  enoughEvidence: 1.5,
  mostEvidence: 4.5,
}

const fewFeatures = 36
const fewBinaryFeatures = 8

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value))

/** Whether a feature holds exactly two values, gaps aside. */
export const isBinary = remembered(({ values }: Feature): boolean => {
  const seen = new Set<number>()
  for (const value of values) if (!Number.isNaN(value) && seen.add(value).size > 2) return false
  return seen.size === 2
})

export function defaultBoosting(sample: Sample, features: readonly number[]): BoostingSettings {
  const rows = sample.train.length
  // The bar rises with the count of features in steps, so that removing an unused one seldom changes the settings.
  const firstStep = clamp(rows / 4, 4, fewFeatures)
  const steps = Math.max(0, Math.ceil(Math.log2(features.length / firstStep)))
  const entryGain = 2 * Math.log(firstStep * 2 ** steps) + 1 + steps / 2 + Math.log(Math.max(1, rows / 500))
  return {
    rounds: 150,
    rate: rows > 10_000 ? 0.2 : 0.125,
    depth: 6,
    minLeaf: Math.round(Math.max(clamp(rows / 30, 1, 5), Math.min(rows / 150, 10))),
    ridge: Math.min(0.4, rows / 200),
    bins: clamp(Math.round(rows / 10), 63, 255),
    choicePrice: (1.5 * rows) / (rows + 12),
    minGain: -2,
    minGainPerDepth: [6, 0.25],
    featureHeat: 3,
    cutHeat: 8,
    tests: {
      entryGain,
      entryGainPerDepth: 3,
      treeGain: Math.min(5, entryGain - 2),
      credit: 2,
      supportShare: sample.data.target.classes ? 0 : (0.85 * rows) / (rows + 12),
      interactionGain: 2 * entryGain + 3,
      pairRounds: features.length <= 2 * fewFeatures ? [8, 16, 32, 64, 128] : [16, 64],
      triesEveryRoot: features.length <= fewFeatures,
      triesBinaryPairs:
        features.filter((feature) => isBinary(sample.data.features[feature])).length <= fewBinaryFeatures,
    },
    // Rows that are close in time would vouch for each other, and say nothing of later ones.
    heldOut: sample.data.times ? null : heldOutTests,
  }
}
