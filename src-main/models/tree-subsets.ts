import { applyLink, childOf, type TreeEnsemble } from './trees.ts'

/**
 * `Model.subsetMeans` without predicting each mixed row. One walk down each tree, with the row and one background row
 * together, finds every leaf that some mix of the two reaches, with the variables that must come from each. Such a leaf
 * is a product of indicators, so the trees' sum is a polynomial in the subset, which one transform evaluates everywhere.
 */
export function treeSubsetMeans(
  trees: TreeEnsemble,
  rows: Float64Array[],
  background: Float64Array[],
  variableOf: number[],
  variables: number,
  wanted: number[],
  hasClasses: boolean,
): Float64Array {
  const { roots, input, next, leafValues, base, link } = trees
  const outputs = base.length
  // A single score is the second class's.
  const complement = hasClasses && outputs === 1 ? 0 : -1
  const subsets = 2 ** variables
  const Cells = trees.single ? Float32Array : Float64Array
  const [own, other] = [new Cells(trees.inputs), new Cells(trees.inputs)]
  const bitOf = Int32Array.from(variableOf, (variable) => 1 << variable)
  const terms = new Float64Array(subsets * outputs)

  function addLeaf(at: number, fromRow: number, fromBackground: number, sign: number): void {
    for (let k = 0; k < outputs; k++) terms[fromRow * outputs + k] += sign * leafValues[at + k]
    for (let rest = fromBackground; rest !== 0;) {
      const bit = rest & -rest
      rest ^= bit
      addLeaf(at, fromRow | bit, rest, -sign)
    }
  }

  function walk(node: number, fromRow: number, fromBackground: number): void {
    for (let column = input[node]; column >= 0; column = input[node]) {
      const bit = bitOf[column]
      if (fromRow & bit) node = childOf(trees, node, own[column])
      else {
        const child = childOf(trees, node, other[column])
        if (!(fromBackground & bit) && childOf(trees, node, own[column]) !== child) {
          walk(2 * next[node] + 1 - child, fromRow | bit, fromBackground)
          fromBackground |= bit
        }
        node = child
      }
    }
    addLeaf(next[node], fromRow, fromBackground, 1)
  }

  /** Adds the polynomial's value at every subset to `means`, as a share of the background, and clears it. */
  function settle(means: Float64Array, summed: number): void {
    for (let step = outputs; step < terms.length; step *= 2)
      for (let start = 0; start < terms.length; start += 2 * step)
        for (let at = start; at < start + step; at++) terms[at + step] += terms[at]
    for (let at = 0; at < terms.length; at++) terms[at] = base[at % outputs] + terms[at] / summed
    applyLink(trees, terms)
    const share = summed / background[0].length
    for (const output of wanted)
      for (let subset = 0; subset < subsets; subset++) {
        const value = outputs > 1 ? terms[subset * outputs + output] : terms[subset]
        means[subset] += share * (output === complement ? 1 - value : value)
      }
    terms.fill(0)
  }

  const all = new Float64Array(rows[0].length * subsets)
  for (let row = 0; row < rows[0].length; row++) {
    const means = all.subarray(row * subsets, (row + 1) * subsets)
    rows.forEach((cells, k) => (own[k] = cells[row]))
    for (let reference = 0; reference < background[0].length; reference++) {
      for (let k = 0; k < other.length; k++) other[k] = background[k][reference]
      for (let tree = 0; tree < roots.length; tree++) walk(roots[tree], 0, 0)
      if (link !== 'identity') settle(means, 1)
    }
    if (link === 'identity') settle(means, background[0].length)
  }
  return all
}
