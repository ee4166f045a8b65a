import { tooLarge } from '../../../src-shared/errors.ts'
import { loadKernel } from '../../compute/kernel.ts'

import type { Sample } from '../sample.ts'
import { binInput, type Input } from './inputs.ts'

type Address =
  | 'columns'
  | 'features'
  | 'nodes'
  | 'values'
  | 'gains'
  | 'nodeWeights'
  | 'scores'
  | 'targets'
  | 'givenCurvatures'
  | 'actuals'
  | 'rowWeights'
  | 'deepTargets'
  | 'deepWeights'

/** The exports of compute/assembly/trees.ts, where each is described. It holds one fit at a time. */
interface TreeKernel extends Record<
  Address | 'stride' | 'rowGroups' | 'convincing' | 'firstOfPair' | 'secondOfPair',
  { value: number }
> {
  memory: WebAssembly.Memory
  begin(train: number, test: number, features: number, maxNodes: number, valuesPerNode: number): void
  seedFeatures(): void
  findLeaves(start: number, end: number, step: number, skipped: number): number
  beginScores(outputs: number, hasClasses: boolean, isGiven: boolean): void
  updateFitted(): void
  giveTweedieGradients(power: number): void
  setGradients(output: number): number
  addTree(nodeCount: number, output: number): void
  beginBoosting(depth: number, supportShare: number): void
  setLeafRules(minLeaf: number, ridge: number, choicePrice: number): void
  beginGroups(count: number): void
  measureLikeness(): void
  admit(feature: number): void
  setSearch(everyFeature: boolean, entryGain: number, entryGainPerDepth: number, convincingGain: number): void
  setGrowth(
    minGain: number,
    minGainPerDepth: number,
    featureHeat: number,
    cutHeat: number,
    seed: number,
  ): void
  growBoostedTree(depth: number, first: number, second: number, isProbe: boolean): number
  growHeldOutTree(depth: number, heldShare: number): number
  judgeTree(nodeCount: number, ridge: number): number
  beginPairs(): void
  findPair(): number
  beginDeepTrees(hasClasses: boolean, minLeaf: number, featureShare: number, choicePrice: number): void
  growDeepTree(seed: number): number
}

export const kernel = loadKernel<TreeKernel>('trees')

/** A view that holds until the kernel next allocates. */
export const floatsAt = (address: Address, length: number): Float32Array =>
  new Float32Array(kernel.memory.buffer, kernel[address].value >>> 0, length)

export const integersAt = (address: number, length: number): Int32Array =>
  new Int32Array(kernel.memory.buffer, address >>> 0, length)

/** The kernel has 4 GB in all, and a fit needs a few blocks of this size. */
const largestBlock = 2 ** 30

/** The integers of a feature, as the kernel lays them out. */
export const featureField = { binCount: 0, direction: 2, size: 4 } as const

/** Starts a fit by copying the inputs' bins into the kernel. */
export function loadColumns(
  sample: Sample,
  inputs: readonly Input[],
  { bins, maxNodes, width }: { bins: number; maxNodes: number; width: number },
): void {
  const rows = sample.train.length + sample.test.length
  if (Math.max(2 * rows * (inputs.length + 8), 4 * (maxNodes + rows) * width) > largestBlock) {
    throw tooLarge(
      `${rows} rows by ${inputs.length} columns is more than a tree learner can hold: study a sample of the rows.`,
    )
  }
  kernel.begin(sample.train.length, sample.test.length, inputs.length, maxNodes, width)
  const columns = new Uint8Array(kernel.memory.buffer, kernel.columns.value >>> 0)
  const descriptions = integersAt(kernel.features.value, featureField.size * inputs.length)
  inputs.forEach((input, place) => {
    const { column, binCount, isCategory } = binInput(sample, input, bins)
    columns.set(column, place * kernel.stride.value)
    const { direction = 0 } = sample.data.features[input.feature]
    descriptions.set([binCount, Number(isCategory), direction], featureField.size * place)
  })
  kernel.seedFeatures()
}

/** The integers of a node, as the kernel lays them out. */
export const nodeField = { feature: 0, left: 1, cut: 2, gapsLeft: 3, levelBits: 4, size: 12 } as const

/** A tree on bins. */
export interface BinnedTree {
  count: number
  nodes: Int32Array
  values: Float32Array
}

export const readTree = (count: number, width: number): BinnedTree => ({
  count,
  nodes: integersAt(kernel.nodes.value, count * nodeField.size).slice(),
  values: floatsAt('values', count * width).slice(),
})

export function writeTree({ nodes, values }: BinnedTree): void {
  integersAt(kernel.nodes.value, nodes.length).set(nodes)
  floatsAt('values', values.length).set(values)
}
