import onnxProto from 'onnx-proto'
import type { onnx as Onnx } from 'onnx-proto'
import { z } from 'zod'
import { badModel, messageOf } from '../../src-shared/errors.ts'
import type { OutputKind } from '../../src-shared/wrapping.ts'
import { damagedModel, textOf, type InputSpec } from './runtime.ts'

export const { onnx } = onnxProto
export type OnnxNode = Onnx.NodeProto

/** A decoded model, in which every list is present. */
export interface OnnxModel {
  proto: Onnx.ModelProto
  graph: Onnx.GraphProto
  nodes: OnnxNode[]
  producerOf: Map<string, OnnxNode>
}

export function decodeOnnx(bytes: Uint8Array): OnnxModel {
  let proto: Onnx.ModelProto
  try {
    proto = onnx.ModelProto.decode(bytes)
  } catch (error) {
    throw damagedModel('ONNX', messageOf(error))
  }
  if (!proto.graph) throw damagedModel('ONNX', 'it holds no graph')
  if (proto.opsetImport.length === 0) throw damagedModel('ONNX', 'it names no operator set')
  const graph = proto.graph as Onnx.GraphProto
  const nodes = graph.node as OnnxNode[]
  const producerOf = new Map(nodes.flatMap((node) => node.output.map((name) => [name, node] as const)))
  return { proto, graph, nodes, producerOf }
}

export const attributeOf = (node: OnnxNode, name: string): Onnx.AttributeProto =>
  (node.attribute.find((attribute) => attribute.name === name) as Onnx.AttributeProto | undefined) ??
  new onnx.AttributeProto()

export const textAttribute = (node: OnnxNode, name: string): string =>
  textOf(Uint8Array.from(attributeOf(node, name).s))
export const textsAttribute = (node: OnnxNode, name: string): string[] =>
  attributeOf(node, name).strings.map(textOf)
export const wholesAttribute = (node: OnnxNode, name: string): number[] =>
  attributeOf(node, name).ints.map(Number)

/** The files beside the model that hold its weights. */
export function externalFiles({ graph }: OnnxModel): string[] {
  const entries = graph.initializer.flatMap((tensor) => tensor.externalData ?? [])
  return [...new Set(entries.filter(({ key }) => key === 'location').map(({ value }) => value ?? ''))]
}

/** The tensor that `name` is a plain copy of, through nodes of the given types. */
export function sourceOf(model: OnnxModel, name: string, through: string[]): string {
  // Counting the steps stops a damaged graph that runs in a circle.
  for (let steps = 0; steps < model.nodes.length; steps++) {
    const node = model.producerOf.get(name)
    if (!node || !through.includes(node.opType)) break
    name = node.input[0]
  }
  return name
}

/** The nodes that the tensor reaches, not counting those beyond a node at which `stopsAt` holds. */
function descendantsOf(
  model: OnnxModel,
  name: string,
  stopsAt: (node: OnnxNode) => boolean = () => false,
): OnnxNode[] {
  const reached = new Set([name])
  return model.nodes.filter((node) => {
    if (!node.input.some((input) => reached.has(input))) return false
    if (!stopsAt(node)) for (const output of node.output) reached.add(output)
    return true
  })
}

const { FLOAT, DOUBLE, FLOAT16, STRING } = onnx.TensorProto.DataType

export interface ChosenOutput {
  /** The tensor to read. */
  name: string
  /** The tensor that a final softmax or sigmoid is given. */
  logits: string | null
  kind: OutputKind | null
  /** For two classes, ONNX Runtime gives an SVM's margins in the opposite order to the labels that it predicts. */
  isReversed: boolean
}

/** The output with the scores. For a ZipMap, which the runtime cannot return, it is the tensor that feeds it. */
export function chooseOutput(model: OnnxModel): ChosenOutput {
  const outputs = model.graph.output.map(({ name, type }) => {
    const producer = model.producerOf.get(sourceOf(model, name ?? '', ['Identity']))
    if (producer?.opType === 'ZipMap') return { name: producer.input[0], type: FLOAT, preferred: true }
    return {
      name: name ?? '',
      type: type?.tensorType?.elemType ?? 0,
      preferred: /prob|logit/i.test(name ?? ''),
    }
  })
  const scores = outputs.filter(({ type }) => [FLOAT, DOUBLE, FLOAT16].includes(type))
  const chosen = scores.find(({ preferred }) => preferred) ?? scores[0]
  if (!chosen) {
    const labels = outputs.some(({ type }) => type === STRING) || classesOf(model) !== null
    throw badModel(
      `The ONNX model gives ${labels ? 'class labels but no probabilities' : 'no output of real numbers'}: export it with its probabilities, logits or predicted values.`,
    )
  }
  const last = model.producerOf.get(sourceOf(model, chosen.name, ['Identity']))
  const overClasses = last?.opType === 'Softmax' && last.attribute.every(({ i }) => Math.abs(Number(i)) === 1)
  const logits = last && (overClasses || last.opType === 'Sigmoid') ? last.input[0] : null
  const classes = svmClasses(model, chosen.name)
  if (classes > 2)
    throw badModel(
      'The ONNX model is a support vector classifier that gives a margin for each pair of classes: fit it with decision_function_shape="ovr", and export that.',
    )
  const kind = logits ? 'probabilities' : classes > 0 ? 'margins' : kindOfOutput(model, chosen.name)
  return { name: chosen.name, logits, kind, isReversed: classes === 2 }
}

/** How many classes a kernel SVM has whose own margins the tensor is; 0 for any other tensor. */
function svmClasses(model: OnnxModel, name: string): number {
  const last = model.producerOf.get(sourceOf(model, name, ['Identity', 'Cast']))
  const givesMargins = last?.opType === 'SVMClassifier' && attributeOf(last, 'prob_a').floats.length === 0
  return givesMargins ? wholesAttribute(last, 'vectors_per_class').length : 0
}

function kindOfOutput(model: OnnxModel, name: string): OutputKind | null {
  const last = model.producerOf.get(
    sourceOf(model, name, ['Identity', 'Cast', 'Reshape', 'ArrayFeatureExtractor']),
  )
  if (last?.opType === 'LinearClassifier' && ['', 'NONE'].includes(textAttribute(last, 'post_transform')))
    return 'margins'
  if (last?.opType === 'LogSoftmax' || /logit/i.test(name)) return 'logits'
  if (
    last?.opType.endsWith('Regressor') ||
    (metadataOf(model, 'target') !== null && classesOf(model) === null)
  )
    return 'value'
  return null
}

const metadataOf = ({ proto }: OnnxModel, key: string) =>
  proto.metadataProps.find((entry) => entry.key === key)?.value ?? null

/** Other exporters use such a key in their own ways, or not at all. */
export function namesInMetadata(model: OnnxModel, key: string): string[] | null {
  try {
    return z.array(z.string()).parse(JSON.parse(metadataOf(model, key) ?? ''))
  } catch {
    return null
  }
}

/** From Winnow's own export, a ZipMap or a classifier node. */
export function classesOf(model: OnnxModel): string[] | null {
  const recorded = namesInMetadata(model, 'classes')
  if (recorded && recorded.length >= 2) return recorded
  for (const node of model.nodes.toReversed()) {
    const labels = [
      ...textsAttribute(node, 'classlabels_strings'),
      ...['classlabels_int64s', 'classlabels_ints'].flatMap((name) =>
        attributeOf(node, name).ints.map(String),
      ),
    ]
    if (labels.length >= 2) return labels
  }
  return null
}

const textMovers = [
  'Identity',
  'Concat',
  'Gather',
  'ArrayFeatureExtractor',
  'Slice',
  'Split',
  'Reshape',
  'Flatten',
  'Squeeze',
  'Unsqueeze',
  'Where',
]

/** The categories that a text input's encoders know, and the text that its imputer takes for a gap. */
export function textsKnownTo(model: OnnxModel, input: string): Pick<InputSpec, 'levels' | 'missingText'> {
  const isEncoder = ({ opType }: OnnxNode) =>
    ['LabelEncoder', 'OneHotEncoder', 'CategoryMapper'].includes(opType)
  const movesText = ({ opType }: OnnxNode) => textMovers.includes(opType)
  const known = descendantsOf(model, input, (node) => !movesText(node))
    .filter(isEncoder)
    .map((node) => ({
      node,
      texts: [...textsAttribute(node, 'keys_strings'), ...textsAttribute(node, 'cats_strings')],
    }))
  const imputer = known.find(({ node, texts }) => node.opType === 'LabelEncoder' && texts.length === 1)
  const levels = [...new Set(known.flatMap(({ texts }) => texts))]
  return { levels: levels.length > 1 ? levels : undefined, missingText: imputer?.texts[0] }
}

/** The model's bytes with `tensors` among its outputs and no ZipMap. */
export function withOutputs(model: OnnxModel, bytes: Uint8Array, tensors: string[]): Uint8Array {
  const { proto, graph, nodes } = model
  const added = tensors
    .filter((name) => !graph.output.some((output) => output.name === name))
    .map((name) => ({ name }))
  const zipMaps = nodes.filter(({ opType }) => opType === 'ZipMap')
  // Protocol buffers merge when they are joined, which keeps the fields that are newer than our decoder.
  if (zipMaps.length === 0)
    return Buffer.concat([bytes, onnx.ModelProto.encode({ graph: { output: added } }).finish()])
  const dropped = new Set(zipMaps.flatMap((node) => [node, ...descendantsOf(model, node.output[0])]))
  const kept = graph.output.filter(({ name }) => !dropped.has(model.producerOf.get(name ?? '') as OnnxNode))
  const node = nodes.filter((other) => !dropped.has(other))
  return onnx.ModelProto.encode({ ...proto, graph: { ...graph, node, output: [...kept, ...added] } }).finish()
}
