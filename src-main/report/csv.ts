import Papa from 'papaparse'

export type Cell = string | number | boolean | null | undefined

/** What a spreadsheet would run. A signed figure, such as -1.5, -1,5 or -12%, is left as it is. */
const formulaStart = /^(?![+-][\d\s.,'’%$€£]*(?:[eE][+-]?\d+)?$)(?:\s*[=+\-@]|[\t\r])/

const rowsPerChunk = 2000

const toText = (rows: Cell[][]) => `${Papa.unparse(rows, { escapeFormulae: formulaStart })}\r\n`

/** UTF-8 with a byte-order mark, without which Excel misreads it. */
export async function* csvChunks(rows: Iterable<Cell[]> | AsyncIterable<Cell[]>): AsyncGenerator<string> {
  yield '\ufeff'
  let chunk: Cell[][] = []
  for await (const row of rows) {
    if (chunk.push(row) < rowsPerChunk) continue
    yield toText(chunk)
    chunk = []
  }
  if (chunk.length > 0) yield toText(chunk)
}
