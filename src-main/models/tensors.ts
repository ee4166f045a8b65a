import { badModel } from '../../src-shared/errors.ts'
import { product } from '../compute/statistics.ts'
import { mostInputs, type Cells, type Feed, type InputSpec, type Signature } from './runtime.ts'

/** An input of an ONNX or TensorFlow.js model. */
export interface TensorSpec extends Pick<InputSpec, 'levels' | 'missingText'> {
  name: string
  holds: 'number' | 'text'
  /** Null for an axis of any length. */
  dims: (number | null)[]
}

/** A lone vector of fixed length is one row; otherwise the first axis counts rows. */
export const hasBatchAxis = ({ dims }: TensorSpec) =>
  dims.length > 1 || (dims.length === 1 && (dims[0] ?? 1) === 1)
const rowShape = (spec: TensorSpec) => (hasBatchAxis(spec) ? spec.dims.slice(1) : spec.dims)

/** An open axis in one of several inputs is taken to hold one column. */
const closedShape = (spec: TensorSpec) => rowShape(spec).map((side) => side ?? 1)

/** How many rows one call must have, or null for any number. */
export function fixedBatch(specs: TensorSpec[]): number | null {
  const sizes = specs.map((spec) => (hasBatchAxis(spec) ? spec.dims[0] : 1))
  const size = sizes.find((fixed) => fixed !== null) ?? null
  if (size !== null && size > mostInputs)
    throw badModel(
      `The model asks for batches of ${size} rows: export it with a smaller or an open batch size.`,
    )
  return size
}

export function inputsOfTensors(specs: TensorSpec[]): Pick<Signature, 'inputs' | 'shape'> {
  if (specs.length === 0) throw badModel('The model has no inputs: export it again with an example input.')
  const shape = specs.length === 1 && specs[0].holds === 'number' ? rowShape(specs[0]) : null
  if (shape?.includes(null)) return { inputs: null, shape }
  const inputs = specs.flatMap((spec): InputSpec[] => {
    const width = product(closedShape(spec))
    if (width > mostInputs)
      throw badModel(
        `The model's input "${spec.name}" takes ${width} numbers a row, which is more than a table can hold.`,
      )
    const input = {
      name: width === 1 ? spec.name : null,
      kind: spec.holds,
      levels: spec.levels,
      missingText: spec.missingText,
    }
    return Array.from({ length: width }, () => input)
  })
  return { inputs, shape }
}

export interface TensorPart {
  dims: number[]
  /** Writes the tensor's elements, row by row. */
  fill<Into extends { [index: number]: number | string }>(into: Into): Into
  size: number
}

/** The tensors for `count` rows from `start`. Past the end of the feed its last row is repeated. */
export function tensorParts(specs: TensorSpec[], feed: Feed, start: number, count: number): TensorPart[] {
  let first = 0
  return specs.map((spec) => {
    const shape = feed.shape ?? closedShape(spec)
    const width = product(shape)
    const { cells } = feed
    const own = cells instanceof Float32Array ? cells : cells.slice(first, (first += width))
    const rowAt = (place: number) => Math.min(start + place, feed.rows - 1)
    return {
      dims: hasBatchAxis(spec) ? [count, ...shape] : shape,
      size: count * width,
      fill(into) {
        if (own instanceof Float32Array) {
          for (let place = 0; place < count; place++)
            for (let k = 0, from = rowAt(place) * width; k < width; k++)
              into[place * width + k] = own[from + k]
        } else interleave(own, into, start, count, feed.rows - 1)
        return into
      },
    }
  })
}

function interleave(
  columns: Cells[],
  into: { [index: number]: number | string },
  start: number,
  count: number,
  last: number,
) {
  const width = columns.length
  for (let k = 0; k < width; k++) {
    const cells = columns[k]
    if (cells instanceof Float64Array)
      for (let place = 0; place < count; place++)
        into[place * width + k] = cells[Math.min(start + place, last)]
    else
      for (let place = 0; place < count; place++)
        into[place * width + k] = cells[Math.min(start + place, last)] ?? ''
  }
}

/** Runs the feed in calls of the model's fixed size, and joins each of the outputs. */
export async function runInBatches(
  feed: Feed,
  fixed: number | null,
  call: (start: number, count: number) => Promise<ArrayLike<number>[]>,
): Promise<Float64Array[]> {
  const count = fixed ?? feed.rows
  let joined: Float64Array[] = []
  for (let start = 0; start < feed.rows; start += count) {
    const outputs = await call(start, count)
    if (outputs[0].length === 0 || outputs[0].length % count !== 0)
      throw badModel(
        `The model gave ${outputs[0].length} numbers for ${count} rows: export it with the rows on the first axis.`,
      )
    if (start === 0)
      joined = outputs.map((output) => new Float64Array(output.length * Math.ceil(feed.rows / count)))
    outputs.forEach((output, index) => joined[index].set(output, (start / count) * output.length))
  }
  return joined.map((all) =>
    all.subarray(0, (all.length / (count * Math.ceil(feed.rows / count))) * feed.rows),
  )
}
