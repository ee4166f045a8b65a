// A project's file is read again for an export or a change of type, and must then give the rows that it first gave.
import type { ColumnNotation, Reading } from '../../../src-shared/reading.ts'
import { quoted } from '../../table/wording.ts'

export interface SavedSource {
  columns: string[]
  reading: Reading
  notes: string[]
}

/** The options under which today's reader does what format 1's did. Its notes say what it found. */
export function keptReading({ columns, reading, notes }: SavedSource): {
  reading: Reading
  notations: ColumnNotation[]
} {
  const hadUnitsRow = notes.some((note) => /^Dropped line \d+, which has units/.test(note))
  const notations = notes.flatMap((note) => {
    const [, name, unit] = /^(".*") is read as numbers, without the unit "(.*)"\.$/.exec(note) ?? []
    const column = name && columns.find((column) => quoted(column) === name)
    return column ? { column, kind: 'unit' as const, unit } : []
  })
  return {
    reading: { ...reading, headerRows: hadUnitsRow ? 2 : 1, totals: 'last', asWritten: true },
    notations,
  }
}
