import { sharedFloat64, sharedInt32 } from '../../../compute/shared-arrays.ts'
import { range } from '../../../compute/statistics.ts'
import { rowsPerBatch, type Batch, type Cell } from '../grid.ts'

/** A column of cells in a form that crosses between threads cheaply. */
export interface PackedColumn {
  /** NaN where the cell is text. */
  numbers: Float64Array | null
  codes: Int32Array | null
  /** The first is the empty cell. */
  texts: string[]
}

export function pack(rows: number, cellAt: (row: number) => Cell): PackedColumn {
  let numbers: Float64Array | null = null
  let codes: Int32Array | null = null
  const known = new Map([['', 0]])
  for (let row = 0; row < rows; row++) {
    const cell = cellAt(row)
    if (typeof cell === 'number') (numbers ??= sharedFloat64(rows).fill(NaN))[row] = cell
    else if (cell !== '') {
      if (!known.has(cell)) known.set(cell, known.size)
      codes ??= sharedInt32(rows)
      codes[row] = known.get(cell) as number
    }
  }
  return { numbers, codes, texts: [...known.keys()] }
}

function unpack({ numbers, codes, texts }: PackedColumn, row: number): Cell {
  return numbers && !Number.isNaN(numbers[row]) ? numbers[row] : texts[codes?.[row] ?? 0]
}

export function* batchesOf(columns: PackedColumn[], rows: number): Generator<Batch> {
  const size = rowsPerBatch(columns.length)
  for (let start = 0; start < rows; start += size) {
    const lines = range(Math.min(size, rows - start)).map((at) => start + at + 1)
    yield { rows: lines.map((line) => columns.map((column) => unpack(column, line - 1))), lines }
  }
}
