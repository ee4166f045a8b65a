import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { badFile, messageOf, WinnowError } from '../../../src-shared/errors.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import type { Table } from '../table.ts'
import type { ReadResult } from './assemble.ts'
import { bodyOf } from './body.ts'
import type { Cell, Grid, SourceFile } from './grid.ts'
import { laterReading, notationsByColumn, type FirstSource } from './later-reading.ts'
import { findLayout } from './layout.ts'
import { checkBytes } from './limits.ts'
import { unsavedFormula } from './marks.ts'
import { openGrid } from './open-grid.ts'
import { assembleData } from './summary-rows/index.ts'

export { openGrid }
export type { ReadResult, SourceFile }

const startBytes = 64 * 1024

/** With `streams`, a long file of plain text stays on the disk. Every other format has a NUL near its start. */
export async function readSourceFile(path: string, { streams = false } = {}): Promise<SourceFile> {
  const name = basename(path)
  try {
    const { size } = await stat(path)
    checkBytes(name, size)
    const start = streams && size > startBytes && (await buffer(createReadStream(path, { end: startBytes })))
    if (start && !start.includes(0)) return { name, bytes: start, streamedFrom: path }
    return { name, bytes: await readFile(path) }
  } catch (cause) {
    if (cause instanceof WinnowError) throw cause
    const messages: Record<string, string | undefined> = {
      ENOENT: `There is no file ${path}. Check its name and folder.`,
      EISDIR: `${path} is a folder. Choose a CSV, Excel or Parquet file.`,
      EACCES: `You have no permission to read ${path}. Copy it to a folder of your own.`,
      EBUSY: `${path} is locked by another program. Close it there and try again.`,
    }
    const message = messages[(cause as NodeJS.ErrnoException).code ?? '']
    throw badFile(message ?? `${path} cannot be read: ${messageOf(cause)}.`, { cause })
  }
}

export async function readGrid(
  name: string,
  grid: Grid,
  reading: Reading,
  signal?: AbortSignal,
): Promise<ReadResult> {
  const layout = await findLayout(name, grid, reading)
  return (await assembleData(name, grid, layout, reading, signal)).result
}

export async function readTable(
  file: SourceFile,
  reading: Reading,
  signal?: AbortSignal,
): Promise<ReadResult> {
  return readGrid(file.name, await openGrid(file, reading, signal), reading, signal)
}

export const readTableFile = async (
  path: string,
  reading: Reading = {},
  signal?: AbortSignal,
): Promise<ReadResult> => readTable(await readSourceFile(path), reading, signal)

/**
 * Reads a later file of the same kind as the `first`. Its columns get the kinds that were
 * chosen then, and the earlier conventions settle what the file itself leaves open.
 */
export async function readLaterTable(
  file: SourceFile,
  given: Reading,
  first: { table: Table; source: FirstSource },
  signal?: AbortSignal,
): Promise<ReadResult> {
  const earlier = laterReading(first.table, first.source.reading)
  // A few dates of its own rarely show that the year comes first.
  const {
    asWritten = earlier.asWritten,
    dateOrder: order = earlier.dateOrder === 'ymd' ? 'ymd' : undefined,
  } = given
  const own = { ...given, asWritten, dateOrder: order }
  const grid = await openGrid(file, own, signal, { anyLines: true })
  const layout = { ...(await findLayout(file.name, grid, own)), notations: notationsByColumn(first.source) }
  const kinds = [
    ...(earlier.kinds ?? []).filter(({ column }) => layout.names.includes(column)),
    ...(given.kinds ?? []),
  ]
  const read = async (reading: Reading) =>
    (await assembleData(file.name, grid, layout, { ...own, kinds, ...reading }, signal)).result
  try {
    const result = await read({})
    // "1.200" passes for a decimal without a question, unless the first file says otherwise.
    const { decimal, delimiter } = result.reading
    const inherits = !decimal && earlier.decimal === ',' && delimiter === earlier.delimiter
    return inherits ? await read({ decimal: earlier.decimal }) : result
  } catch (error) {
    if (!(error instanceof WinnowError && error.code === 'ambiguous-file')) throw error
    const { decimal = earlier.decimal, dateOrder = earlier.dateOrder } = given
    const result = await read({ decimal, dateOrder })
    return {
      ...result,
      notes: [...result.notes, 'Numbers or dates that could be read two ways are read as in the first file.'],
    }
  }
}

/** The table that `readTable` gives, with its names and cells as the file spells them. */
export async function readOriginalCells(
  file: SourceFile,
  reading: Reading,
  signal?: AbortSignal,
): Promise<{ table: Table; spellings: Map<string, string>; rows: AsyncIterable<Cell[]> }> {
  const grid = await openGrid(file, reading, signal)
  const found = await findLayout(file.name, grid, reading)
  const { result, places, layout } = await assembleData(file.name, grid, found, reading, signal)
  async function* rows() {
    for await (const batch of bodyOf(file.name, grid, layout, [], signal))
      for (const row of batch.rows)
        yield places.map((place) => (row[place] === unsavedFormula ? '' : row[place]))
  }
  return { table: result.table, spellings: layout.spellings, rows: rows() }
}

export const readSpellings = async (file: SourceFile, reading: Reading): Promise<Map<string, string>> =>
  (await findLayout(file.name, await openGrid(file, reading), reading)).spellings
