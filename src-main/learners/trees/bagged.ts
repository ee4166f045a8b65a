import { createRandom } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import { applyLink } from '../../targets/link.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import type { Method } from '../method.ts'
import { trainingGroups, trainingTarget, type Sample } from '../sample.ts'
import { mostBins } from './bins.ts'
import { inputsOf, type Input } from './inputs.ts'
import { floatsAt, integersAt, kernel, loadColumns, readTree, writeTree, type BinnedTree } from './kernel.ts'
import type { DeepTree } from './shrinkage.ts'
import { unbin } from './unbin.ts'

/** A fit in progress. `width` is the count of numbers in a node. */
interface Growing {
  sample: Sample
  inputs: Input[]
  target: TrainingTarget
  width: number
}

const levelPrice = 2

export function begin(
  sample: Sample,
  features: readonly number[],
  featureShare: number,
  mostLeaves: number,
): Growing {
  const target = trainingTarget(sample)
  const width = target.start.length
  const inputs = inputsOf(sample, features)
  loadColumns(sample, inputs, { bins: mostBins, maxNodes: 2 * sample.train.length, width })
  kernel.beginDeepTrees(
    target.classCount > 0,
    Math.ceil(sample.train.length / mostLeaves),
    featureShare,
    levelPrice,
  )
  floatsAt('deepTargets', sample.train.length).set(target.values)
  return { sample, inputs, target, width }
}

/** A draw from 0 to 255 for each training row. The rows of a group share one, so they are left out together. */
export function drawsOf(sample: Sample, seed: number): Uint8Array {
  const random = createRandom(seed)
  const { codes, count } = trainingGroups(sample)
  const units = codes ? count : sample.train.length
  const words = new Uint32Array(Math.ceil(units / 4))
  for (let i = 0; i < words.length; i++) words[i] = random() * 2 ** 32
  const draws = new Uint8Array(words.buffer, 0, units)
  return codes ? Uint8Array.from(codes, (group) => draws[group]) : draws
}

/** Each row counts as often as `countOfDraw` says of its draw, or once if that would leave no row. */
export function grow(
  { target, width }: Growing,
  draws: Uint8Array,
  countOfDraw: Uint8Array,
  seed: number,
): DeepTree {
  const weights = floatsAt('deepWeights', draws.length)
  for (let i = 0; i < draws.length; i++) weights[i] = target.weights[i] * countOfDraw[draws[i]]
  if (!weights.some((weight) => weight > 0)) weights.set(target.weights)
  const count = kernel.growDeepTree(seed)
  return { ...readTree(count, width), weights: floatsAt('nodeWeights', count).slice() }
}

export const countsBy = (countOf: (quantile: number) => number) =>
  Uint8Array.from(range(256), (draw) => countOf((draw + 0.5) / 256))

type Grower = (sample: Sample, features: readonly number[], seed: number) => Growing & { trees: BinnedTree[] }

export function averaged(growAll: Grower): Method {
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
      const { trees, inputs, target, width } = growAll(sample, features, seed)
      const stored = unbin(sample, inputs, { bins: mostBins, scale: target.scale / trees.length }, trees)
      const base = new Array<number>(width).fill(target.centre)
      return { kind: 'trees', link: linkOf(target), base, ...stored }
    },
  }
}
