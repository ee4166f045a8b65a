import { fingerprint } from '../compute/fingerprint.ts'
import type { Workers } from '../compute/pool.ts'
import { sharedUint8 } from '../compute/shared-arrays.ts'
import type { Table } from '../table/table.ts'
import type { SubsetMeansRequest } from './model.ts'
import { inputColumns, type Binding, type Intake } from './binding.ts'
import { runInChunks } from './chunks.ts'
import type { ModelFiles } from './model-files.ts'
import type { RawOutput, Signature } from './runtime.ts'
import { describeTask, predictTask, subsetMeansTask, type PooledIntake } from './tasks.ts'

/** A model that is ready to run, in the pool or in another program, but not yet matched to a table. */
export interface ModelSource {
  fingerprint: string
  describe(signal: AbortSignal): Promise<Signature>
  /** Keep one `intake` object for many calls. */
  run(intake: Intake, batch: Table, signal: AbortSignal): Promise<RawOutput>
  subsetMeans?(
    binding: Binding,
    request: SubsetMeansRequest,
    signal: AbortSignal,
  ): Promise<Float64Array | null>
  close(): Promise<void>
}

function shared(bytes: Uint8Array): Uint8Array {
  const copy = sharedUint8(bytes.length)
  copy.set(bytes)
  return copy
}

export function fileSource({ format, files }: ModelFiles, pool: Workers): ModelSource {
  const model = {
    format,
    files: files.map(({ name, bytes }) => ({ name, bytes: shared(bytes) })),
    fingerprint: fingerprint(...files.map(({ bytes }) => bytes)),
  }
  let context: PooledIntake | null = null
  const contextFor = (intake: Intake) => (context = context?.intake === intake ? context : { model, intake })
  return {
    fingerprint: model.fingerprint,
    describe: (signal) => pool.run(describeTask, model, undefined, signal),
    run: (intake, batch, signal) =>
      runInChunks(intake, batch, pool.size + 1, (chunk) =>
        pool.run(predictTask, contextFor(intake), chunk, signal),
      ),
    subsetMeans(binding, request, signal) {
      const ordered = (table: Table) => ({ rows: table.rows, columns: inputColumns(binding, table) })
      const input = {
        ...request,
        rows: ordered(request.rows),
        background: ordered(request.background),
        hasClasses: binding.classes !== null,
      }
      return pool.run(subsetMeansTask, contextFor(binding), input, signal)
    },
    close: async () => {},
  }
}
