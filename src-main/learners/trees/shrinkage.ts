// Hierarchical shrinkage: each step from a node to its child is divided by 1 + shrinkage / the node's weight.
import { indexOfLargest } from '../../compute/statistics.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import { integersAt, kernel, nodeField, type BinnedTree } from './kernel.ts'

export interface DeepTree extends BinnedTree {
  weights: Float32Array
}

const shrinkages = [0, 2, 6, 20, 60, 200, 1000, 10_000, 1e9]
const mostRowsScored = 4000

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

function shrunkCopy(tree: DeepTree, shrinkage: number, holdsShares: boolean): BinnedTree {
  if (shrinkage === 0) return tree
  const values = shrink(tree, shrinkage, new Float32Array(tree.values.length))
  // Rounding can carry a share just past 0 or 1.
  if (holdsShares) for (let i = 0; i < values.length; i++) values[i] = Math.min(1, Math.max(0, values[i]))
  return { ...tree, values }
}

/** Finds the shrinkage under which trees, averaged, best predict the training rows that they did not see. */
export class ShrinkageTuner {
  #target: TrainingTarget
  #width: number
  #step: number
  #votes: Int32Array
  #sums: Float64Array[]
  #shrunk: Float32Array

  constructor(target: TrainingTarget, width: number) {
    const rows = target.values.length
    this.#target = target
    this.#width = width
    this.#step = Math.ceil(rows / mostRowsScored)
    this.#votes = new Int32Array(Math.ceil(rows / this.#step))
    this.#sums = shrinkages.map(() => new Float64Array(this.#votes.length * width))
    this.#shrunk = new Float32Array(2 * rows * width)
  }

  /** Takes the tree that is in the kernel. */
  add(tree: DeepTree): void {
    const [width, step, rows] = [this.#width, this.#step, this.#target.values.length]
    const leaves = integersAt(kernel.findLeaves(0, rows, step, kernel.deepWeights.value), rows)
    const unseen: number[] = []
    for (let i = 0; i < this.#votes.length; i++) if (leaves[i * step] >= 0) unseen.push(i)
    for (const i of unseen) this.#votes[i]++
    for (const [choice, sum] of this.#sums.entries()) {
      const shrunk = shrink(tree, shrinkages[choice], this.#shrunk)
      for (const i of unseen)
        for (let k = 0; k < width; k++) sum[i * width + k] += shrunk[leaves[i * step] * width + k]
    }
  }

  shrinkAll(trees: DeepTree[]): BinnedTree[] {
    const shrinkage = this.#best()
    return trees.map((tree) => shrunkCopy(tree, shrinkage, this.#target.classCount > 0))
  }

  #best(): number {
    const [width, step, votes] = [this.#width, this.#step, this.#votes]
    const { values, weights } = this.#target
    const merits = this.#sums.map((sum) => {
      let merit = 0
      for (let i = 0; i < votes.length; i++) {
        for (let k = 0; k < width && votes[i] > 0; k++) {
          const truth = width > 1 ? Number(values[i * step] === k) : values[i * step]
          merit -= weights[i * step] * (sum[i * width + k] / votes[i] - truth) ** 2
        }
      }
      return merit
    })
    return shrinkages[indexOfLargest(merits)]
  }
}
