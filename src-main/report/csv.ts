import type { Reading } from '../../src-shared/reading.ts'
import { rowChunks, type Cell, type OutputTable } from './cells.ts'

/** Decimal commas stay as the file had them, and so does the delimiter that goes with them. */
function dialectOf({ decimal = '.', delimiter = '' }: Reading = {}) {
  if (decimal === '.') return { decimal, delimiter: ',' }
  return { decimal, delimiter: ['\t', '|'].includes(delimiter) ? delimiter : ';' }
}

/** `guard` may change each text. Padding alone is not quoted, since R trims only an unquoted name. */
export function csvChunks(table: OutputTable, guard = (text: string) => text): AsyncGenerator<string> {
  const { decimal, delimiter } = dialectOf(table.reading)
  const needsQuotes = new RegExp(`["\r\n${delimiter}]`)
  function field(cell: Cell): string {
    if (typeof cell === 'number') return String(cell).replace('.', decimal)
    const text = guard(cell && typeof cell === 'object' ? cell.text : String(cell ?? ''))
    return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text
  }
  // Readers skip an empty line, which a lone gap would make.
  return rowChunks(table, (row) => `${row.map(field).join(delimiter) || '""'}\r\n`)
}
