import type { Cell } from './grid.ts'
import type { DecimalMark } from './numbers.ts'
import { Survey } from './survey.ts'

function grown<Values extends Float64Array | Int32Array>(values: Values, needed: number): Values {
  if (needed <= values.length) return values
  const larger = new (values.constructor as new (length: number) => Values)(Math.ceil(needed * 1.5))
  larger.set(values)
  return larger
}

/** For a column that starts with numbers: keeps their values and forgets their spelling. */
export class NumberCollector {
  values = new Float64Array(0)
  readonly survey: Survey

  constructor(decimal: DecimalMark) {
    this.survey = new Survey(decimal)
  }

  add(rows: Cell[][], column: number, firstRow: number): void {
    const values = (this.values = grown(this.values, firstRow + rows.length))
    for (let at = 0; at < rows.length; at++)
      values[firstRow + at] = this.survey.see(rows[at][column], firstRow + at, 1)
  }
}

/** For any column: keeps each distinct cell once, from which every kind of column can be made. */
export class CellCollector {
  codes = new Int32Array(0)
  readonly cells: Cell[] = []
  readonly counts: number[] = []
  readonly firstRows: number[] = []
  #known = new Map<Cell, number>()

  add(rows: Cell[][], column: number, firstRow: number): void {
    const codes = (this.codes = grown(this.codes, firstRow + rows.length))
    for (let at = 0; at < rows.length; at++) {
      const cell = rows[at][column]
      const code = this.#known.get(cell) ?? this.#learn(cell, firstRow + at)
      codes[firstRow + at] = code
      this.counts[code]++
    }
  }

  survey(decimal: DecimalMark): Survey {
    const survey = new Survey(decimal)
    this.cells.forEach((cell, code) => survey.see(cell, this.firstRows[code], this.counts[code]))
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
