import { messageOf, WinnowError } from '../../../src-shared/errors.ts'
import { createPause } from '../../compute/pause.ts'
import { range, sum } from '../../compute/statistics.ts'
import { dateText } from '../columns.ts'
import { rowsPerBatch, type Batch, type Cell, type Grid, type SourceFile } from './grid.ts'
import { checkBytes, checkSize } from './limits.ts'

function cellOf(value: unknown): Cell {
  if (value === null || value === undefined) return ''
  if (typeof value === 'number')
    return Number.isFinite(value) ? value : Number.isNaN(value) ? '' : String(value)
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : dateText(value.getTime())
  if (typeof value !== 'object') return String(value)
  return JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? String(inner) : inner))
}

export async function openParquet({ name, bytes }: SourceFile): Promise<Grid> {
  const [{ parquetScan, parquetSchema }, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ])
  async function attempt<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work()
    } catch (cause) {
      const message = `${name} is a damaged or unsupported Parquet file (${messageOf(cause)}). Export it again.`
      throw new WinnowError('bad-file', message, { cause })
    }
  }
  const file = {
    byteLength: bytes.length,
    slice: (start: number, end?: number) => new Uint8Array(bytes.subarray(start, end)).buffer,
  }
  const { scan, names } = await attempt(async () => {
    const scan = await parquetScan({ file, compressors })
    return {
      scan,
      names: parquetSchema(scan.metadata).children.map(({ element }) => element.name.toString()),
    }
  })
  const groups = scan.metadata.row_groups
  checkSize(name, sum(groups.map((group) => Number(group.num_rows))), names.length)
  checkBytes(name, sum(groups.map((group) => Number(group.total_byte_size))))

  async function readColumn(column: string, rowStart: number, rowEnd: number): Promise<ArrayLike<unknown>> {
    const values = await scan.readColumn({ column, rowStart, rowEnd })
    if (values.length !== rowEnd - rowStart) throw new Error('its columns differ in length')
    return values
  }

  async function* batches(): AsyncGenerator<Batch> {
    const pause = createPause()
    const size = rowsPerBatch(names.length)
    for (const { rowStart, rowEnd } of scan.ranges) {
      const columns: ArrayLike<unknown>[] = []
      for (const column of names) {
        columns.push(await attempt(() => readColumn(column, rowStart, rowEnd)))
        await pause()
      }
      for (let start = rowStart; start < rowEnd; start += size) {
        const lines = range(Math.min(size, rowEnd - start)).map((at) => start + at + 1)
        yield {
          rows: lines.map((line) => columns.map((values) => cellOf(values[line - 1 - rowStart]))),
          lines,
        }
      }
    }
  }
  return { format: 'parquet', batches, reading: {}, names, notes: [] }
}
