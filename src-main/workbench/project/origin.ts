import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { Source } from '../../../src-shared/api/project.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { exampleFile, examples } from '../../table/examples.ts'
import { readImageFolder } from '../../table/images/image-folder.ts'
import { readSourceFile, readTable, type ReadResult, type SourceFile } from '../../table/read/index.ts'
import type { Table } from '../../table/table.ts'

export interface Imported {
  source: Source
  table: Table
}

/** What a project is made from. */
export interface Origin {
  sha256: string
  /** What the project keeps in order to read it again. A folder of images has none. */
  file: SourceFile | null
  setup: Partial<Setup>
  read(reading: Reading): Promise<Imported>
}

function imported(
  about: Pick<Source, 'name' | 'sha256' | 'credit'>,
  { table, reading, notations, notes }: ReadResult,
): Imported {
  const columns = table.columns.map(({ name }) => name)
  return { table, source: { ...about, rows: table.rows, columns, reading, notations, notes } }
}

export function fileOrigin(file: SourceFile, credit: string | null, signal: AbortSignal): Origin {
  const sha256 = createHash('sha256').update(file.bytes).digest('hex')
  const read = async (reading: Reading) =>
    imported({ name: file.name, sha256, credit }, await readTable(file, reading, signal))
  return { sha256, file, setup: {}, read }
}

async function folderOrigin(path: string, signal: AbortSignal): Promise<Origin> {
  const { table, sha256, notes } = await readImageFolder(path, signal)
  const setup = table.columns.some(({ name }) => name === 'class') ? { target: 'class' } : {}
  const whole = imported(
    { name: basename(resolve(path)), sha256, credit: null },
    { table, notes, reading: {}, notations: [] },
  )
  return { sha256, file: null, setup, read: async () => whole }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    // Reading it as a file names the cause.
    return false
  }
}

export async function originOf(
  from: { file: string } | { example: string },
  signal: AbortSignal,
): Promise<Origin> {
  if ('file' in from) {
    return isFolder(from.file)
      ? folderOrigin(from.file, signal)
      : fileOrigin(await readSourceFile(from.file), null, signal)
  }
  const example = examples.find(({ id }) => id === from.example)
  return {
    ...fileOrigin(await exampleFile(from.example), example?.credit ?? null, signal),
    setup: example?.setup ?? {},
  }
}
