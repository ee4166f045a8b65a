// TensorFlow.js reads the layout of Keras 2, and its converter passes that of Keras 3 through unchanged.
import * as tf from '@tensorflow/tfjs-core'
import { initializers, layers, type Shape } from '@tensorflow/tfjs-layers'
import { z } from 'zod'
import { unsupportedModel } from './runtime.ts'

/** The usual first layer of a model of a table, which TensorFlow.js lacks. */
class Normalization extends layers.Layer {
  static className = 'Normalization'
  readonly #axes: number[]
  #shape: number[] = []

  constructor(config: { axis: number | number[] | null }) {
    super(config as object)
    this.#axes = [config.axis ?? []].flat()
  }

  override build(input: Shape): void {
    const isKept = (axis: number) => this.#axes.includes(axis) || this.#axes.includes(axis - input.length)
    this.#shape = input.map((side, axis) => (isKept(axis) ? (side as number) : 1))
    const kept = this.#shape.filter((_, axis) => isKept(axis))
    for (const [name, shape] of Object.entries({ mean: kept, variance: kept, count: [] }))
      this.addWeight(
        name,
        shape,
        name === 'count' ? 'int32' : 'float32',
        initializers.zeros(),
        undefined,
        false,
      )
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.tidy(() => {
      const [mean, variance] = this.weights
        .slice(0, 2)
        .map((weight) => tf.reshape(weight.read(), this.#shape))
      return tf.div(tf.sub([inputs].flat()[0], mean), tf.maximum(tf.sqrt(variance), 1e-7))
    })
  }
}
tf.serialization.registerClass(Normalization)

/** TensorFlow.js refuses to flatten what is flat already. */
class AnyFlatten extends layers.Layer {
  static className = 'AnyFlatten'

  override computeOutputShape([rows, ...sides]: Shape): Shape {
    return [rows, tf.util.sizeFromShape(sides as number[])]
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    const [input] = [inputs].flat()
    return tf.reshape(input, [input.shape[0], -1])
  }
}
tf.serialization.registerClass(AnyFlatten)

type Config = Record<string, unknown>

const referenceSchema = z.tuple([z.string(), z.int(), z.int()])
const tensorSchema = z.object({ config: z.object({ keras_history: referenceSchema }) })
const layerSchema = z.object({
  class_name: z.string(),
  config: z.looseObject({ layers: z.array(z.unknown()).optional() }),
  inbound_nodes: z.array(z.object({ args: z.array(z.unknown()) })).optional(),
})

/** What acts only in training. */
const trainingSetting = /_(initializer|regularizer|constraint)$/
const trainingLayer = /^(Random(?!Crop)[A-Z]|Gaussian|ActivityRegularization)|Dropout/

type Layer = z.infer<typeof layerSchema>

/** To TensorFlow.js, a nested Sequential's first call is the one that built it. */
function referenceAmong(siblings: Layer[], reference: unknown) {
  const [name, call, output] = referenceSchema.parse(reference)
  const isSequential = siblings.some(
    ({ class_name, config }) => class_name === 'Sequential' && config.name === name,
  )
  return [name, call + Number(isSequential), output]
}

/** A lone reference, a list of them, or a dictionary. */
const referencesIn = (given: unknown) =>
  referenceSchema.safeParse(given).success ? [given] : Object.values(given as object)

/** TensorFlow.js would run these without a word, and give other numbers than Keras. */
function refuseUnlike(name: string, config: Config): void {
  const refuse = (what: string) => {
    throw unsupportedModel('Keras 3', what)
  }
  if (Object.values(config).includes('hard_sigmoid')) refuse('the activation hard_sigmoid')
  if (name === 'Normalization' && (config.invert || config.mean !== null))
    refuse('a Normalization layer that was not adapted, or is inverted')
  if (name === 'ReLU' && (config.negative_slope || config.threshold))
    refuse('a ReLU layer with a slope or a threshold')
  if (Array.isArray(config.scale) || Array.isArray(config.offset))
    refuse('a Rescaling layer with a list of scales')
  if (name === 'Resizing' || (config.interpolation ?? 'nearest') !== 'nearest')
    refuse(`interpolation in ${name}`)
  if (config.padding === 'causal') refuse('causal padding')
  if (name === 'DepthwiseConv2D' && String(config.dilation_rate) !== '1,1')
    refuse('a dilated depthwise convolution')
  if (Number(config.groups) > 1) refuse('a convolution in groups')
  if (config.keepdims || config.rms_scaling) refuse(`a ${name} layer with keepdims or rms_scaling`)
}

function asKeras2(
  { class_name: name, config: given, inbound_nodes: nodes }: Layer,
  siblings: Layer[],
): Config {
  const inbound_nodes = nodes?.map(({ args }) =>
    args
      .flat()
      .map((tensor) => [...referenceAmong(siblings, tensorSchema.parse(tensor).config.keras_history), {}]),
  )
  const layer = inbound_nodes && { name: given.name, inbound_nodes }
  if (trainingLayer.test(name))
    return { ...layer, class_name: 'Activation', config: { name: given.name, activation: 'linear' } }
  if (name === 'Flatten' && given.data_format !== 'channels_first')
    return { ...layer, class_name: AnyFlatten.className, config: { name: given.name } }
  refuseUnlike(name, given)
  const config: Config = Object.fromEntries(
    Object.entries(given).filter(([key]) => !trainingSetting.test(key)),
  )
  // A policy of precision, where Keras 2 had a type.
  if (name !== 'InputLayer') delete config.dtype
  if (config.batch_shape) config.batch_input_shape = config.batch_shape
  if (name === 'LeakyReLU') config.alpha = config.negative_slope
  if (config.activation === 'silu') config.activation = 'swish'
  const inner = given.layers?.map((own) => layerSchema.parse(own)) ?? []
  if (given.layers) config.layers = inner.map((own) => asKeras2(own, inner))
  for (const key of ['input_layers', 'output_layers'])
    if (config[key]) config[key] = referencesIn(config[key]).map((own) => referenceAmong(inner, own))
  return { ...layer, class_name: name, config }
}

const depthwiseIn = ({ class_name, config }: Layer): string[] =>
  class_name === 'DepthwiseConv2D'
    ? [String(config.name)]
    : (config.layers ?? []).flatMap((own) => depthwiseIn(layerSchema.parse(own)))

export const isKeras3 = ({ modelTopology }: tf.io.ModelArtifacts): boolean =>
  z.object({ keras_version: z.string().regex(/^3\./) }).safeParse(modelTopology).success

/** The topology in the layout of Keras 2, and each weight named by its layer alone. */
export function fromKeras3(artifacts: tf.io.ModelArtifacts): tf.io.ModelArtifacts {
  const { model_config: config } = artifacts.modelTopology as Config
  const model = layerSchema.parse(config)
  const renamed = new Map(depthwiseIn(model).map((name) => [`${name}/kernel`, `${name}/depthwise_kernel`]))
  return {
    ...artifacts,
    modelTopology: { model_config: asKeras2(model, []) },
    weightSpecs: artifacts.weightSpecs?.map((spec) => {
      const name = spec.name
        .replace(/\/(lstm|gru|simple_rnn)_cell\//, '/')
        .split('/')
        .slice(-2)
        .join('/')
      return { ...spec, name: renamed.get(name) ?? name }
    }),
  }
}
