import { sharedFloat64 } from '../../compute/shared-arrays.ts'
import type { Cell } from './grid.ts'
import type { DecimalMark } from './numbers.ts'
import { Survey } from './survey.ts'

/** Frees the old memory at once, where a copy would leave it to the garbage collector. */
const withRoom = (buffer: ArrayBuffer, bytes: number): ArrayBuffer =>
  bytes <= buffer.byteLength ? buffer : buffer.transferToFixedLength(8 * Math.ceil((1.5 * bytes) / 8))

/** For a column that starts with numbers: keeps their values and forgets their spelling. */
export class NumberCollector {
  #buffer = new ArrayBuffer(0)
  readonly survey: Survey

  constructor(decimal: DecimalMark) {
    this.survey = new Survey(decimal)
  }

  add(rows: Cell[][], column: number, firstRow: number): void {
    this.#buffer = withRoom(this.#buffer, 8 * (firstRow + rows.length))
    const values = new Float64Array(this.#buffer)
    for (let at = 0; at < rows.length; at++)
      values[firstRow + at] = this.survey.see(rows[at][column], firstRow + at, 1)
  }

  /** Moves the values into shared memory. */
  take(rows: number): Float64Array {
    const values = sharedFloat64(rows)
    values.set(new Float64Array(this.#buffer, 0, rows))
    this.#buffer.transfer(0)
    return values
  }
}

/** For any column: keeps each distinct cell once, from which every kind of column can be made. */
export class CellCollector {
  codes = new Int32Array(0)
  cells: Cell[] = []
  readonly counts: number[] = []
  readonly firstRows: number[] = []
  #known = new Map<Cell, number>()

  add(rows: Cell[][], column: number, firstRow: number): void {
    const codes = (this.codes = new Int32Array(withRoom(this.codes.buffer, 4 * (firstRow + rows.length))))
    for (let at = 0; at < rows.length; at++) {
      const cell = rows[at][column]
      const code = this.#known.get(cell) ?? this.#learn(cell, firstRow + at)
      codes[firstRow + at] = code
      this.counts[code]++
    }
  }

  /** Of the distinct cells, or of others that stand for them. */
  survey(cells = this.cells): Survey {
    const survey = new Survey('.')
    cells.forEach((cell, code) => survey.see(cell, this.firstRows[code], this.counts[code]))
    return survey
  }

  #learn(cell: Cell, row: number): number {
    // A slice of the file's text would keep its whole chunk alive; joining makes a copy.
    const own = typeof cell === 'string' ? ` ${cell}`.slice(1) : cell
    this.#known.set(own, this.cells.length)
    this.counts.push(0)
    this.firstRows.push(row)
    return this.cells.push(own) - 1
  }
}
