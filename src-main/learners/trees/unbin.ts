import type { Sample } from '../sample.ts'
import { binningOf, type Binning } from './bins.ts'
import type { StoredTree } from './ensemble.ts'
import { nodeField, type BinnedTree } from './kernel.ts'

function ruleOf(binning: Binning, node: Int32Array): StoredTree['splits'][number]['rule'] {
  if ('edges' in binning) {
    const cut = node[nodeField.cut]
    return cut === 0 ? -Number.MAX_VALUE : (binning.edges[cut - 1] ?? Number.MAX_VALUE)
  }
  const goesLeft = (bin: number) => (node[nodeField.levelBits + (bin >> 5)] >>> bin) & 1
  return binning.levels.filter((_, place) => goesLeft(place + 1) !== goesLeft(0))
}

/** Returns what turns a tree on the bins of `features` into one on their values, with its leaves times `scale`. */
export function unbinner(sample: Sample, features: readonly number[], bins: number, scale: number) {
  const binnings: Binning[] = []
  return ({ count, nodes, values }: BinnedTree, output: number): StoredTree => {
    const tree: StoredTree = { output, splits: [], leaves: [] }
    const width = values.length / count
    function add(index: number): number {
      const node = nodes.subarray(index * nodeField.size)
      const feature = node[nodeField.feature]
      if (feature < 0) {
        for (let k = 0; k < width; k++) tree.leaves.push(scale * values[index * width + k])
        return -tree.leaves.length / width
      }
      binnings[feature] ??= binningOf(sample.data.features[features[feature]], sample.train, bins)
      const rule = ruleOf(binnings[feature], node)
      const split = { feature, rule, gapsLeft: node[nodeField.gapsLeft] === 1, left: 0, right: 0 }
      const place = tree.splits.push(split) - 1
      split.left = add(node[nodeField.left])
      split.right = add(node[nodeField.left] + 1)
      return place
    }
    add(0)
    return tree
  }
}
