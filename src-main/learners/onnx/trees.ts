import { sum } from '../../compute/statistics.ts'
import type { FeatureSpec } from '../../table/dataset.ts'
import type { Ensemble, StoredTree } from '../trees/ensemble.ts'
import { attribute, type GraphBuilder } from './graph.ts'

interface Node {
  tree: number
  id: number
  mode: 'LEAF' | 'BRANCH_LEQ' | 'BRANCH_EQ'
  feature: number
  value: number
  whenTrue: number
  whenFalse: number
  gapsAreTrue: boolean
}

interface Leaf {
  tree: number
  id: number
  target: number
  weight: number
}

/**
 * Trees test a category's codes negated. ONNX Runtime merges chains of tests for small positive codes, and takes two
 * leaves for the same when only their first weights are.
 */
const negatedCodes = (graph: GraphBuilder, codes: string): string => graph.add('Neg', [graph.asDouble(codes)])

/** Lists a tree's nodes, each before its children. A category's split is a chain of tests, one for each level. */
function listTree(
  { splits, leaves: values, output }: StoredTree,
  tree: number,
  firstMeans: number,
  nodes: Node[],
  leaves: Leaf[],
): void {
  const first = nodes.length
  const width = values.length / (splits.length + 1)
  function addNode(mode: Node['mode'], feature = 0, value = 0): Node {
    const node = {
      tree,
      id: nodes.length - first,
      mode,
      feature,
      value,
      whenTrue: 0,
      whenFalse: 0,
      gapsAreTrue: false,
    }
    nodes.push(node)
    return node
  }
  function add(child: number): number {
    if (child < 0) {
      const { id } = addNode('LEAF')
      for (let k = 0; k < width; k++)
        leaves.push({ tree, id, target: output + k, weight: values[~child * width + k] })
      return id
    }
    const { feature, means, rule, gapsLeft, left, right } = splits[child]
    if (typeof rule === 'number') {
      const node = addNode('BRANCH_LEQ', means === undefined ? feature : firstMeans + means, rule)
      return Object.assign(node, { gapsAreTrue: gapsLeft, whenFalse: add(right), whenTrue: add(left) }).id
    }
    const chain = rule.map((level) => addNode('BRANCH_EQ', feature, -level))
    const [withGaps, other] = (gapsLeft ? [left, right] : [right, left]).map(add)
    chain.forEach((node, place) =>
      Object.assign(node, { whenTrue: other, whenFalse: chain[place + 1]?.id ?? withGaps }),
    )
    return chain[0].id
  }
  add(splits.length > 0 ? 0 : -1)
}

/**
 * The operator's output is float32, too coarse for a target such as a price. So each leaf is given as a multiple of
 * a step whose sums float32 holds exactly, and a small remainder, and the two sums are added as doubles.
 */
function splitWeights(leaves: Leaf[], trees: StoredTree[]): Leaf[] {
  const bound = sum(
    trees.map((tree) => tree.leaves.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0)),
  )
  const step = 2 ** (Math.ceil(Math.log2(bound || 1)) - 22)
  return leaves.flatMap((leaf) => {
    const coarse = Math.round(leaf.weight / step) * step
    return [
      { ...leaf, weight: coarse },
      { ...leaf, target: 1, weight: leaf.weight - coarse },
    ]
  })
}

/** What the trees test: each feature, and then each category's level means. */
function treeInputs(
  graph: GraphBuilder,
  { trees, levelMeans = [] }: Ensemble,
  features: FeatureSpec[],
  values: string[],
) {
  const sources = new Map(trees.flatMap(({ splits }) => splits.map(({ means, feature }) => [means, feature])))
  return [
    ...values.map((tensor, place) => (features[place].levels ? negatedCodes(graph, tensor) : tensor)),
    ...levelMeans.map((byLevel, means) =>
      graph.add('Gather', [graph.vector(byLevel), values[sources.get(means) as number]]),
    ),
  ]
}

/** The sum of the trees, as doubles, with a column for each score. `values` are the tensors of `features`. */
export function treeScores(
  graph: GraphBuilder,
  ensemble: Ensemble,
  features: FeatureSpec[],
  values: string[],
  isRegression: boolean,
): string {
  const trees = ensemble.trees.length > 0 ? ensemble.trees : [{ output: 0, splits: [], leaves: [0] }]
  const nodes: Node[] = []
  const wholeLeaves: Leaf[] = []
  trees.forEach((tree, index) => listTree(tree, index, features.length, nodes, wholeLeaves))
  const leaves = isRegression ? splitWeights(wholeLeaves, trees) : wholeLeaves
  const sums = graph.add(
    'TreeEnsembleRegressor',
    [graph.sideBySide(treeInputs(graph, ensemble, features, values))],
    {
      n_targets: attribute.int(isRegression ? 2 : ensemble.base.length),
      nodes_treeids: attribute.ints(nodes.map(({ tree }) => tree)),
      nodes_nodeids: attribute.ints(nodes.map(({ id }) => id)),
      nodes_modes: attribute.strings(nodes.map(({ mode }) => mode)),
      nodes_featureids: attribute.ints(nodes.map(({ feature }) => feature)),
      nodes_values_as_tensor: attribute.doubles(nodes.map(({ value }) => value)),
      nodes_truenodeids: attribute.ints(nodes.map(({ whenTrue }) => whenTrue)),
      nodes_falsenodeids: attribute.ints(nodes.map(({ whenFalse }) => whenFalse)),
      nodes_missing_value_tracks_true: attribute.ints(nodes.map(({ gapsAreTrue }) => Number(gapsAreTrue))),
      target_treeids: attribute.ints(leaves.map(({ tree }) => tree)),
      target_nodeids: attribute.ints(leaves.map(({ id }) => id)),
      target_ids: attribute.ints(leaves.map(({ target }) => target)),
      target_weights_as_tensor: attribute.doubles(leaves.map(({ weight }) => weight)),
    },
  )
  const scores = graph.asDouble(sums)
  return isRegression ? graph.add('MatMul', [scores, graph.matrix([[1], [1]])]) : scores
}
