import { orRefusal } from '../../../src-shared/errors.ts'
import type { Message } from '../../../src-shared/message.ts'
import type { Notation, Reading } from '../../../src-shared/reading.ts'
import { hasLevels } from '../columns.ts'
import type { Column } from '../table.ts'
import { quoted } from '../wording.ts'
import { assemble } from './assemble.ts'
import { isPresent } from './cells.ts'
import { dateOrderOf, decimalOf, unsureNumber, type Locate } from './conventions.ts'
import { textOf, type Cell, type Grid } from './grid.ts'
import type { Layout } from './layout.ts'
import { inPlainNotation } from './notations.ts'
import { Survey } from './survey.ts'

/** Reads a column of a later file as the first file's was read, whatever its own cells look like. */
export class ColumnRules {
  readonly survey = new Survey('.')
  readonly #first: Column
  readonly #notations: Notation[]
  readonly #levels: Set<string>
  #reading: Reading = {}

  /** `notations` are those of the first file's numbers. */
  constructor(first: Column, notations: Notation[]) {
    this.#first = first
    this.#notations = notations
    this.#levels = new Set(hasLevels(first) ? first.levels : [])
  }

  /** Takes in a cell of the whole file, before `settle`. */
  see(cell: Cell, row: number): void {
    if (!hasLevels(this.#first)) this.survey.see(this.#tidied(cell), row, 1)
  }

  /** Fixes the decimal mark or the order of dates, or asks. What the file has `shown` comes before the `earlier`. */
  settle(shown: Reading, earlier: Reading, locate: Locate): Message[] {
    const { name, kind } = this.#first
    if (hasLevels(this.#first)) return []
    const [rule, decide] =
      kind === 'date' ? (['dateOrder', dateOrderOf] as const) : (['decimal', decimalOf] as const)
    const choice = decide(name, this.survey, { ...shown, [rule]: shown[rule] ?? earlier[rule] }, locate)
    this.#reading = { [rule]: choice }
    const isOpen = choice !== orRefusal(() => decide(name, this.survey, shown, locate))
    const hasDoubt = kind === 'date' ? this.survey.order.eitherOrder : unsureNumber(this.survey)
    return isOpen && hasDoubt
      ? [`The ${kind}s in ${quoted(name)} could be read two ways, and are read as in the first file.`]
      : []
  }

  async read(cells: Cell[], layout: Layout): Promise<Column> {
    const { name, kind } = this.#first
    const rows = cells.map((cell) => [this.#tidied(cell)])
    const names = [name]
    const batch = { rows, lines: rows.map(() => layout.firstLine) }
    const grid: Grid = { format: 'text', names, batches: () => [batch], reading: {}, notes: [] }
    const alone = { ...layout, header: names, names, sample: [], notations: new Map([[name, []]]) }
    const { result } = await assemble(name, grid, alone, {
      ...this.#reading,
      kinds: [{ column: name, kind }],
    })
    return result.table.columns[0]
  }

  /** "NA" is a category only if it was one, and a number in another unit is not read. */
  #tidied(cell: Cell): Cell {
    if (hasLevels(this.#first)) return isPresent(cell) || this.#levels.has(textOf(cell)) ? cell : ''
    return this.#notations.reduce(inPlainNotation, cell)
  }
}
