import { deriveSeed } from '../../compute/random.ts'
import type { Method } from '../method.ts'
import { averaged, begin, countsBy, drawsOf, grow } from '../trees/bagged.ts'
import { ShrinkageTuner } from '../trees/shrinkage.ts'

const everyRowOnce = countsBy(() => 1)

/** One tree on all the rows, shrunk by as much as suited the trees of an inner cross-validation. */
export const treeWith = ({ mostLeaves, innerFolds }: { mostLeaves: number; innerFolds: number }): Method =>
  averaged((sample, features, seed) => {
    const growing = begin(sample, features, 1, mostLeaves)
    const tuner = new ShrinkageTuner(growing.target, growing.width)
    const treeSeed = deriveSeed(seed, 'tree')
    const draws = drawsOf(sample, treeSeed)
    for (let fold = 0; fold < innerFolds; fold++) {
      const counts = countsBy((quantile) => Number(Math.floor(quantile * innerFolds) !== fold))
      tuner.add(grow(growing, draws, counts, treeSeed))
    }
    return { ...growing, trees: tuner.shrinkAll([grow(growing, draws, everyRowOnce, treeSeed)]) }
  })
