import { sum } from '../compute/statistics.ts'
import { hasLevels } from '../table/columns.ts'
import { imageAt, valuesPerImage } from '../table/images/images.ts'
import type { Column, Table } from '../table/table.ts'
import { inputColumns, type Intake } from './binding.ts'
import type { RawOutput } from './runtime.ts'

const cellsPerChunk = 100_000
const mostChunkRows = 4096

/** Sending a view of an unshared array to a worker would copy the whole array. */
const part = <Values extends Float64Array | Int32Array>(values: Values, start: number, end: number) =>
  (values.buffer instanceof SharedArrayBuffer
    ? values.subarray(start, end)
    : values.slice(start, end)) as Values

function sliceColumn(column: Column, start: number, end: number): Column {
  if (!hasLevels(column)) return { ...column, values: part(column.values, start, end) }
  const codes = part(column.codes, start, end)
  const { images } = column
  if (!images && column.levels.length <= codes.length) return { ...column, codes }
  // Of many texts or images, only the chunk's own travel with it.
  const used = [...new Set(codes)].filter((code) => code >= 0)
  const places = new Map(used.map((code, place) => [code, place]))
  const own = {
    ...column,
    codes: codes.map((code) => places.get(code) ?? -1),
    levels: used.map((code) => column.levels[code]),
  }
  if (!images) return own
  const pixels = new Float32Array(used.length * valuesPerImage(images))
  used.forEach((code, place) => pixels.set(imageAt(images, code), place * valuesPerImage(images)))
  return { ...own, images: { ...images, pixels } }
}

/**
 * Runs a batch in chunks, `lanes` at a time, and joins the outputs. The chunks do not depend on the number of lanes,
 * so neither do the last bits of the result.
 */
export async function runInChunks(
  intake: Intake,
  batch: Table,
  lanes: number,
  runChunk: (chunk: Table) => Promise<RawOutput>,
): Promise<RawOutput> {
  const columns = inputColumns(intake, batch)
  const width = intake.pictures ? valuesPerImage(intake.pictures) : columns.length
  const size = Math.min(mostChunkRows, Math.ceil(cellsPerChunk / width))
  const outputs: RawOutput[] = []
  let next = 0
  async function work(): Promise<void> {
    for (let start = next; start < batch.rows; start = next) {
      const end = (next = Math.min(start + size, batch.rows))
      const chunk = { rows: end - start, columns: columns.map((column) => sliceColumn(column, start, end)) }
      outputs[start / size] = await runChunk(chunk).catch((error: unknown) => {
        next = batch.rows
        throw error
      })
    }
  }
  await Promise.all(Array.from({ length: lanes }, work))
  return {
    values: join(outputs.map(({ values }) => values)),
    logits: outputs[0]?.logits ? join(outputs.map(({ logits }) => logits as Float64Array)) : null,
  }
}

function join(parts: Float64Array[]): Float64Array {
  const joined = new Float64Array(sum(parts.map(({ length }) => length)))
  let at = 0
  for (const values of parts) {
    joined.set(values, at)
    at += values.length
  }
  return joined
}
