// The libraries for these formats work in one piece, and some damaged files send them into an endless loop.
// So they run in a thread that can be ended.
import { badFile, WinnowError } from '../../../../src-shared/errors.ts'
import { message, remedy } from '../../../../src-shared/message.ts'
import type { Reading } from '../../../../src-shared/reading.ts'
import { Pool } from '../../../compute/pool.ts'
import type { WorkerTask } from '../../../compute/worker-task.ts'
import { quoted } from '../../wording.ts'
import type { Grid, SourceFile } from '../grid.ts'
import { checkWorkbookBytes } from '../limits.ts'
import { batchesOf, type PackedColumn } from './packed.ts'
import { decodeParquetColumn, describeParquet } from './parquet.ts'
import { decodeWorkbook } from './workbook.ts'

/** Processor time, so that a busy machine does not condemn a sound file. Many times what decoding takes. */
const secondsFor = (bytesOrCells: number) => 4 + bytesOrCells / 200_000

/** How many times its own size a workbook unpacks to. */
const usualPacking = 20

/** Stays warm for a preview whose options change. A large file gets a thread that goes, with its memory. */
const forSmallFiles = new Pool(1)

type Decode = <Input, Output>(
  task: WorkerTask<SourceFile, Input, Output>,
  input: Input,
  size: number,
) => Promise<Output>

async function isolated(
  file: SourceFile,
  damaged: string,
  signal: AbortSignal | undefined,
  open: (decode: Decode) => Promise<Grid>,
) {
  const pool = file.bytes.length < 1e6 ? forSmallFiles : new Pool(1)
  const overdue = new AbortController()
  const stop = AbortSignal.any(signal ? [signal, overdue.signal] : [overdue.signal])
  try {
    return await open((task, input, size) => {
      const began = process.cpuUsage()
      const watch = setInterval(
        () => process.cpuUsage(began).user / 1e6 > secondsFor(size) && overdue.abort(),
        200,
      )
      return pool.run(task, file, input, stop).finally(() => clearInterval(watch))
    })
  } catch (cause) {
    signal?.throwIfAborted()
    if (cause instanceof WinnowError && cause.code !== 'internal') throw cause
    throw badFile(`${file.name} ${damaged}`, { cause })
  } finally {
    if (pool !== forSmallFiles) await pool.close()
  }
}

export async function openWorkbook(
  file: SourceFile,
  { sheet: wanted }: Reading,
  isZipped: boolean,
  signal?: AbortSignal,
): Promise<Grid> {
  checkWorkbookBytes(file.name, file.bytes.length)
  const size = file.bytes.length * (isZipped ? usualPacking : 1)
  const damaged =
    'is damaged, or is an archive and no Excel workbook. Unpack it, or save it again as .xlsx or CSV.'
  return isolated(file, damaged, signal, async (decode) => {
    const { cells, sheet, sheets, merged, notes } = await decode(decodeWorkbook, { wanted, isZipped }, size)
    // Refused only here, so that a preview still offers the other sheets.
    function batches() {
      if (cells) return batchesOf(cells.columns, cells.rows)
      throw badFile(
        message`The sheet ${quoted(sheet)} of ${file.name} is damaged. Save the workbook again[, or pick another with ${remedy('choose-sheet')}].`,
      )
    }
    return { format: 'workbook', batches, reading: { sheet }, sheets, merged, notes }
  })
}

export const openParquet = (file: SourceFile, signal?: AbortSignal): Promise<Grid> =>
  isolated(file, 'is a damaged or unsupported Parquet file. Export it again.', signal, async (decode) => {
    const { names, rows, bytes } = await decode(describeParquet, null, file.bytes.length / 10)
    const columns: PackedColumn[] = []
    for (const name of names) columns.push(await decode(decodeParquetColumn, name, rows + bytes / 10))
    return { format: 'parquet', batches: () => batchesOf(columns, rows), reading: {}, names, notes: [] }
  })
