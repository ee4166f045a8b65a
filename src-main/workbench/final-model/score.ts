import type { z } from 'zod'
import type { AddedColumn, finalModelRoutes, ScoredFile } from '../../../src-shared/api/final-model.ts'
import { badFile, badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { describeMarks } from '../../../src-shared/present/final-model.ts'
import { Marker } from '../../final-model/marks.ts'
import { headerOf, predictionColumns } from '../../final-model/prediction-columns.ts'
import { reasonColumns, referencesOf } from '../../final-model/reasons.ts'
import type { Cell } from '../../report/cells.ts'
import { hasLevels } from '../../table/columns.ts'
import type { Cell as FileCell } from '../../table/read/grid.ts'
import { readSourceFile } from '../../table/read/index.ts'
import { tidyName } from '../../table/read/layout.ts'
import { openNewRows, type Block, type NewRows } from '../../table/read/new-rows.ts'
import { quoted, quotedColumns, suggestion } from '../../table/wording.ts'
import type { Context, OpenProject } from '../context.ts'
import { listPredictions } from '../model/draft.ts'
import { repairedLike, variablesOf } from '../model/rows.ts'
import { withValue } from '../report/file-rows.ts'
import { writeTable } from '../report/write-table.ts'
import { withScorer, type Scorer } from './scorer.ts'

type Request = z.output<(typeof finalModelRoutes)['model.predictFile']['request']>

const previewRows = 20

interface ScoredBlock extends Block {
  predictions: Float64Array
  added: AddedColumn[]
}

async function* scoredBlocks(
  { project, run }: Context,
  scorer: Scorer,
  { layout, rows, blocks }: NewRows,
  marker: Marker,
  reasons: number,
): AsyncGenerator<ScoredBlock> {
  const { model, target } = scorer
  const study = project.study()
  const variables = reasons > 0 ? variablesOf(model.inputs, study) : []
  const references = variables.map((variable) => referencesOf(variable, study.table, scorer.rows))
  for await (const block of blocks()) {
    run.progress({ stage: 'Rows', done: marker.rows, total: rows })
    const table = repairedLike(project, block.table)
    const { values: predictions } = await model.predict(table, run.signal)
    const exposure = table.columns.find(({ name }) => name === target.sources?.exposure?.column)
    const cellAt = (name: string) => {
      const place = layout.names.indexOf(name)
      return (row: number) => block.cells[row][place]
    }
    const added = [
      ...predictionColumns(
        scorer,
        predictions,
        exposure && !hasLevels(exposure) ? exposure.values : undefined,
      ),
      ...(reasons > 0
        ? await reasonColumns(scorer, { table, predictions }, references, reasons, run.signal)
        : []),
      { name: 'marks', values: marker.mark({ cellAt, read: block.table, repaired: table }) },
    ]
    yield { ...block, predictions, added }
  }
  if (rows > 1 && scorer.known.length === model.inputs.length && !marker.hasUsableCell)
    throw badFile(
      `No row has a value of ${quotedColumns(model.inputs)} that the model can use, so all would get the same prediction. ${marker.summary.slice(0, 3).map(describeMarks).join(' ')}`,
    )
}

function placesOf(ids: string[], names: string[]): number[] {
  const unknown = ids.find((id) => !names.includes(tidyName(id)))
  if (unknown !== undefined)
    throw badRequest(
      `The file has no column ${quoted(unknown)} to carry through. ${suggestion(unknown, names)}`,
    )
  return [...new Set(ids.map((id) => names.indexOf(tidyName(id))))]
}

/** Gives a carried cell its type for Excel: by how it was read, or as a number if it was one in the project's table. */
function typerOf(
  project: OpenProject,
  { table }: Block,
  name: string,
): (cell: FileCell, row: number) => Cell {
  const read = table.columns.find((column) => column.name === name)
  if (read) return (cell, row) => withValue(cell, read, row)
  const isNumber = project.table.columns.some((column) => column.name === name && column.kind === 'number')
  return (cell) =>
    isNumber && /^-?(0|[1-9]\d{0,14})(\.(\d\d?|\d{4,}))?$/.test(String(cell))
      ? { text: String(cell), value: Number(cell) }
      : cell
}

export const scoreFile = (request: Request, context: Context): Promise<ScoredFile> =>
  withScorer(context, request.using, async (scorer) => {
    const { project, run } = context
    const { model, target } = scorer
    const exposure = target.sources?.exposure?.column
    const wanted = { needed: model.inputs, optional: exposure ? [exposure] : [] }
    const file = await openNewRows(
      await readSourceFile(request.file),
      request.reading,
      project,
      wanted,
      run.signal,
    )
    const { names, spellings } = file.layout
    const places = placesOf(request.ids ?? names, names)
    const carried = places.map((place) => spellings.get(names[place]) ?? names[place])
    const marker = new Marker(scorer.known)
    const preview: ScoredFile['preview'] = { header: [], carried: places.length, rows: [] }
    const listed: ScoredFile['listed'] = request.list ? { predictions: [], columns: [] } : null
    let unpredicted = 0

    async function* lines(): AsyncGenerator<Cell[]> {
      for await (const block of scoredBlocks(context, scorer, file, marker, request.reasons)) {
        const { cells, added } = block
        if (preview.header.length === 0) yield (preview.header = headerOf(carried, added))
        unpredicted += added[0].values.filter((value) => value === null).length
        if (listed) {
          const ids = request.ids
            ? places.map((place, at) => ({ name: carried[at], values: cells.map((row) => row[place]) }))
            : []
          for (const row of listPredictions(model, block.predictions)) listed.predictions.push(row)
          for (const [at, { name, values }] of [...ids, ...added].entries())
            for (const value of values) (listed.columns[at] ??= { name, values: [] }).values.push(value)
        }
        const typers = places.map((place) => typerOf(project, block, names[place]))
        for (const [row, own] of cells.entries()) {
          const figures = added.map(({ values }) => values[row])
          if (preview.rows.length < previewRows)
            preview.rows.push([...places.map((place) => own[place]), ...figures])
          else if (!request.out) break
          yield [...places.map((place, at) => typers[at](own[place], row)), ...figures]
        }
      }
    }
    const { out: path, verbatim } = request
    if (path)
      await writeTable(
        context,
        { path, inputs: [request.file], verbatim },
        { rows: lines(), reading: file.reading },
      )
    else await Array.fromAsync(lines())

    const warnings = [
      ...marker.summary.map(describeMarks),
      ...(unpredicted > 0
        ? [`The model gives no prediction for ${countOf(unpredicted, 'row')}, perhaps because of gaps.`]
        : []),
      ...scorer.warnings,
    ]
    const notes = [
      ...file.notes,
      ...(exposure && !names.includes(exposure)
        ? [`The file has no ${quoted(exposure)}, so it gets rates, without counts or intervals.`]
        : []),
    ]
    const { markedRows, summary: marks } = marker
    return {
      rows: file.rows,
      names,
      classes: model.classes,
      markedRows,
      marks,
      warnings,
      notes,
      preview,
      listed,
    }
  })
