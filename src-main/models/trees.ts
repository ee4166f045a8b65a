import { sigmoid, softmaxRows } from '../compute/statistics.ts'
import { damagedModel, type RawOutput, type Runtime, type Signature } from './runtime.ts'

export interface Split {
  input: number
  /** A number goes left when it is at most this; a category, when it is among these. */
  test: number | Set<number>
  gapGoesLeft: boolean
  /** LightGBM can count a zero as a gap. */
  zeroIsGap?: boolean
  left: number
  right: number
}

/** What a leaf adds to each output that it touches. */
export type Leaf = { output: number; value: number }[]

/** `nodeAt` is asked only for the nodes that the root reaches. */
export interface TreeSource {
  root: number
  nodeAt(id: number): Split | Leaf | undefined
}

export type Link = 'identity' | 'sigmoid' | 'softmax' | 'exp' | 'softplus' | 'signed-square'

/** Finds an objective's link, among each link's objectives. */
export const linkOf = (objective: string, objectives: { [link in Link]?: string[] }): Link | undefined =>
  (Object.keys(objectives) as Link[]).find((link) => objectives[link]?.includes(objective))

export interface EnsembleTerms {
  inputs: number
  /** The sum that every row starts from, for each output. */
  base: number[]
  link: Link
  /** Whether cells are rounded to 32 bits before they are compared. */
  single: boolean
}

/** Trees in flat arrays. A split's children lie side by side, left first. */
export interface TreeEnsemble extends EnsembleTerms {
  roots: Int32Array
  /** −1 marks a leaf. */
  input: Int32Array
  threshold: Float64Array
  /** A split's left child, or where a leaf's numbers, one for each output, begin in `leafValues`. */
  next: Int32Array
  flags: Uint8Array
  categories: Map<number, Set<number>>
  leafValues: Float64Array
}

const gapLeft = 1
const zeroGap = 2
const categorical = 4
const lightGbmZero = Math.fround(1e-35)

export function buildEnsemble(format: string, terms: EnsembleTerms, trees: TreeSource[]): TreeEnsemble {
  const [roots, input, threshold, next, flags, leafValues]: number[][] = [[], [], [], [], [], []]
  const categories = new Map<number, Set<number>>()
  const isIndex = (value: number, count: number) => Number.isInteger(value) && value >= 0 && value < count
  trees.forEach(({ root, nodeAt }, tree) => {
    const broken = (what: string) => damagedModel(format, `tree ${tree} has ${what}`)
    const first = input.length
    const ids = [root]
    const seen = new Set<number>()
    roots.push(first)
    for (const id of ids) {
      const node = nodeAt(id)
      if (!node || seen.has(id)) throw broken('a branch that leads nowhere')
      seen.add(id)
      if (Array.isArray(node)) {
        const added = terms.base.map(() => 0)
        for (const { output, value } of node) {
          if (!isIndex(output, added.length) || !Number.isFinite(value))
            throw broken('a leaf without a value')
          added[output] += value
        }
        input.push(-1)
        threshold.push(0)
        next.push(leafValues.length)
        flags.push(0)
        for (const value of added) leafValues.push(value)
        continue
      }
      const { test } = node
      if (!isIndex(node.input, terms.inputs))
        throw broken(`a split on input ${node.input}, of ${terms.inputs}`)
      if (test instanceof Set) categories.set(input.length, test)
      else if (Number.isNaN(Number(test))) throw broken('a split without a threshold')
      input.push(node.input)
      threshold.push(test instanceof Set ? 0 : test)
      next.push(first + ids.length)
      flags.push(
        (node.gapGoesLeft ? gapLeft : 0) |
          (node.zeroIsGap ? zeroGap : 0) |
          (test instanceof Set ? categorical : 0),
      )
      ids.push(node.left, node.right)
    }
  })
  return {
    ...terms,
    roots: Int32Array.from(roots),
    input: Int32Array.from(input),
    threshold: Float64Array.from(threshold),
    next: Int32Array.from(next),
    flags: Uint8Array.from(flags),
    categories,
    leafValues: Float64Array.from(leafValues),
  }
}

/** The threshold for "at most" that splits 32-bit numbers as "less than `value`" does. */
export function justBelow(value: number): number {
  const single = Math.fround(value)
  if (single === Infinity) return Number.MAX_VALUE
  return single - Math.max(Math.abs(single) * 2 ** -30, Number.MIN_VALUE)
}

/** The child of a split that a cell goes to. */
export function childOf(trees: TreeEnsemble, node: number, cell: number): number {
  const flags = trees.flags[node]
  let left: boolean
  if (Number.isNaN(cell) || (flags & zeroGap && Math.abs(cell) <= lightGbmZero))
    left = (flags & gapLeft) !== 0
  else if (flags & categorical) left = (trees.categories.get(node) as Set<number>).has(Math.trunc(cell))
  else left = cell <= trees.threshold[node]
  return trees.next[node] + (left ? 0 : 1)
}

const elementwise = {
  sigmoid,
  exp: Math.exp,
  softplus: (sum: number) => Math.log1p(Math.exp(sum)),
  'signed-square': (sum: number) => sum * Math.abs(sum),
}

/** Turns sums of leaves into predictions, in place. */
export function applyLink({ link, base }: TreeEnsemble, sums: Float64Array): Float64Array {
  if (link === 'softmax') return softmaxRows(sums, base.length)
  if (link !== 'identity') for (let i = 0; i < sums.length; i++) sums[i] = elementwise[link](sums[i])
  return sums
}

function predictTrees(trees: TreeEnsemble, columns: Float64Array[], rows: number): RawOutput {
  const { roots, input, next, leafValues, base, inputs } = trees
  const outputs = base.length
  const sums = new Float64Array(rows * outputs)
  const cells = trees.single ? new Float32Array(inputs) : new Float64Array(inputs)
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < inputs; k++) cells[k] = columns[k][row]
    sums.set(base, row * outputs)
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree]
      while (input[node] >= 0) node = childOf(trees, node, cells[input[node]])
      for (let k = 0; k < outputs; k++) sums[row * outputs + k] += leafValues[next[node] + k]
    }
  }
  const logits = trees.link === 'sigmoid' || trees.link === 'softmax' ? sums.slice() : null
  return { values: applyLink(trees, sums), logits }
}

export interface TreeRuntime extends Runtime {
  /** Null where the model is not a sum of trees over its inputs after all. */
  trees(): TreeEnsemble | null
}

export function treeRuntime(
  trees: TreeEnsemble,
  signature: Omit<Signature, 'shape' | 'classes' | 'output'>,
): TreeRuntime {
  const output = trees.link === 'sigmoid' || trees.link === 'softmax' ? 'probabilities' : 'value'
  for (const [node, codes] of trees.categories) {
    const spec = signature.inputs?.[trees.input[node]]
    if (spec) for (const code of codes) spec.highestCode = Math.max(code, spec.highestCode ?? 0)
  }
  const firstThresholds = new Map<number, number>()
  trees.input.forEach((input, node) => {
    const spec = signature.inputs?.[input]
    if (!firstThresholds.has(input)) firstThresholds.set(input, trees.threshold[node])
    else if (spec && firstThresholds.get(input) !== trees.threshold[node]) spec.isMeasure = true
  })
  return {
    signature: { ...signature, shape: null, classes: null, output },
    trees: () => trees,
    run: async ({ cells, rows }) => predictTrees(trees, cells as Float64Array[], rows),
    release: async () => {},
  }
}
