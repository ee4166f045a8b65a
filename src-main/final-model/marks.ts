// Cells on which a prediction cannot be trusted as the test's scores would suggest.
import { markKindSchema, type MarkedCells, type MarkKind } from '../../src-shared/api/final-model.ts'
import { describeMark } from '../../src-shared/present/final-model.ts'
import { cellValue, columnNamed, hasLevels, tally, valuesAt, valueText } from '../table/columns.ts'
import { levelFinder } from '../table/features.ts'
import { isPresent } from '../table/read/cells.ts'
import { textOf, type Cell } from '../table/read/grid.ts'
import type { Column, Table } from '../table/table.ts'

const mostExamples = 5
const longestExample = 40

/** What the rows that a model was fitted on hold in one column. */
export interface KnownValues {
  name: string
  hasGaps: boolean
  levels: string[] | null
  /** The lowest and the highest number or date. */
  ends: { value: number; text: string }[]
}

export function knownValuesOf(column: Column, rows: Int32Array): KnownValues {
  const { values, missing } = tally(valuesAt(column, rows))
  const isCategory = hasLevels(column)
  const ends = isCategory || values.length === 0 ? [] : [values[0], values[values.length - 1]]
  return {
    name: column.name,
    hasGaps: missing > 0,
    levels: isCategory ? Array.from(values, (value) => valueText(column, value)) : null,
    ends: ends.map((value) => ({ value, text: valueText(column, value) })),
  }
}

/** A block of new rows: as the file spells them, as they were read, and after the repairs. */
export interface MarkedBlock {
  cellAt(column: string): (row: number) => Cell
  read: Table
  repaired: Table
}

/** Marks the blocks of one file in turn, and adds up what it finds. */
export class Marker {
  rows = 0
  markedRows = 0
  /** Whether any cell so far tells the model something. */
  hasUsableCell = false
  readonly #known: (KnownValues & { find: ((text: string) => number) | null })[]
  readonly #found = new Map<string, MarkedCells>()

  constructor(known: KnownValues[]) {
    this.#known = known.map((column) => ({ ...column, find: column.levels && levelFinder(column.levels) }))
  }

  get summary(): MarkedCells[] {
    const rank = ({ kind }: MarkedCells) => markKindSchema.options.indexOf(kind)
    return [...this.#found.values()].sort((a, b) => rank(a) - rank(b) || b.count - a.count)
  }

  /** For each row, its marks in words. */
  mark({ cellAt, read, repaired }: MarkedBlock): (string | null)[] {
    const texts = Array<string | null>(read.rows).fill(null)
    for (const known of this.#known) {
      const { name, hasGaps, find, ends } = known
      const [cellOf, before, after] = [cellAt(name), columnNamed(read, name), columnNamed(repaired, name)]
      const kindAt = (row: number): MarkKind | null => {
        const value = cellValue(after, row)
        if (Number.isNaN(value)) {
          if (Number.isNaN(cellValue(before, row)) && isPresent(cellOf(row))) return 'unreadable'
          return hasGaps ? null : 'gap'
        }
        if (find && Number.isNaN(find(valueText(after, value)))) return 'unknown'
        this.hasUsableCell = true
        return value < ends[0]?.value || value > ends[1]?.value ? 'outside' : null
      }
      for (let row = 0; row < read.rows; row++) {
        const kind = kindAt(row)
        if (!kind) continue
        const text = textOf(cellOf(row)).slice(0, longestExample)
        this.#count(known, kind, text, this.rows + row)
        const mark = describeMark(name, kind, text)
        texts[row] = texts[row] ? `${texts[row]}; ${mark}` : mark
      }
    }
    this.rows += read.rows
    this.markedRows += texts.filter((text) => text !== null).length
    return texts
  }

  #count({ name, levels, ends }: KnownValues, kind: MarkKind, text: string, row: number): void {
    const key = `${kind} ${name}`
    let found = this.#found.get(key)
    if (!found) {
      const alike = levels?.filter((level) => level.toLowerCase() === text.toLowerCase()) ?? []
      const known = kind === 'outside' ? ends.map((end) => end.text) : alike
      this.#found.set(key, (found = { column: name, kind, count: 0, rows: [], examples: [], known }))
    }
    found.count++
    if (found.rows.length < mostExamples) found.rows.push(row)
    if (text && found.examples.length < mostExamples && !found.examples.includes(text))
      found.examples.push(text)
  }
}
