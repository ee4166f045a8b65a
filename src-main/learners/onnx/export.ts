import onnxProto from 'onnx-proto'
import { exportingLearners } from '../../../src-shared/catalog/learners.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { formatList } from '../../../src-shared/format.ts'
import { range } from '../../compute/statistics.ts'
import { version } from '../../compute/version.ts'
import type { FeatureSpec } from '../../table/dataset.ts'
import type { Term } from '../linear/terms.ts'
import type { AdditiveParameters } from '../scores.ts'
import type { StoredModel } from '../stored-model.ts'
import { featureTensor } from './features.ts'
import { attribute, DOUBLE, GraphBuilder, mlDomain, STRING } from './graph.ts'
import { negatedCodes, treeScores } from './trees.ts'

function termScores(graph: GraphBuilder, term: Term, { levels }: FeatureSpec, values: string): string {
  if ('slopes' in term) {
    const centred = graph.add('Mul', [graph.add('Sub', [values, term.centre]), graph.vector(term.slopes)])
    return graph.add('Where', [graph.add('IsNaN', [values]), graph.vector(term.gap), centred])
  }
  const table = range((levels?.length ?? 0) + 1).map(() => term.gap)
  for (const { level, effects } of term.levels) table[level] = effects
  return graph.add('Gather', [graph.matrix(table), graph.add('Reshape', [values, graph.shape([-1])])])
}

function addLink(graph: GraphBuilder, { link, base }: AdditiveParameters, sums: string): void {
  let scores = graph.add('Add', [sums, graph.vector(base)])
  if (link === 'share') graph.sideBySide([graph.add('Sub', [1, scores]), scores])
  if (link === 'logistic') scores = graph.add('Mul', [scores, graph.vector([0, 1])])
  if (link === 'logistic' || link === 'softmax') graph.add('Softmax', [scores], { axis: attribute.int(1) })
}

/** The model as ONNX, with one input for each column and all its encoding and repairs inside. docs/learners.md has the layout. */
export function exportOnnx({ parameters, features, target, repairs = [] }: StoredModel): Uint8Array {
  if (parameters.kind !== 'linear' && parameters.kind !== 'trees')
    throw badRequest(
      `This model cannot be exported as ONNX. The learners that can are ${formatList(exportingLearners)}.`,
    )
  if (features.length === 0)
    throw badRequest('The model uses no column, so there is nothing to export: keep at least one.')

  const types = new Map(features.map(({ column, levels }) => [column, levels ? STRING : DOUBLE]))
  const graph = new GraphBuilder([...types].map(([name, type]) => ({ name, type })))
  const values = features.map((feature) => featureTensor(graph, feature, repairs))
  const sums =
    parameters.kind === 'linear'
      ? parameters.terms
          .map((term, place) => termScores(graph, term, features[place], values[place]))
          .reduce((total, scores) => graph.add('Add', [total, scores]))
      : treeScores(
          graph,
          parameters,
          values.map((tensor, place) => (features[place].levels ? negatedCodes(graph, tensor) : tensor)),
          target.classes === null,
        )
  addLink(graph, parameters, sums)

  return onnxProto.onnx.ModelProto.encode({
    irVersion: 8,
    producerName: 'Winnow',
    producerVersion: version,
    opsetImport: [
      { domain: '', version: 15 },
      { domain: mlDomain, version: 3 },
    ],
    metadataProps: [
      { key: 'target', value: target.name },
      ...(target.classes ? [{ key: 'classes', value: JSON.stringify(target.classes) }] : []),
    ],
    graph: graph.finish(target.classes ? 'probabilities' : 'prediction', target.classes?.length ?? 1),
  }).finish()
}
