import onnxProto from 'onnx-proto'
import { badRequest } from '../../../src-shared/errors.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { range } from '../../compute/statistics.ts'
import { version } from '../../compute/version.ts'
import { widthOf } from '../../models/model.ts'
import type { FeatureSpec } from '../../table/dataset.ts'
import { rawFeaturesOf } from '../raw-cells.ts'
import type { Term } from '../smooth/terms.ts'
import type { AdditiveParameters } from '../scores.ts'
import type { StoredModel } from '../stored-model.ts'
import { featureTensor } from './features.ts'
import { attribute, DOUBLE, GraphBuilder, mlDomain, STRING } from './graph.ts'
import { treeScores } from './trees.ts'

function termScores(graph: GraphBuilder, term: Term, { levels }: FeatureSpec, values: string): string {
  if ('slopes' in term) {
    const { limits } = term
    const held = limits ? graph.add('Min', [graph.add('Max', [values, limits[0]]), limits[1]]) : values
    const centred = graph.add('Mul', [graph.add('Sub', [held, term.centre]), graph.vector(term.slopes)])
    return graph.add('Where', [graph.add('IsNaN', [values]), graph.vector(term.gap), centred])
  }
  if ('knots' in term) {
    const { knots, heights } = term
    const [lows, highs] = [knots.slice(0, -1), knots.slice(1)].map((ends) => graph.vector(ends))
    const covered = graph.add('Sub', [graph.add('Min', [graph.add('Max', [values, lows]), highs]), lows])
    const slopes = heights
      .slice(1)
      .map((next, at) => next.map((height, k) => (height - heights[at][k]) / (knots[at + 1] - knots[at])))
    const curve = graph.add('Add', [
      graph.add('MatMul', [covered, graph.matrix(slopes)]),
      graph.vector(heights[0]),
    ])
    return graph.add('Where', [graph.add('IsNaN', [values]), graph.vector(term.gap), curve])
  }
  const table = range((levels?.length ?? 0) + 1).map(() => term.gap)
  for (const { level, effects } of term.levels) table[level] = effects
  return graph.add('Gather', [graph.matrix(table), graph.add('Reshape', [values, graph.shape([-1])])])
}

function linked(graph: GraphBuilder, { link, base, cuts = [] }: AdditiveParameters, sums: string): string {
  const scores = graph.add('Add', [sums, graph.vector(base)])
  if (link === 'identity') return scores
  if (link === 'log') return graph.add('Exp', [scores])
  if (link === 'capped-log') return graph.add('Min', [graph.add('Exp', [scores]), cuts[0]])
  if (link === 'floored') return graph.add('Max', [scores, cuts[0]])
  if (link === 'cumulative') {
    const upTo = graph.add('Sigmoid', [graph.add('Sub', [graph.vector(cuts), scores])])
    const classes = range(cuts.length + 1)
    const steps = cuts.map((_, cut) => classes.map((k) => Number(k === cut) - Number(k === cut + 1)))
    const last = graph.vector(classes.map((k) => Number(k === cuts.length)))
    return graph.add('Add', [graph.add('MatMul', [upTo, graph.matrix(steps)]), last])
  }
  if (link === 'share') return graph.sideBySide([graph.add('Sub', [1, scores]), scores])
  const logits = link === 'logistic' ? graph.add('Mul', [scores, graph.vector([0, 1])]) : scores
  return graph.add('Softmax', [logits], { axis: attribute.int(1) })
}

/** What is known of the file that the model was made from. */
interface Source extends Pick<Reading, 'dateOrder'> {
  spellings?: ReadonlyMap<string, string>
}

/** The model as ONNX, with one input for each column and all its encoding and repairs inside. docs/exports.md has the layout. */
export function exportOnnx(
  stored: StoredModel,
  { spellings = new Map(), dateOrder }: Source = {},
): Uint8Array {
  const { parameters, features, target } = stored
  const parts = parameters.kind === 'several' ? parameters.parts : [parameters]
  if (!parts.every((part) => part.kind !== 'mlp')) throw new Error('A network has no export.')
  if (features.length === 0)
    throw badRequest('The model uses no column, so there is nothing to export: keep at least one.')

  const raw = rawFeaturesOf(stored, spellings)
  const types = new Map(raw.map((feature) => [feature.input, 'codes' in feature ? STRING : DOUBLE]))
  const dates = new Set(raw.filter((_, place) => features[place].datePart).map(({ input }) => input))
  const graph = new GraphBuilder([...types].map(([name, type]) => ({ name, type })))
  const values = raw.map((feature) => featureTensor(graph, feature))
  const total = (tensors: string[]) => tensors.reduce((a, b) => graph.add('Add', [a, b]))
  function predictionsOf(parameters: AdditiveParameters): string {
    const sums =
      parameters.kind === 'linear'
        ? total(
            parameters.terms.map((term, place) => termScores(graph, term, features[place], values[place])),
          )
        : treeScores(
            graph,
            parameters,
            features,
            values,
            target.classes === null && parameters.base.length === 1,
          )
    return linked(graph, parameters, sums)
  }
  const byTarget = parts.map((part) =>
    part.kind === 'blend'
      ? total(
          part.members.map((member) => graph.add('Mul', [predictionsOf(member.parameters), member.weight])),
        )
      : predictionsOf(part),
  )
  if (byTarget.length > 1) graph.sideBySide(byTarget)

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
      { key: 'dates', value: JSON.stringify([...dates]) },
      ...(dateOrder ? [{ key: 'date_order', value: dateOrder }] : []),
      ...(target.classes ? [{ key: 'classes', value: JSON.stringify(target.classes) }] : []),
      ...(target.outputs ? [{ key: 'outputs', value: JSON.stringify(target.outputs) }] : []),
    ],
    graph: graph.finish(target.classes ? 'probabilities' : 'prediction', widthOf(target)),
  }).finish()
}
