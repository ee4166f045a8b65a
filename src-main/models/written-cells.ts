// The reader tidies: it merges "Y" with "Yes", takes "5%" for a number and "NA" for a gap. A model knows the file's own text.
import { sharedInt32 } from '../compute/shared-arrays.ts'
import { cellText, hasLevels } from '../table/columns.ts'
import type { Cell } from '../table/read/grid.ts'
import { isMissingMark } from '../table/read/marks.ts'
import type { Column } from '../table/table.ts'

/** A column's cells as its file spells them. */
export class WrittenCells {
  /** The same cells as the reader gave them, before any repair. */
  readonly imported: Column
  readonly codes: number[] = []
  readonly distinct = new Map<string, { code: number; firstRow: number }>()

  constructor(imported: Column) {
    this.imported = imported
  }

  add(cell: Cell | undefined): void {
    const text = String(cell ?? '')
    const known = this.distinct.get(text) ?? { code: this.distinct.size, firstRow: this.codes.length }
    this.distinct.set(text, known)
    this.codes.push(known.code)
  }
}

/** What an input makes of a column's texts. */
export interface KnownCategories {
  /** A text's place among the categories that the model recorded, or NaN. */
  find(text: string): number
  missingText?: string
}

/** `column` with each cell as it is written, unless a repair changed it. Where the model could not tell, it is `column` itself. */
export function asWritten(
  column: Column,
  { imported, codes, distinct }: WrittenCells,
  { find, missingText }: KnownCategories,
): Column {
  function textFor(written: string, row: number): string | null {
    const read = cellText(column, row)
    if (read !== cellText(imported, row) || written.trim() === '') return read
    const [place, placeOfRead] = [written, read ?? missingText].map((text) =>
      text === undefined ? NaN : find(text),
    )
    if (place >= 0) return place === placeOfRead ? read : written
    if (read === null) return isMissingMark(written.trim()) ? null : written
    // A model that knows 1500 was trained on "1,500" as a number.
    return placeOfRead >= 0 && !hasLevels(imported) ? read : written
  }
  const cells = Array.from(distinct, ([written, { firstRow }]) => ({
    text: textFor(written, firstRow),
    firstRow,
  }))
  if (cells.every(({ text, firstRow }) => text === cellText(column, firstRow))) return column
  const levels = [...new Set(cells.flatMap(({ text }) => text ?? []))]
  const places = new Map<string | null, number>(levels.map((level, code) => [level, code]))
  const recoded = cells.map(({ text }) => places.get(text) ?? -1)
  const own = sharedInt32(codes.length)
  codes.forEach((code, row) => (own[row] = recoded[code]))
  return { kind: column.kind === 'text' ? 'text' : 'category', name: column.name, levels, codes: own }
}
