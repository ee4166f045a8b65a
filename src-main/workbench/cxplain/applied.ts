import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import type { RowSource } from '../../../src-shared/api/cxplain.ts'
import type { ResultOf } from '../../../src-shared/api/index.ts'
import { badFile, badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { range } from '../../compute/statistics.ts'
import { columnsNamed } from '../../cxplain/cells.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import { cellsOf, cellText, hasLevels } from '../../table/columns.ts'
import { levelFinder, makeFeatures } from '../../table/features.ts'
import type { Column, Table } from '../../table/table.ts'
import type { Context, OpenProject } from '../context.ts'
import { laterModelTable, modelTable } from '../model/model-table.ts'
import { repairedLike } from '../model/rows.ts'
import { requireSaved } from './saved.ts'
import { folderImages } from './subject.ts'

export interface Applied {
  table: Table
  /** Names the table in cache keys. */
  tableKey: string
}

// Another file's rows are looked at, not made part of the project. They were checked only for the columns named.
const appliedTo = new WeakMap<ProjectStore, { applied: Applied; columns: string }>()

/** Null for the project's own table. */
export function appliedIn({ source, key }: RowSource, project: OpenProject): Applied | null {
  if (source === 'project') return null
  const held = appliedTo.get(project.store)
  if (held?.columns !== fingerprint(requireSaved(project).columns))
    throw badRequest('No other file is open for explaining: choose one first.')
  if (key === undefined || key === held.applied.tableKey) return held.applied
  throw badRequest('Another file has been opened for explaining since: choose this one again.')
}

/** The project's table as the saved explainer learnt it: before, a wrapped model was given tidied categories. */
export async function explainedTable(context: Context): Promise<Table> {
  const { project } = context
  const learntAsWritten = requireSaved(project).provenance?.versions.writtenCells !== undefined
  return learntAsWritten ? modelTable(context) : project.study().table
}

export async function applyTo(
  file: string,
  reading: Reading,
  context: Context,
): Promise<ResultOf<'cxplain.apply'>> {
  const { project } = context
  const saved = requireSaved(project)
  const own = await explainedTable(context)
  const { table: repaired, notes } = await readLike(file, reading, context)
  const explained = columnsNamed(repaired, saved.columns)
  const models = columnsNamed(own, saved.columns)
  const conformed = new Map(explained.map((column, place) => [column, conform(column, models[place], notes)]))
  const columns = repaired.columns.map((column) => conformed.get(column) ?? column)
  const table = { rows: repaired.rows, columns }
  const parts = columns.flatMap((column): unknown[] =>
    hasLevels(column)
      ? [column.name, column.codes, column.levels, column.images?.pixels]
      : [column.name, column.values],
  )
  const key = fingerprint(...parts)
  appliedTo.set(project.store, { applied: { table, tableKey: key }, columns: fingerprint(saved.columns) })
  return { name: basename(file), rows: table.rows, key, notes }
}

async function readLike(file: string, reading: Reading, context: Context) {
  const { project, run } = context
  const folder = folderImages(project.table)
  if (!folder) return laterModelTable(file, reading, context)
  const found = await stat(file).catch(() => null)
  if (!found?.isDirectory())
    throw badFile(`${file} is not a folder: give a folder of images, as this project has.`)
  const { readImageFolder } = await import('../../table/images/image-folder.ts')
  const { table, notes } = await readImageFolder(file, run.signal, folder.shape)
  return { table: repairedLike(project, table), notes }
}

/** The column with the kind, and the spelling of categories, that it has in the project. */
function conform(column: Column, like: Column, notes: Message[]): Column {
  const { name } = like
  const rows = range(cellsOf(column).length)
  if (like.kind === 'number') {
    const alone = { rows: rows.length, columns: [column] }
    return {
      ...like,
      values: makeFeatures(alone, [{ name, column: name, levels: null, datePart: null }])[0].values,
    }
  }
  if (!hasLevels(like)) {
    if (column.kind === 'date' || rows.every((row) => cellText(column, row) === null))
      return {
        ...like,
        values: Float64Array.from(rows, (row) => (column.kind === 'date' ? column.values[row] : NaN)),
      }
    throw badFile(`The column "${name}" should hold dates, as it does in the project: correct the file.`)
  }
  if (like.images) return column
  const find = like.kind === 'text' ? () => NaN : levelFinder(like.levels)
  const texts = rows
    .map((row) => cellText(column, row))
    .map((text) => (text === null ? null : (like.levels[find(text)] ?? text)))
  const levels = [...new Set(texts)].filter((text) => text !== null)
  const unknown =
    like.kind === 'text' ? 0 : texts.filter((text) => text !== null && Number.isNaN(find(text))).length
  if (unknown > 0)
    notes.push(`In ${countOf(unknown, 'row')}, "${name}" has a category that the explainer never met.`)
  const codeOf = new Map<string | null, number>(levels.map((level, code) => [level, code]))
  return { ...like, levels, codes: Int32Array.from(texts, (text) => codeOf.get(text) ?? -1) }
}
