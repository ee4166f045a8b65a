import type { z } from 'zod'
import type { AddedColumn, finalModelRoutes, ScoredFile } from '../../../src-shared/api/final-model.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { describeMarks } from '../../../src-shared/present/final-model.ts'
import { Marker } from '../../final-model/marks.ts'
import { headerOf } from '../../final-model/prediction-columns.ts'
import type { Cell } from '../../report/cells.ts'
import type { Cell as FileCell } from '../../table/read/grid.ts'
import { readSourceFile } from '../../table/read/index.ts'
import { tidyName } from '../../table/read/names.ts'
import { openNewRows, type Block, type NewRows } from '../../table/read/new-rows.ts'
import { clue, lastNumber, readNumber } from '../../table/read/numbers.ts'
import { quoted, quotedColumns, suggestion } from '../../table/wording.ts'
import type { Context, OpenProject } from '../context.ts'
import { listPredictions } from '../model/draft.ts'
import { withValue } from '../report/file-rows.ts'
import { writeTable } from '../report/write-table.ts'
import { scoredBlocks, type ScoredBlock } from './scored-blocks.ts'
import { withScorer, type Scorer } from './scorer.ts'

type Request = z.output<(typeof finalModelRoutes)['model.predictFile']['request']>

const previewRows = 20

/** A column of the file that comes out beside the predictions. */
interface Carried {
  place: number
  /** As the file spells it. */
  name: string
  /** Gives the cells of a block their types for Excel. */
  typerFor(block: Block): (cell: FileCell, row: number) => Cell
}

function carriedColumns(project: OpenProject, { layout, reading }: NewRows, ids: string[]): Carried[] {
  const numbers = new Set(project.table.columns.flatMap(({ name, kind }) => (kind === 'number' ? name : [])))
  function asNumber(cell: FileCell): Cell {
    if (typeof cell === 'number') return cell
    const value = readNumber(cell, reading.decimal ?? '.')
    return Number.isNaN(value) || lastNumber.clues & clue.code ? cell : { text: cell, value }
  }
  return [...new Set(ids)].map((id) => {
    // A kept column that the file spells in another case answers to both names.
    const place = layout.names.findIndex((name) => name === id || layout.spellings.get(name) === id)
    if (place < 0)
      throw badRequest(
        `The file has no column ${quoted(id)} to carry through. ${suggestion(id, layout.names)}`,
      )
    const name = layout.names[place]
    return {
      place,
      name: layout.spellings.get(name) ?? name,
      typerFor({ table }) {
        const read = table.columns.find((column) => column.name === name)
        return read
          ? (cell, row) => withValue(cell, read, row)
          : numbers.has(name)
            ? asNumber
            : (cell) => cell
      },
    }
  })
}

async function* linesOf(blocks: AsyncIterable<ScoredBlock>, carried: Carried[]): AsyncGenerator<Cell[]> {
  let hasHeader = false
  for await (const block of blocks) {
    const { cells, added } = block
    if (!hasHeader) yield headerOf(carried, added)
    hasHeader = true
    const typers = carried.map(({ typerFor }) => typerFor(block))
    for (const [row, own] of cells.entries())
      yield [
        ...carried.map(({ place }, at) => typers[at](own[place], row)),
        ...added.map(({ values }) => values[row]),
      ]
  }
}

/** Gathers what the answer holds of the blocks as they pass. */
function gatherer({ model }: Scorer, carried: Carried[], { list, listColumns, ids }: Request) {
  const found = {
    preview: { header: [], carried: carried.length, rows: [] } as ScoredFile['preview'],
    predictions: [] as (number | null)[][],
    columns: [] as AddedColumn[],
    unpredicted: 0,
  }
  function take({ cells, added, predictions }: ScoredBlock): void {
    const { preview, columns } = found
    preview.header = headerOf(carried, added)
    for (const [row, own] of cells.slice(0, previewRows - preview.rows.length).entries())
      preview.rows.push([
        ...carried.map(({ place }) => own[place]),
        ...added.map(({ values }) => values[row]),
      ])
    found.unpredicted += added[0].values.filter((value) => value === null).length
    if (list) for (const row of listPredictions(model, predictions)) found.predictions.push(row)
    if (!listColumns) return
    const own = (ids ? carried : []).map(({ name, place }) => ({
      name,
      values: cells.map((row) => row[place]),
    }))
    for (const [at, { name, values }] of [...own, ...added].entries())
      for (const value of values) (columns[at] ??= { name, values: [] }).values.push(value)
  }
  return { found, take }
}

export const scoreFile = (request: Request, context: Context): Promise<ScoredFile> =>
  withScorer(context, request.using, async (scorer) => {
    const { project, run } = context
    const { out: path, verbatim } = request
    const exposure = scorer.target.sources?.exposure?.column
    const ids = request.ids?.map(tidyName)
    const wanted = { needed: scorer.model.inputs, optional: exposure ? [exposure] : [], carried: ids ?? [] }
    const source = await readSourceFile(request.file, { streams: true })
    const file = await openNewRows(source, request.reading, project, wanted, run.signal)
    const names = file.layout.names.filter((name) => !file.garbled.includes(name))
    const carried = carriedColumns(project, file, ids ?? names)
    const marker = new Marker(scorer.known)
    const { found, take } = gatherer(scorer, carried, request)

    const blocks = scoredBlocks(context, scorer, file, marker, request.reasons)
    async function* taken() {
      for await (const block of blocks) {
        take(block)
        yield block
      }
    }
    const table = { rows: linesOf(taken(), carried), reading: file.reading }
    if (path) await writeTable(context, { path, inputs: [request.file], verbatim }, table)
    else for await (const block of blocks) take(block)

    const { preview, predictions, columns, unpredicted } = found
    const warnings = [...marker.summary.map(describeMarks), ...scorer.warnings]
    if (!ids && file.garbled.length > 0)
      warnings.push(`Left out, since the file's encoding is not known: ${quotedColumns(file.garbled)}.`)
    if (unpredicted > 0)
      warnings.push(
        `The model gives no prediction for ${countOf(unpredicted, 'row')}, perhaps because of gaps.`,
      )
    if (exposure && !names.includes(exposure))
      file.notes.push(`The file has no ${quoted(exposure)}, so it gets rates, without counts or intervals.`)
    return {
      rows: file.rows,
      names,
      classes: scorer.model.classes,
      markedRows: marker.markedRows,
      marks: marker.summary,
      warnings,
      notes: file.notes,
      preview,
      listed: request.list ? { predictions, ...(request.listColumns && { columns }) } : null,
    }
  })
