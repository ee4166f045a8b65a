import { createRandom, deriveSeed } from '../../../compute/random.ts'
import { indexOfLargest, range } from '../../../compute/statistics.ts'
import { applyLink } from '../link.ts'
import type { Method } from '../method.ts'
import { trainingTarget, type Sample, type TrainingTarget } from '../sample.ts'
import { mostBins } from './bins.ts'
import {
  floatsAt,
  integersAt,
  kernel,
  loadColumns,
  nodeField,
  readTree,
  writeTree,
  type BinnedTree,
} from './kernel.ts'
import { unbinner } from './unbin.ts'

interface DeepTree extends BinnedTree {
  weights: Float32Array
}

/** A fit in progress. `width` is the count of numbers in a node. */
interface Growing {
  sample: Sample
  target: TrainingTarget
  width: number
}

const shrinkages = [0, 2, 6, 20, 60, 200, 1000, 10_000, 1e9]
const mostRowsJudged = 4000
const levelPrice = 2

function begin(sample: Sample, features: readonly number[], featureShare: number, minLeaf: number): Growing {
  const target = trainingTarget(sample)
  const width = target.classCount > 2 ? target.classCount : 1
  loadColumns(sample, features, { bins: mostBins, maxNodes: 2 * sample.train.length, width })
  kernel.beginDeepTrees(minLeaf, featureShare, levelPrice)
  floatsAt('deepTargets', sample.train.length).set(target.values)
  return { sample, target, width }
}

/** A uniform draw for each training row. The rows of a group share one, so they are left out together. */
function drawsOf({ data: { groups }, train }: Sample, seed: number): Float64Array {
  const random = createRandom(seed)
  const draws = new Float64Array(train.length)
  const byGroup: number[] = []
  for (let i = 0; i < train.length; i++)
    draws[i] = groups ? (byGroup[groups[train[i]]] ??= random()) : random()
  return draws
}

function grow({ target, width }: Growing, counts: Float64Array, seed: number): DeepTree {
  const weights = floatsAt('deepWeights', counts.length)
  const isEmpty = counts.every((count) => count === 0)
  for (let i = 0; i < counts.length; i++) weights[i] = target.weights[i] * (isEmpty ? 1 : counts[i])
  const count = kernel.growDeepTree(seed)
  return { ...readTree(count, width), weights: floatsAt('nodeWeights', count).slice() }
}

/** Hierarchical shrinkage: each step from a node to its child is divided by 1 + shrinkage / the node's weight. */
function shrink(
  { count, nodes, values, weights }: DeepTree,
  shrinkage: number,
  into: Float32Array,
): Float32Array {
  const width = values.length / count
  for (let k = 0; k < width; k++) into[k] = values[k]
  for (let node = 0; node < count; node++) {
    if (nodes[node * nodeField.size + nodeField.feature] < 0) continue
    const kept = weights[node] / (weights[node] + shrinkage)
    const left = nodes[node * nodeField.size + nodeField.left] * width
    for (let k = 0, at = node * width; k < width; k++, at++) {
      into[left + k] = into[at] + kept * (values[left + k] - values[at])
      into[left + width + k] = into[at] + kept * (values[left + width + k] - values[at])
    }
  }
  return into
}

/** Finds the shrinkage under which trees best predict the training rows that they did not see. */
function shrinkageJudge({ target, width }: Growing) {
  const rows = target.values.length
  const step = Math.ceil(rows / mostRowsJudged)
  const votes = new Int32Array(Math.ceil(rows / step))
  const sums = shrinkages.map(() => new Float64Array(votes.length * width))
  const shrunk = new Float32Array(2 * rows * width)
  return {
    /** Takes the tree that was grown last. */
    hear(tree: DeepTree): void {
      const leaves = integersAt(kernel.findLeaves(0, rows, step, kernel.deepWeights.value), votes.length)
      const unseen = range(votes.length).filter((i) => leaves[i] >= 0)
      for (const i of unseen) votes[i]++
      sums.forEach((sum, choice) => {
        shrink(tree, shrinkages[choice], shrunk)
        for (const i of unseen)
          for (let k = 0; k < width; k++) sum[i * width + k] += shrunk[leaves[i] * width + k]
      })
    },
    best(): number {
      const merits = sums.map((sum) => {
        let merit = 0
        for (let i = 0; i < votes.length; i++) {
          const value = target.values[i * step]
          for (let k = 0; k < width && votes[i] > 0; k++)
            merit -=
              target.weights[i * step] *
              (sum[i * width + k] / votes[i] - (width > 1 ? +(value === k) : value)) ** 2
        }
        return merit
      })
      return shrinkages[indexOfLargest(merits)]
    },
  }
}

function shrunkCopy({ target }: Growing, tree: DeepTree, shrinkage: number): BinnedTree {
  const values = shrink(tree, shrinkage, new Float32Array(tree.values.length))
  // Rounding can carry a share just past 0 or 1.
  if (target.classCount > 0)
    for (let i = 0; i < values.length; i++) values[i] = Math.min(1, Math.max(0, values[i]))
  return { ...tree, values }
}

type Grower = (sample: Sample, features: readonly number[], seed: number) => Growing & { trees: BinnedTree[] }

function averaged(growAll: Grower): Method {
  const linkOf = ({ classCount }: TrainingTarget) => (classCount === 2 ? 'share' : 'identity')
  return {
    predict(sample, features, seed) {
      const { trees, target, width } = growAll(sample, features, seed)
      const [first, rows] = [sample.train.length, sample.test.length]
      const sums = new Float64Array(rows * width)
      for (const tree of trees) {
        writeTree(tree)
        const leaves = integersAt(kernel.findLeaves(first, first + rows, 1, 0), rows)
        for (let i = 0; i < rows; i++)
          for (let k = 0; k < width; k++) sums[i * width + k] += tree.values[leaves[i] * width + k]
      }
      const scores = sums.map((sum) => target.centre + (target.scale * sum) / trees.length)
      return { predictions: applyLink(linkOf(target), scores, width).values }
    },
    fit(sample, features, seed) {
      const { trees, target, width } = growAll(sample, features, seed)
      const unbin = unbinner(sample, features, mostBins, target.scale / trees.length)
      const base = new Array<number>(width).fill(target.centre)
      return { kind: 'trees', link: linkOf(target), base, trees: trees.map((tree) => unbin(tree, 0)) }
    },
  }
}

/** Poisson(1) counts make a bootstrap sample in which each row's count is its own draw. */
function poissonCount(draw: number): number {
  let count = 0
  for (let chance = Math.exp(-1); draw > chance && count < 9; chance /= ++count) draw -= chance
  return count
}

export interface ForestSettings {
  trees: number
  minLeaf(rows: number): number
  featureShare(features: number, hasClasses: boolean): number
  shrinks: boolean
}

export const forestSettings: ForestSettings = {
  trees: 100,
  minLeaf: (rows) => Math.ceil(rows / 5000),
  featureShare: (features, hasClasses) => (hasClasses ? 1 / Math.sqrt(features) : 1),
  shrinks: true,
}

export const forestWith = (settings: ForestSettings): Method =>
  averaged((sample, features, seed) => {
    const share = settings.featureShare(features.length, sample.data.target.classes !== null)
    const growing = begin(sample, features, share, settings.minLeaf(sample.train.length))
    const judge = shrinkageJudge(growing)
    const trees = range(settings.trees).map((index) => {
      const treeSeed = deriveSeed(seed, 'forest', index)
      const tree = grow(growing, drawsOf(sample, treeSeed).map(poissonCount), treeSeed)
      if (settings.shrinks) judge.hear(tree)
      return tree
    })
    const shrinkage = judge.best()
    return { ...growing, trees: trees.map((tree) => shrunkCopy(growing, tree, shrinkage)) }
  })

const innerFolds = 5

/** One tree on all the rows, shrunk by as much as suited the trees of an inner cross-validation. */
export const singleTree: Method = averaged((sample, features, seed) => {
  const growing = begin(sample, features, 1, forestSettings.minLeaf(sample.train.length))
  const judge = shrinkageJudge(growing)
  const treeSeed = deriveSeed(seed, 'tree')
  const draws = drawsOf(sample, treeSeed)
  for (let fold = 0; fold < innerFolds; fold++) {
    const counts = draws.map((draw) => +(Math.floor(draw * innerFolds) !== fold))
    judge.hear(grow(growing, counts, treeSeed))
  }
  return { ...growing, trees: [shrunkCopy(growing, grow(growing, draws.fill(1), treeSeed), judge.best())] }
})
