import {
  attributeOf,
  sourceOf,
  textAttribute,
  textsAttribute,
  wholesAttribute,
  type OnnxModel,
} from './onnx-graph.ts'
import type { Signature } from './runtime.ts'
import { buildEnsemble, justBelow, linkOf, type Leaf, type TreeEnsemble } from './trees.ts'

const transforms = { identity: ['', 'NONE'], sigmoid: ['LOGISTIC'], softmax: ['SOFTMAX'] }

/** The trees of a model that is one tree operator on its input and nothing else; otherwise null. */
export function treesOfOnnx(
  model: OnnxModel,
  output: string,
  { inputs, shape, classes }: Signature,
): TreeEnsemble | null {
  const node = model.producerOf.get(sourceOf(model, output, ['Identity']))
  if (!node || !['TreeEnsembleClassifier', 'TreeEnsembleRegressor'].includes(node.opType)) return null
  const link = linkOf(textAttribute(node, 'post_transform'), transforms)
  const modes = textsAttribute(node, 'nodes_modes')
  const thresholds = attributeOf(node, 'nodes_values').floats
  const isPlain =
    !model.producerOf.has(node.input[0]) &&
    ['', 'SUM'].includes(textAttribute(node, 'aggregate_function')) &&
    modes.every((mode) => ['LEAF', 'BRANCH_LEQ', 'BRANCH_LT'].includes(mode))
  if (!link || !inputs || !shape || !isPlain || thresholds.length !== modes.length) return null

  const prefix = node.opType === 'TreeEnsembleClassifier' ? 'class' : 'target'
  const [leafTrees, leafNodes, leafOutputs] = ['treeids', 'nodeids', 'ids'].map((name) =>
    wholesAttribute(node, `${prefix}_${name}`),
  )
  // Of two classes, exporters store the second's score alone, under either number.
  const outputs = classes && (classes.length > 2 || new Set(leafOutputs).size > 1) ? classes.length : 1
  const leaves = new Map<string, Leaf>()
  attributeOf(node, `${prefix}_weights`).floats.forEach((value, index) => {
    const key = `${leafTrees[index]} ${leafNodes[index]}`
    leaves.set(key, [...(leaves.get(key) ?? []), { output: outputs === 1 ? 0 : leafOutputs[index], value }])
  })

  const [treeIds, nodeIds, features, lefts, rights, gaps] = [
    'treeids',
    'nodeids',
    'featureids',
    'truenodeids',
    'falsenodeids',
    'missing_value_tracks_true',
  ].map((name) => wholesAttribute(node, `nodes_${name}`))
  const sources = [...Map.groupBy(treeIds.keys(), (index) => treeIds[index])].map(([tree, members]) => {
    const places = new Map(members.map((index) => [nodeIds[index], index]))
    return {
      root: nodeIds[members[0]],
      nodeAt(id: number) {
        const at = places.get(id)
        if (at === undefined) return undefined
        if (modes[at] === 'LEAF') return leaves.get(`${tree} ${id}`) ?? []
        const test = modes[at] === 'BRANCH_LT' ? justBelow(thresholds[at]) : thresholds[at]
        return { input: features[at], test, gapGoesLeft: gaps[at] === 1, left: lefts[at], right: rights[at] }
      },
    }
  })
  const starts = attributeOf(node, 'base_values').floats
  const base = Array.from({ length: outputs }, (_, index) => starts[index] ?? 0)
  return buildEnsemble('ONNX', { inputs: inputs.length, base, link, single: true }, sources)
}
