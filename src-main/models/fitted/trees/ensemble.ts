import type { ModelParameters } from '../stored-model.ts'

export type Ensemble = Extract<ModelParameters, { kind: 'trees' }>
export type StoredTree = Ensemble['trees'][number]

/** A tree in flat arrays, which is several times faster to walk. */
interface FlatTree {
  /** For each split: feature, the child of a gap, left, right, and where its levels start in `strays` or -1. */
  links: Int32Array
  thresholds: Float64Array
  /** For a category's split, the count of levels listed and then each one's child. */
  strays: Int32Array
  leaves: Float64Array
}

const flatTrees = new WeakMap<StoredTree, FlatTree>()

function flatten(tree: StoredTree): FlatTree {
  const links = new Int32Array(5 * tree.splits.length)
  const thresholds = new Float64Array(tree.splits.length)
  const strays: number[] = []
  tree.splits.forEach(({ feature, rule, gapsLeft, left, right }, index) => {
    const [withGaps, other] = gapsLeft ? [left, right] : [right, left]
    const isNumber = typeof rule === 'number'
    links.set([feature, withGaps, left, right, isNumber ? -1 : strays.length], 5 * index)
    if (isNumber) thresholds[index] = rule
    else {
      const listed = Math.max(-1, ...rule) + 1
      const first = strays.push(listed)
      for (let level = 0; level < listed; level++) strays.push(withGaps)
      for (const level of rule) strays[first + level] = other
    }
  })
  const flat = { links, thresholds, strays: Int32Array.from(strays), leaves: Float64Array.from(tree.leaves) }
  flatTrees.set(tree, flat)
  return flat
}

/** Adds `sign` times the tree's leaves to the rows' scores. */
export function addTreeScores(
  tree: StoredTree,
  columns: readonly Float64Array[],
  scores: Float64Array,
  scoresPerRow: number,
  sign = 1,
): void {
  const { links, thresholds, strays, leaves } = flatTrees.get(tree) ?? flatten(tree)
  const width = leaves.length / (thresholds.length + 1)
  const root = thresholds.length > 0 ? 0 : -1
  for (let row = 0, at = tree.output; at < scores.length; row++, at += scoresPerRow) {
    let node = root
    while (node >= 0) {
      const value = columns[links[5 * node]][row]
      const levels = links[5 * node + 4]
      if (levels >= 0) node = value < strays[levels] ? strays[levels + 1 + (value | 0)] : links[5 * node + 1]
      else node = links[5 * node + (Number.isNaN(value) ? 1 : 2 + +(value > thresholds[node]))]
    }
    for (let k = 0; k < width; k++) scores[at + k] += sign * leaves[~node * width + k]
  }
}
