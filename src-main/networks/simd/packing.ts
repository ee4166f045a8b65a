import { inputCount, outputCount, paddedToVector } from '../architectures.ts'
import { leftOut, writeTargets, type Examples } from '../rows.ts'
import type { Arena } from './arena.ts'

/** Row r is the values from `starts[r]` to `starts[r + 1]`. Without `columns`, they are its first columns. */
export interface Packed {
  starts: Int32Array
  columns: Int32Array | null
  values: Float32Array
}

/** The addresses of the same in the arena. */
export interface Placed {
  starts: number
  columns: number | null
  values: number
}

/** Below this share of entries, skipping the rest is faster than a dense product. */
const sparseShare = 0.4

function countNonzero(values: Float32Array | Uint8Array): number {
  let count = 0
  for (let i = 0; i < values.length; i++) count += +(values[i] !== 0)
  return count
}

export function tokenCount({ architecture, inputs }: Examples, row: number): number {
  const length = inputCount(architecture)
  let count = 0
  while (count < length && inputs.values[row * length + count] !== 0) count++
  return count
}

/** An MLP's inputs, without the masked ones. */
export function packInputs({ architecture, inputs }: Examples, mask: Uint8Array | null): Packed {
  const width = inputCount(architecture)
  const { rows } = inputs
  let dense = inputs.values
  if (mask) {
    dense = new Float32Array(rows * width)
    for (let column = 0; column < width; column++)
      if (mask[column]) for (let at = column; at < dense.length; at += width) dense[at] = inputs.values[at]
  }
  const starts = new Int32Array(rows + 1)
  const entries = countNonzero(dense)
  if (entries > sparseShare * dense.length)
    return { starts: starts.map((_, row) => row * width), columns: null, values: dense }

  const columns = new Int32Array(entries)
  const values = new Float32Array(entries)
  for (let row = 0, entry = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) {
      if (dense[row * width + column] === 0) continue
      columns[entry] = column
      values[entry++] = dense[row * width + column]
    }
    starts[row + 1] = entry
  }
  return { starts, columns, values }
}

/** Each row is padded to whole vectors with outputs that are left out. */
export function packTargets(examples: Examples): Packed & { entropies: Float64Array } {
  const { architecture, inputs, loss } = examples
  const outputs = outputCount(architecture)
  const supported =
    inputs.support && architecture.kind === 'mlp' && loss === 'kl' ? countNonzero(inputs.support) : Infinity
  const sparse = supported < sparseShare * inputs.rows * outputs
  const room = sparse ? supported + 3 * inputs.rows : inputs.rows * paddedToVector(outputs)
  const starts = new Int32Array(inputs.rows + 1)
  const columns = sparse ? new Int32Array(room) : null
  const values = new Float32Array(room).fill(leftOut)
  const entropies = new Float64Array(inputs.rows)
  const line = new Float32Array(outputs)
  for (let row = 0; row < inputs.rows; row++) {
    entropies[row] = writeTargets(examples, row, line, 0)
    const width = architecture.kind === 'sequence' ? tokenCount(examples, row) : outputs
    let entry = starts[row]
    for (let column = 0; column < width; column++) {
      if (columns && line[column] === leftOut) continue
      if (columns) columns[entry] = column
      values[entry++] = line[column]
    }
    starts[row + 1] = paddedToVector(entry)
  }
  return { starts, columns, values, entropies }
}

export function placeRows(arena: Arena, { starts, columns, values }: Packed, rows: Int32Array): Placed {
  let entries = 0
  for (let i = 0; i < rows.length; i++) entries += starts[rows[i] + 1] - starts[rows[i]]
  const placed = {
    starts: arena.allocate(rows.length + 1),
    columns: columns && arena.allocate(entries),
    values: arena.allocate(entries),
  }
  const { floats, integers } = arena
  const startsAt = placed.starts >> 2
  const columnsAt = (placed.columns ?? 0) >> 2
  const valuesAt = placed.values >> 2
  let entry = (integers[startsAt] = 0)
  for (let i = 0; i < rows.length; i++) {
    const first = starts[rows[i]]
    const count = starts[rows[i] + 1] - first
    for (let k = 0; k < count; k++) floats[valuesAt + entry + k] = values[first + k]
    if (columns) for (let k = 0; k < count; k++) integers[columnsAt + entry + k] = columns[first + k]
    integers[startsAt + i + 1] = entry += count
  }
  return placed
}
