import { range, sum } from '../../compute/statistics.ts'
import type { Subset, Weighing } from '../learner.ts'
import type { FoldFit } from '../method.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { pairwiseLikeness } from '../smooth/likeness.ts'
import { boostedGains } from '../trees/boosted.ts'

/** A split's gain is that of a full step. A shrunken one realises about this share of it. */
const realised = 0.25
const mostCompared = 64

/**
 * What a variable's splits gained, less the part that a stronger variable repeats and would take over. Trees cannot
 * rebuild a column from several others, so only single ones count. The strongest of any that are alike keeps it all.
 */
export function weighBoosted(sample: Sample, variables: Subset, seed: number): Weighing & FoldFit {
  const { data, train } = sample
  const features = sortedFeatures(data, variables)
  const { predictions, touched, gains } = boostedGains(sample, features, seed)
  const gainOf = new Map(
    features.map((feature, place) => [feature, (realised * gains[place]) / train.length]),
  )
  const trees = Float64Array.from(variables, (variable) =>
    sum(data.variables[variable].features.map((feature) => gainOf.get(feature) ?? 0)),
  )
  const used = range(variables.length)
    .filter((place) => trees[place] > 0)
    .sort((a, b) => trees[b] - trees[a])
    .slice(0, mostCompared)
  const likeness = pairwiseLikeness(
    sample,
    used.map((place) => variables[place]),
  )
  used.forEach((place, rank) => {
    trees[place] *= 1 - Math.min(Math.max(0, ...range(rank).map((stronger) => likeness(rank, stronger))), 1)
  })
  return { predictions, touched, totals: { trees } }
}
