import * as ort from 'onnxruntime-web'
import { badModel, messageOf } from '../../src-shared/errors.ts'
import { remembered } from '../compute/remembered.ts'
import { sklearnExportLines } from './export-advice.ts'
import { agreeOnProbe, withOpenBatch } from './onnx-batches.ts'
import {
  chooseOutput,
  classesOf,
  decodeOnnx,
  namesInMetadata,
  onnx,
  textsKnownTo,
  withOutputs,
  type OnnxModel,
} from './onnx-graph.ts'
import { treesOfOnnx } from './onnx-trees.ts'
import { type ModelFile, type Runtime, type Signature } from './runtime.ts'
import {
  fixedBatch,
  hasBatchAxis,
  inputsOfTensors,
  runInBatches,
  tensorParts,
  type TensorPart,
  type TensorSpec,
} from './tensors.ts'
import type { TreeRuntime } from './trees.ts'

// The pool supplies the threads, and every failure is reported by us.
ort.env.wasm.numThreads = 1
ort.env.logLevel = 'fatal'

const { DataType } = onnx.TensorProto

function wholeNumbers({ size, fill }: TensorPart, name: string): Float64Array {
  const values = fill(new Float64Array(size))
  const other = values.find((value) => !Number.isInteger(value))
  if (other === undefined) return values
  throw badModel(
    `The model's input "${name}" takes whole numbers, but was given ${Number.isNaN(other) ? 'a gap' : other}: export it with floating-point inputs, or mend the column.`,
  )
}

type Elements = (part: TensorPart, name: string) => ort.Tensor['data']

/** For each type of tensor, its name in the runtime and how its elements are made. */
const tensorTypes: Record<number, [ort.Tensor.Type, Elements] | undefined> = {
  [DataType.FLOAT]: ['float32', ({ size, fill }) => fill(new Float32Array(size))],
  [DataType.DOUBLE]: ['float64', ({ size, fill }) => fill(new Float64Array(size))],
  [DataType.FLOAT16]: ['float16', ({ size, fill }) => new Uint16Array(fill(new Float16Array(size)).buffer)],
  [DataType.STRING]: ['string', ({ size, fill }) => fill(new Array<string>(size))],
  [DataType.INT64]: ['int64', (part, name) => BigInt64Array.from(wholeNumbers(part, name), BigInt)],
  [DataType.INT32]: ['int32', (part, name) => Int32Array.from(wholeNumbers(part, name))],
  [DataType.UINT8]: ['uint8', (part, name) => Uint8Array.from(wholeNumbers(part, name))],
  [DataType.BOOL]: ['bool', (part, name) => Uint8Array.from(wholeNumbers(part, name))],
}

type InputTensor = TensorSpec & { isDouble?: boolean; make(part: TensorPart): ort.Tensor }

function inputTensors(model: OnnxModel): InputTensor[] {
  // Older exporters list the weights among the inputs.
  const weights = new Set(model.graph.initializer.map(({ name }) => name))
  return model.graph.input
    .filter(({ name }) => !weights.has(name))
    .map((input) => {
      const name = input.name ?? ''
      const type = input.type?.tensorType
      const known = tensorTypes[type?.elemType ?? 0]
      if (!known) {
        const held = type ? (DataType[type.elemType ?? 0] ?? 'unknown').toLowerCase() : 'map or sequence'
        throw badModel(
          `The ONNX model's input "${name}" is of type ${held}, which is not supported: export it with tensors of numbers or strings.`,
        )
      }
      const make = (part: TensorPart) => new ort.Tensor(known[0], known[1](part, name), part.dims)
      const dims = type?.shape?.dim?.map(({ dimValue }) =>
        Number(dimValue) > 0 ? Number(dimValue) : null,
      ) ?? [null, null]
      if (type?.elemType !== DataType.STRING)
        return { name, holds: 'number', dims, make, isDouble: type?.elemType === DataType.DOUBLE }
      return { name, holds: 'text', dims, make, ...textsKnownTo(model, name) }
    })
}

const causeOf = (error: unknown) =>
  messageOf(error)
    .replace(/^.*ERROR_MESSAGE: /s, '')
    .replace(/\s+/g, ' ')
    .slice(0, 400)

async function createSession(
  bytes: Uint8Array,
  weights: ModelFile[],
  specs: InputTensor[],
): Promise<ort.InferenceSession> {
  try {
    const externalData = weights.map(({ name, bytes }) => ({ path: name, data: bytes }))
    return await ort.InferenceSession.create(bytes, { externalData, logSeverityLevel: 4 })
  } catch (error) {
    const cause = causeOf(error)
    if (specs.some(({ isDouble }) => isDouble) && /tensor\(double\)|implementation for/.test(cause))
      throw badModel(
        `The ONNX model was exported with float64 inputs, and ONNX Runtime runs its operators only in float32. Export it with float32 inputs, as these lines do for scikit-learn:\n\n${sklearnExportLines('model.pkl')}`,
      )
    const unknown =
      /No Op registered for (\S+)|(\S+?)\(-?\d+\) is not a registered|implementation for (\S+?)\(/.exec(cause)
    if (!unknown)
      throw badModel(
        `ONNX Runtime cannot load the model (${cause}): export it again, or wrap it as a command.`,
      )
    const operator = unknown.slice(1).join('')
    throw badModel(
      `The ONNX model uses the operator ${operator}, which ONNX Runtime does not have in this form: export it with standard operators, or wrap it as a command.`,
    )
  }
}

function numbersOf({ type, data }: ort.Tensor): ArrayLike<number> {
  if (type === 'float16' && data instanceof Uint16Array)
    return new Float16Array(data.buffer, data.byteOffset, data.length)
  return data as ArrayLike<number>
}

type Session = Pick<Runtime, 'run' | 'release'>

async function openSession(
  bytes: Uint8Array,
  weights: ModelFile[],
  specs: InputTensor[],
  fetched: string[],
  batch: number | null,
): Promise<Session> {
  const session = await createSession(bytes, weights, specs)
  return {
    async run(feed) {
      const [values, logits = null] = await runInBatches(feed, batch, async (start, count) => {
        const parts = tensorParts(specs, feed, start, count)
        const tensors = Object.fromEntries(specs.map(({ name, make }, index) => [name, make(parts[index])]))
        const results = await session
          .run(tensors, fetched, { logSeverityLevel: 4 })
          .catch((error: unknown) => {
            throw badModel(
              `The ONNX model failed on these rows (${causeOf(error)}): check which columns its inputs are given.`,
            )
          })
        return fetched.map((name) => numbersOf(results[name]))
      })
      return { values, logits }
    },
    release: () => session.release(),
  }
}

/** Keeps one of the two sessions. A model that cannot take an open batch fails to load or to run, which is no fault. */
async function fasterOf(own: Session, opening: Promise<Session>, signature: Signature): Promise<Session> {
  const opened = await opening.catch(() => null)
  const agrees = opened && (await agreeOnProbe(signature, own.run, opened.run).catch(() => false))
  await (agrees ? own : opened)?.release()
  return agrees ? opened : own
}

export async function loadOnnx([file, ...weights]: ModelFile[]): Promise<TreeRuntime> {
  const model = decodeOnnx(file.bytes)
  const specs = inputTensors(model)
  const output = chooseOutput(model)
  const fetched = output.logits === null ? [output.name] : [output.name, output.logits]
  const { producerName } = model.proto
  const { inputs, shape } = inputsOfTensors(specs)
  const names = namesInMetadata(model, 'feature_names')
  const isNamed = names !== null && names.length === inputs?.length
  const classes = classesOf(model)
  const isWinnows = producerName.toLowerCase() === 'winnow'
  const signature: Signature = {
    summary: producerName ? `ONNX, exported by ${producerName}` : 'ONNX',
    inputs: isNamed ? inputs.map((input, place) => ({ ...input, name: names[place] })) : inputs,
    shape,
    classes,
    output: output.kind,
    // A network carries no labels. A classifier that does, and gives no probabilities, gives its decision function.
    scores: classes && producerName === 'skl2onnx' ? 'margins' : undefined,
    keepsNames: isNamed || isWinnows,
    isWinnows,
    notes: [],
  }
  const treesOf = remembered((decoded: OnnxModel) => treesOfOnnx(decoded, output.name, signature))
  const fixed = fixedBatch(specs)
  const bytes = withOutputs(model, file.bytes, fetched)
  let session = await openSession(bytes, weights, specs, fetched, fixed)
  if (
    fixed !== null &&
    signature.inputs &&
    specs.every((spec) => hasBatchAxis(spec) && spec.holds === 'number')
  ) {
    const plain = withOpenBatch(
      model,
      specs.map(({ name }) => name),
    )
    const open = withOutputs(decodeOnnx(plain), plain, fetched)
    session = await fasterOf(session, openSession(open, weights, specs, fetched, null), signature)
  }
  const { run, release } = session
  const reversed: Runtime['run'] = async (feed) => ({
    values: (await run(feed)).values.map((margin) => -margin),
    logits: null,
  })
  return { signature, trees: () => treesOf(model), run: output.isReversed ? reversed : run, release }
}
