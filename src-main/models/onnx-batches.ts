import { createRandom } from '../compute/random.ts'
import { onnx, type OnnxModel } from './onnx-graph.ts'
import type { Feed, RawOutput, Signature } from './runtime.ts'

const probeRows = 5

/** The model with the first axis of its inputs open, and every shape that follows from them left to be inferred. */
export function withOpenBatch(model: OnnxModel, inputs: string[]): Uint8Array {
  const { proto, graph } = model
  const input = graph.input.map((given) => {
    const tensorType = given.type?.tensorType
    if (!inputs.includes(given.name ?? '')) return given
    const dim = [{ dimParam: 'rows' }, ...(tensorType?.shape?.dim?.slice(1) ?? [])]
    return { name: given.name, type: { tensorType: { elemType: tensorType?.elemType, shape: { dim } } } }
  })
  const output = graph.output.map(({ name }) => ({ name }))
  return onnx.ModelProto.encode({ ...proto, graph: { ...graph, input, output, valueInfo: [] } }).finish()
}

/**
 * Most models that were exported with a batch of one would take any batch, and then run many times faster. Some have
 * that size written into their operators, so the open form is used only if it gives what the model itself gives, on
 * made-up rows whose predictions differ.
 */
export async function agreeOnProbe(
  { inputs, shape }: Signature,
  own: (feed: Feed) => Promise<RawOutput>,
  opened: (feed: Feed) => Promise<RawOutput>,
): Promise<boolean> {
  const random = createRandom(0)
  const cells = (inputs ?? []).map(() => Float64Array.from({ length: probeRows }, () => Math.round(random())))
  const feed = { rows: probeRows, cells, shape: shape as number[] | null }
  const numbersOf = ({ values, logits }: RawOutput) => logits ?? values
  const [wanted, found] = [numbersOf(await own(feed)), numbersOf(await opened(feed))]
  const isNear = (a: number, b: number) => Math.abs(a - b) <= 1e-5 * Math.max(1, Math.abs(a))
  const width = wanted.length / probeRows
  const varies = wanted.some(
    (value, at) => Math.abs(value - wanted[at % width]) > 1e-3 * Math.max(1, Math.abs(value)),
  )
  return varies && found.length === wanted.length && wanted.every((value, at) => isNear(value, found[at]))
}
