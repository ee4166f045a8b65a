import { meanOfLevel } from '../level-means.ts'
import type { ModelParameters } from '../stored-model.ts'

export type Ensemble = Extract<ModelParameters, { kind: 'trees' }>
export type StoredTree = Ensemble['trees'][number]

/** A tree in flat arrays, which is several times faster to walk. */
interface FlatTree {
  /** For each split: feature, the child of a gap, left, right, and where its levels start in `strays`, or -1 for a number, or -2 − its `means`. */
  links: Int32Array
  thresholds: Float64Array
  /** For a category's split, the count of levels that do not go with gaps, and then those levels, rising. */
  strays: Int32Array
  leaves: Float64Array
}

const flatTrees = new WeakMap<StoredTree, FlatTree>()

function flatten(tree: StoredTree): FlatTree {
  const links = new Int32Array(5 * tree.splits.length)
  const thresholds = new Float64Array(tree.splits.length)
  const strays: number[] = []
  tree.splits.forEach(({ feature, means = -1, rule, gapsLeft, left, right }, index) => {
    const isNumber = typeof rule === 'number'
    links.set(
      [feature, gapsLeft ? left : right, left, right, isNumber ? -2 - means : strays.length],
      5 * index,
    )
    if (isNumber) thresholds[index] = rule
    else strays.push(rule.length, ...rule.toSorted((a, b) => a - b))
  })
  const flat = { links, thresholds, strays: Int32Array.from(strays), leaves: Float64Array.from(tree.leaves) }
  flatTrees.set(tree, flat)
  return flat
}

function isListed(strays: Int32Array, list: number, level: number): boolean {
  let at = list + 1
  for (let count = strays[list]; count > 1; count -= count >> 1)
    if (strays[at + (count >> 1)] <= level) at += count >> 1
  return strays[at] === level
}

/** Adds `sign` times the tree's leaves to the rows' scores. */
export function addTreeScores(
  { base, levelMeans = [] }: Ensemble,
  tree: StoredTree,
  columns: readonly Float64Array[],
  scores: Float64Array,
  sign = 1,
): void {
  const { links, thresholds, strays, leaves } = flatTrees.get(tree) ?? flatten(tree)
  const width = leaves.length / (thresholds.length + 1)
  const root = thresholds.length > 0 ? 0 : -1
  for (let row = 0, at = tree.output; at < scores.length; row++, at += base.length) {
    let node = root
    while (node >= 0) {
      let value = columns[links[5 * node]][row]
      const levels = links[5 * node + 4]
      if (levels < -1) value = meanOfLevel(levelMeans[-2 - levels], value)
      const withGaps = links[5 * node + 1]
      if (levels < 0)
        node = Number.isNaN(value) ? withGaps : links[5 * node + 2 + +(value > thresholds[node])]
      else if (isListed(strays, levels, value)) node = links[5 * node + 2] + links[5 * node + 3] - withGaps
      else node = withGaps
    }
    for (let k = 0; k < width; k++) scores[at + k] += sign * leaves[~node * width + k]
  }
}
