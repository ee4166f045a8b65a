import { sum } from '../../compute/statistics.ts'
import type { Subset, Weighing } from '../learner.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { uniqueShares } from '../smooth/totals.ts'
import { boostedGains } from '../trees/boosted.ts'

/** With more variables than this they go in rounds, and two copies, each repeated in full, would go together. */
const mostCompared = 32

/** A split's gain is that of a full step. A shrunken one realises about this share of it. */
const realised = 0.25

/** What a variable's splits gained, less the part that the others repeat and would take over. */
export function weighBoosted(sample: Sample, variables: Subset, seed: number): Weighing {
  const { data } = sample
  const features = sortedFeatures(data, variables)
  const { predictions, gains } = boostedGains(sample, features, seed)
  const gainOf = new Map(features.map((feature, place) => [feature, gains[place]]))
  const unique = variables.length <= mostCompared ? uniqueShares(sample, variables, features) : []
  const trees = Float64Array.from(
    variables,
    (variable, place) =>
      (((unique[place] ?? 1) * realised) / sample.train.length) *
      sum(data.variables[variable].features.map((feature) => gainOf.get(feature) ?? 0)),
  )
  return { predictions, totals: { trees } }
}
