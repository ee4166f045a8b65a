// Tables as a wrapped model reads them: repaired, and with its categories as the file spells them.
import { badFile } from '../../../src-shared/errors.ts'
import type { Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { remembered } from '../../compute/remembered.ts'
import { categoriesRead, type Intake } from '../../models/binding.ts'
import { asWritten, WrittenCells } from '../../models/written-cells.ts'
import { columnNamed } from '../../table/columns.ts'
import type { Cell } from '../../table/read/grid.ts'
import { readLaterTable, readOriginalCells, readSourceFile, type SourceFile } from '../../table/read/index.ts'
import type { Table } from '../../table/table.ts'
import type { Context, OpenProject } from '../context.ts'
import { repairedLike } from './rows.ts'
import { wrappingDocument } from './stored-wrapping.ts'

type Written = Map<string, WrittenCells>

/** The table after its repairs. A file without a target, or too short to study, gets them too. */
export const tableOf = (project: OpenProject): Table =>
  project.studyOrNull()?.table ?? repairedLike(project, project.table)

/** The cells of the `wanted` columns of `imported`, from its rows, whose cells stand in the order of `names`. */
export async function collectWritten(
  imported: Table,
  names: string[],
  rows: AsyncIterable<Cell[]> | Cell[][],
  wanted: string[],
): Promise<Written> {
  const columns = wanted.map((name) => ({
    name,
    place: names.indexOf(name),
    cells: new WrittenCells(columnNamed(imported, name)),
  }))
  for await (const row of rows) for (const { place, cells } of columns) cells.add(row[place])
  return new Map(columns.map(({ name, cells }) => [name, cells]))
}

async function readWritten(
  imported: Table,
  file: SourceFile,
  reading: Reading,
  wanted: string[],
  signal: AbortSignal,
): Promise<Written> {
  const { table, rows } = await readOriginalCells(file, reading, signal)
  if (table.rows !== imported.rows || table.columns.length !== imported.columns.length)
    throw badFile(
      `${file.name} now reads as other rows or columns than when it was imported: import it again.`,
    )
  return collectWritten(
    imported,
    imported.columns.map(({ name }) => name),
    rows,
    wanted,
  )
}

const writtenSoFar = remembered<Table, Written>(() => new Map())

/** At least these columns of the project's own file. Each is read once. */
export async function writtenCells({ project, run }: Context, names: string[]): Promise<Written> {
  const { table, source } = project
  const known = writtenSoFar(table)
  const unread = [...new Set(names)].filter((name) => !known.has(name))
  if (unread.length > 0)
    for (const [name, cells] of await readWritten(
      table,
      project.sourceFile(),
      source.reading,
      unread,
      run.signal,
    ))
      known.set(name, cells)
  return known
}

export async function withWrittenCells(
  intake: Intake | undefined,
  repaired: Table,
  read: (names: string[]) => Promise<Written>,
): Promise<Table> {
  if (!intake) return repaired
  const categories = categoriesRead(intake, repaired)
  const names = repaired.columns.map(({ name }) => name).filter((name) => categories.has(name))
  if (names.length === 0) return repaired
  const written = await read(names)
  const columns = repaired.columns.map((column) => {
    const [cells, known] = [written.get(column.name), categories.get(column.name)]
    return cells && known ? asWritten(column, cells, known) : column
  })
  return { ...repaired, columns }
}

const intakeOf = ({ store }: OpenProject) => store.get(wrappingDocument)?.binding

/** The project's table for its wrapped model, or for `intake`. Without either it is the study's. */
export const modelTable = (
  context: Context,
  intake: Intake | undefined = intakeOf(context.project),
): Promise<Table> =>
  withWrittenCells(intake, tableOf(context.project), (names) => writtenCells(context, names))

/** The same for another file. */
export async function laterModelTable(
  path: string,
  given: Reading,
  { project, run }: Context,
): Promise<{ table: Table; notes: Message[] }> {
  const file = await readSourceFile(path)
  const { table, reading, notes } = await readLaterTable(file, given, project, run.signal)
  const read = (names: string[]) => readWritten(table, file, reading, names, run.signal)
  return { table: await withWrittenCells(intakeOf(project), repairedLike(project, table), read), notes }
}
