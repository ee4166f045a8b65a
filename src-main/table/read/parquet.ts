import { messageOf, WinnowError } from '../../../src-shared/errors.ts'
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
  const [{ parquetMetadataAsync, parquetRead, parquetSchema }, { compressors }] = await Promise.all([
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
  const { metadata, names, groups } = await attempt(async () => {
    const metadata = await parquetMetadataAsync(file)
    return {
      metadata,
      names: parquetSchema(metadata).children.map(({ element }) => element.name.toString()),
      groups: metadata.row_groups.map((group) => ({
        rows: Number(group.num_rows),
        bytes: Number(group.total_byte_size),
      })),
    }
  })
  checkSize(
    name,
    groups.reduce((total, group) => total + group.rows, 0),
    names.length,
  )
  checkBytes(
    name,
    groups.reduce((total, group) => total + group.bytes, 0),
  )

  async function* batches(): AsyncGenerator<Batch> {
    let rowStart = 0
    for (const group of groups) {
      const rowEnd = rowStart + group.rows
      let rows: unknown[][] = []
      await attempt(() =>
        parquetRead({ file, metadata, compressors, rowStart, rowEnd, onComplete: (read) => (rows = read) }),
      )
      const size = rowsPerBatch(names.length)
      for (let start = 0; start < rows.length; start += size) {
        const some = rows.slice(start, start + size)
        yield {
          rows: some.map((row) => row.map(cellOf)),
          lines: some.map((_, at) => rowStart + start + at + 1),
        }
      }
      rowStart = rowEnd
    }
  }
  return { format: 'parquet', batches, reading: {}, names, notes: [] }
}
