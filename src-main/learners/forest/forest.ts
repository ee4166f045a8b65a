import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import { deriveSeed } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import type { Method } from '../method.ts'
import { averaged, begin, countsBy, drawsOf, grow } from '../trees/bagged.ts'
import { ShrinkageTuner } from '../trees/shrinkage.ts'

interface ForestSettings {
  trees: number
  /** A leaf holds at least the training rows divided by this. */
  mostLeaves: number
  /** How many trees choose the shrinkage. With none there is none. */
  tuningTrees: number
}

/** Poisson(1) counts make a bootstrap sample in which each row's count is its own draw. */
const bootstrapCounts = countsBy((quantile) => {
  let count = 0
  for (let chance = Math.exp(-1); quantile > chance; chance /= ++count) quantile -= chance
  return count
})

export const forestWith = (settings: ForestSettings): Method =>
  averaged((sample, features, seed) => {
    const share = predictsProbabilities(sample.data.target) ? 1 / Math.sqrt(features.length) : 1
    const growing = begin(sample, features, share, settings.mostLeaves)
    const tuner = new ShrinkageTuner(growing.target, growing.width)
    const trees = range(settings.trees).map((index) => {
      const treeSeed = deriveSeed(seed, 'forest', index)
      const tree = grow(growing, drawsOf(sample, treeSeed), bootstrapCounts, treeSeed)
      if (index < settings.tuningTrees) tuner.add(tree)
      return tree
    })
    return { ...growing, trees: tuner.shrinkAll(trees) }
  })
