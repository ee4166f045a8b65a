import type { Reading } from '../../src-shared/reading.ts'

/** A number or date of the analyst's file. CSV keeps its spelling, and Excel gets its value. */
export interface SpeltValue {
  text: string
  value: number | Date | null
}

export type Cell = string | number | boolean | SpeltValue | null | undefined

/** A table on its way to a file. Its rows are taken once, as they are written. */
export interface OutputTable {
  /** The first holds the names. */
  rows: Iterable<Cell[]> | AsyncIterable<Cell[]>
  /** Of the file that the rows come from, if they do. */
  reading?: Reading
}

const chunkLength = 64 * 1024

/** The rows as text, in pieces that are worth a write. */
export async function* rowChunks(
  { rows }: OutputTable,
  textOf: (row: Cell[]) => string,
): AsyncGenerator<string> {
  let chunk = ''
  for await (const row of rows) {
    if ((chunk += textOf(row)).length < chunkLength) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}
