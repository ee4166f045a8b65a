import type { Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'

export interface SourceFile {
  name: string
  bytes: Uint8Array
  /** Where plain text is read from each time that it is needed. `bytes` are then only its start. */
  streamedFrom?: string
}

/** A number only where the file stores it as one, so that it needs no guess. An empty cell is ''. */
export type Cell = string | number

/** A cell that a message can point to. */
export interface Sighting {
  text: string
  row: number
}

export interface Batch {
  rows: Cell[][]
  /** Where each row starts in the file or sheet, from 1. */
  lines: number[]
}

/** Cells of one line of a sheet that are merged into one. Columns count from 0. */
export interface Span {
  line: number
  first: number
  last: number
}

/** A file's cells, before anything is known of headers or kinds. */
export interface Grid {
  format: 'text' | 'workbook' | 'parquet'
  /** From the top each time it is called. */
  batches(): AsyncIterable<Batch> | Iterable<Batch>
  /** What was settled in opening it. */
  reading: Reading
  /** Given where the format records them, and then every row is data. */
  names?: string[]
  sheets?: string[]
  merged?: Span[]
  /** Complete once the batches have been read. */
  notes: Message[]
}

export const textOf = (cell: Cell | undefined): string => String(cell ?? '').trim()

export const isBlank = (cell: Cell | undefined): boolean => typeof cell !== 'number' && !cell?.trim()

export const firstText = (row: Cell[]): string => textOf(row.find((cell) => !isBlank(cell)))

/** The place after the last cell that holds something. */
export const filledWidth = (row: Cell[]): number => row.findLastIndex((cell) => !isBlank(cell)) + 1

export function filledCount(row: Cell[]): number {
  let count = 0
  for (const cell of row) if (!isBlank(cell)) count++
  return count
}

export const rowsPerBatch = (columns: number): number => Math.ceil(20_000 / Math.max(1, columns))
