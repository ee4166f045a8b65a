import '@tensorflow/tfjs-backend-cpu'
import '@tensorflow/tfjs-backend-wasm'
import { loadGraphModel } from '@tensorflow/tfjs-converter'
import * as tf from '@tensorflow/tfjs-core'
import { loadLayersModel } from '@tensorflow/tfjs-layers'
import { badModel, messageOf, WinnowError } from '../../src-shared/errors.ts'
import { sum } from '../compute/statistics.ts'
import { fromKeras3, isKeras3 } from './keras-3.ts'
import { damagedModel, type ModelFile, type Runtime } from './runtime.ts'
import { fixedBatch, inputsOfTensors, runInBatches, tensorParts, type TensorSpec } from './tensors.ts'

interface Loaded {
  summary: string
  inputs: { name: string; shape?: (number | null)[]; dtype?: tf.DataType }[]
  /** Whether its last step is a softmax or a sigmoid. */
  squashes: boolean
  predict(inputs: tf.Tensor[]): Promise<tf.Tensor | tf.Tensor[]>
  dispose(): void
}

async function loadLayers(artifacts: tf.io.ModelArtifacts): Promise<Loaded> {
  const model = await loadLayersModel(
    tf.io.fromMemory(isKeras3(artifacts) ? fromKeras3(artifacts) : artifacts),
  )
  const { activation } = model.outputs[0].sourceLayer.getConfig()
  return {
    summary: 'TensorFlow.js Layers model',
    inputs: model.inputs.map(({ shape, dtype }, index) => ({ name: model.inputNames[index], shape, dtype })),
    squashes: activation === 'softmax' || activation === 'sigmoid',
    predict: async (inputs) => model.predict(inputs, { batchSize: inputs[0].shape[0] }),
    dispose: () => void model.dispose(),
  }
}

async function loadGraph(artifacts: tf.io.ModelArtifacts): Promise<Loaded> {
  const model = await loadGraphModel(tf.io.fromMemory(artifacts))
  return {
    summary: 'TensorFlow.js Graph model',
    inputs: model.inputs,
    squashes: false,
    async predict(inputs) {
      try {
        return model.execute(inputs)
      } catch (error) {
        // Only a graph with control flow needs the slower call, and it says so.
        if (messageOf(error).includes('executeAsync')) return model.executeAsync(inputs)
        throw error
      }
    },
    dispose: () => model.dispose(),
  }
}

async function explained<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof WinnowError) throw error
    const cause = messageOf(error).split('\n')[0].slice(0, 400)
    throw badModel(
      `TensorFlow.js cannot ${what} (${cause}): convert it again, export it to ONNX, or wrap it as a command.`,
    )
  }
}

const bytesPerValue = new Map([
  ['float32', 4],
  ['int32', 4],
  ['uint16', 2],
  ['float16', 2],
  ['complex64', 8],
])

function requireWhole(weights: tf.io.WeightsManifestEntry[], shards: ModelFile[]): void {
  const needed = sum(
    weights.map(
      ({ shape, dtype, quantization }) =>
        tf.util.sizeFromShape(shape) * (bytesPerValue.get(quantization?.dtype ?? dtype) ?? 1),
    ),
  )
  const found = sum(shards.map(({ bytes }) => bytes.length))
  if (found < needed)
    throw damagedModel('TensorFlow.js', `its weights need ${needed} bytes, and their files hold ${found}`)
}

export async function loadTfjs(json: tf.io.ModelJSON, shards: ModelFile[]): Promise<Runtime> {
  // The SIMD backend has every kernel that predicting needs. Other work in this thread may choose another.
  const useWasm = () => tf.setBackend('wasm')
  await useWasm()
  const model = await explained('load the model', async () => {
    requireWhole(tf.io.getWeightSpecs(json.weightsManifest), shards)
    const artifacts = await tf.io.getModelArtifactsForJSON(json, async (manifest) => [
      tf.io.getWeightSpecs(manifest),
      shards.map(({ bytes }) => Uint8Array.from(bytes).buffer),
    ])
    return json.format === 'graph-model' || 'node' in json.modelTopology
      ? loadGraph(artifacts)
      : loadLayers(artifacts)
  })
  const specs = model.inputs.map(({ name, shape = [null, null], dtype }): TensorSpec => ({
    name,
    holds: dtype === 'string' ? 'text' : 'number',
    dims: shape.map((side) => (side !== null && side > 0 ? side : null)),
  }))
  const fixed = fixedBatch(specs)
  return {
    signature: {
      summary: model.summary,
      ...inputsOfTensors(specs),
      classes: null,
      output: model.squashes ? 'probabilities' : null,
      notes: [],
    },
    async run(feed) {
      await useWasm()
      const [values] = await runInBatches(feed, fixed, (start, count) =>
        explained('run the model on these rows', async () => {
          const inputs = tensorParts(specs, feed, start, count).map(({ dims, size, fill }, index) => {
            const { dtype } = model.inputs[index]
            return tf.tensor(
              dtype === 'string' ? fill(new Array<string>(size)) : fill(new Float32Array(size)),
              dims,
              dtype,
            )
          })
          const outputs = [await model.predict(inputs).finally(() => tf.dispose(inputs))].flat()
          const numbers = (outputs.find(({ dtype }) => dtype === 'float32') ?? outputs[0]).dataSync()
          tf.dispose(outputs)
          return [numbers]
        }),
      )
      return { values, logits: null }
    },
    release: async () => model.dispose(),
  }
}
