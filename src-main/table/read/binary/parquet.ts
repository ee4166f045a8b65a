import type { ParquetScan } from 'hyparquet'
import { sum } from '../../../compute/statistics.ts'
import { defineTask } from '../../../compute/worker-task.ts'
import { dateText } from '../../columns.ts'
import type { Cell, SourceFile } from '../grid.ts'
import { checkBytes, checkSize } from '../limits.ts'
import { pack } from './packed.ts'

function cellOf(value: unknown): Cell {
  if (value === null || value === undefined) return ''
  if (typeof value === 'number')
    return Number.isFinite(value) ? value : Number.isNaN(value) ? '' : String(value)
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : dateText(value.getTime())
  if (typeof value !== 'object') return String(value)
  return JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? String(inner) : inner))
}

const scans = new WeakMap<SourceFile, ParquetScan>()

async function scanOf(source: SourceFile): Promise<ParquetScan> {
  const [{ parquetScan }, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ])
  const { bytes } = source
  const file = {
    byteLength: bytes.length,
    slice: (start: number, end?: number) => new Uint8Array(bytes.subarray(start, end)).buffer,
  }
  const scan = scans.get(source) ?? (await parquetScan({ file, compressors }))
  scans.set(source, scan)
  return scan
}

export const describeParquet = defineTask('table.describeParquet', async (file: SourceFile) => {
  const { metadata, ranges } = await scanOf(file)
  const { parquetSchema } = await import('hyparquet')
  const names = parquetSchema(metadata).children.map(({ element }) => element.name.toString())
  const rows = ranges.at(-1)?.rowEnd ?? 0
  const bytes = sum(metadata.row_groups.map((group) => Number(group.total_byte_size)))
  checkSize(file.name, rows, names.length)
  checkBytes(file.name, bytes)
  return { names, rows, bytes }
})

export const decodeParquetColumn = defineTask(
  'table.decodeParquetColumn',
  async (file: SourceFile, column: string) => {
    const scan = await scanOf(file)
    const cells: Cell[] = []
    for (const { rowStart, rowEnd } of scan.ranges) {
      for (const value of await scan.readColumn({ column, rowStart, rowEnd })) cells.push(cellOf(value))
      if (cells.length !== rowEnd) throw new Error(`The column ${column} has too few or too many values.`)
    }
    return pack(cells.length, (row) => cells[row])
  },
)
