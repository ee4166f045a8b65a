import type { LevelMeans } from '../level-means.ts'
import type { Sample } from '../sample.ts'
import type { Binning } from './bins.ts'
import type { Ensemble, StoredTree } from './ensemble.ts'
import { binningOfInput, type Input } from './inputs.ts'
import { nodeField, type BinnedTree } from './kernel.ts'

function ruleOf(binning: Binning, node: Int32Array): StoredTree['splits'][number]['rule'] {
  if ('edges' in binning) {
    const cut = node[nodeField.cut]
    return cut === 0 ? -Number.MAX_VALUE : (binning.edges[cut - 1] ?? Number.MAX_VALUE)
  }
  const goesLeft = (bin: number) => (node[nodeField.levelBits + (bin >> 5)] >>> bin) & 1
  return binning.levels.filter((_, place) => goesLeft(place + 1) !== goesLeft(0))
}

/** Turns trees on the bins of `inputs` into trees on the features' values, with their leaves times `scale`. */
export function unbin(
  sample: Sample,
  inputs: readonly Input[],
  { bins, scale }: { bins: number; scale: number },
  trees: (BinnedTree & { output?: number })[],
): Pick<Ensemble, 'trees' | 'levelMeans'> {
  const binnings: Binning[] = []
  const levelMeans: LevelMeans[] = []
  function unbinTree({ count, nodes, values, output = 0 }: (typeof trees)[number]): StoredTree {
    const tree: StoredTree = { output, splits: [], leaves: [] }
    const width = values.length / count
    function add(index: number): number {
      const node = nodes.subarray(index * nodeField.size)
      const input = node[nodeField.feature]
      if (input < 0) {
        for (let k = 0; k < width; k++) tree.leaves.push(scale * values[index * width + k])
        return -tree.leaves.length / width
      }
      const { place: feature, means } = inputs[input]
      const rule = ruleOf((binnings[input] ??= binningOfInput(sample, inputs[input], bins)), node)
      const gapsLeft = node[nodeField.gapsLeft] === 1
      const split: StoredTree['splits'][number] = { feature, rule, gapsLeft, left: 0, right: 0 }
      if (means && !levelMeans.includes(means)) levelMeans.push(means)
      if (means) split.means = levelMeans.indexOf(means)
      const place = tree.splits.push(split) - 1
      split.left = add(node[nodeField.left])
      split.right = add(node[nodeField.left] + 1)
      return place
    }
    add(0)
    return tree
  }
  const stored = trees.map(unbinTree)
  return {
    trees: stored,
    ...(levelMeans.length > 0 && { levelMeans: levelMeans.map(({ byLevel }) => [...byLevel]) }),
  }
}
