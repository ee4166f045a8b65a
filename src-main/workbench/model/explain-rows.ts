import { basename } from 'node:path'
import type { z } from 'zod'
import type { modelRoutes, RowShapley } from '../../../src-shared/api/model.ts'
import type { ResultStatus } from '../../../src-shared/api/saved.ts'
import { badModel, badRequest, tooLarge } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeHazard } from '../../../src-shared/present/survival.ts'
import type { ImageShape } from '../../../src-shared/wrapping.ts'
import { deriveSeed } from '../../compute/random.ts'
import { mean } from '../../compute/statistics.ts'
import { rowShapley } from '../../importance/row-shapley/row-shapley.ts'
import { imageShapeOf } from '../../models/image-layout.ts'
import { outputNames, type Model } from '../../models/model.ts'
import { plainCell } from '../../table/columns.ts'
import { levelFinder } from '../../table/features.ts'
import { valuesPerImage } from '../../table/images/images.ts'
import { listed, quoted, suggestion } from '../../table/wording.ts'
import type { Context, OpenProject } from '../context.ts'
import { currentModel, withModel } from './current-model.ts'
import { laterModelTable, modelTable } from './model-table.ts'
import { chosenRows, modelRows, variablesOf } from './rows.ts'
import { wrappingDocument } from './stored-wrapping.ts'

type Request = z.output<(typeof modelRoutes)['rowShapley.compute']['request']>

const mostValues = 2_000_000

function outputOf(model: Model, asked: string | undefined): number {
  const classes = outputNames(model)
  if (asked === undefined) return (model.classes?.length ?? 1) - 1
  if (!classes)
    throw badRequest('The model predicts a number, so there is no class to explain: leave the class out.')
  const output = levelFinder(classes)(asked)
  if (output >= 0) return output
  throw badRequest(
    `There is no ${model.outputs ? 'target' : 'class'} ${quoted(asked)}. ${suggestion(asked, classes)}`,
  )
}

const meanSizes = (rows: RowShapley['rows']) =>
  rows[0].value.map((_, variable) => mean(rows.map(({ value }) => Math.abs(value[variable]))))

/** The image whose pixels the variables are, one for one. */
function imageOf({ store }: OpenProject, variables: number): ImageShape | undefined {
  const wrapped = store.get(wrappingDocument)
  const image = wrapped && imageShapeOf(wrapped.binding.shape, wrapped.wrapping)
  return image && valuesPerImage(image) === variables ? image : undefined
}

export async function explainRows(request: Request, context: Context): Promise<RowShapley> {
  const { project, run } = context
  const study = project.study()
  const { seed, level } = study.setup
  const unsealed = study.working.tableRows
  const own = await modelTable(context)
  const { apply } = request
  const table = apply === undefined ? own : (await laterModelTable(apply, request.reading, context)).table
  const chosen = chosenRows(
    request.rows,
    table.rows,
    deriveSeed(seed, 'explained rows'),
    table === own ? unsealed : undefined,
  )
  const references = chosenRows(
    request.background,
    study.table.rows,
    deriveSeed(seed, 'background'),
    unsealed,
  )

  return withModel(currentModel(context), async ({ model, name }) => {
    const variables = variablesOf(model.inputs, study)
    if (variables.length === 0)
      throw badRequest(
        'Shapley values are for columns of numbers, dates or categories, and the model reads none. To see which words of a text count, explain it with CXPlain.',
      )
    if (chosen.length * variables.length > mostValues)
      throw tooLarge(
        message`Shapley values for ${countOf(chosen.length, 'row')} of ${countOf(variables.length, 'column')} are too many to keep: choose at most ${countOf(Math.floor(mostValues / variables.length), 'row')}[ (${remedy('choose-rows')})].`,
      )
    const output = outputOf(model, request.class)
    const rows = modelRows(model, table, chosen)
    const background = modelRows(model, own, references)
    const found = await rowShapley(
      {
        model,
        variables: variables.map(({ columns }) => columns),
        rows,
        background,
        output,
        method: request.method,
        level,
        seed,
      },
      run,
    )
    const byName = new Map(rows.columns.map((column) => [column.name, column]))
    const shown = variables.map(({ columns }) => (columns.length === 1 ? byName.get(columns[0]) : undefined))
    const explained = found.rows.flatMap((ofRow, place) => {
      if (!ofRow) return []
      const { prediction, values, margins } = ofRow
      const end = (sign: number) =>
        margins ? Array.from(values, (value, variable) => value + sign * margins[variable]) : undefined
      return {
        row: chosen[place],
        prediction,
        cells: shown.map((column) => (column ? plainCell(column, place) : null)),
        value: [...values],
        low: end(-1),
        high: end(1),
      }
    })
    const skipped = chosen.filter((_, place) => !found.rows[place]).map(String)
    if (explained.length === 0)
      throw badModel(
        'The model gives no prediction for the chosen rows, perhaps because of gaps: choose other rows.',
      )
    const dropped = references.length - found.backgroundRows
    return {
      model: name,
      class: outputNames(model)?.[output] ?? null,
      predicted: model.outputs ? `prediction of ${model.outputs[output]}` : describeHazard(study.all.target),
      method: found.method,
      level,
      backgroundRows: found.backgroundRows,
      background: references,
      file: apply && basename(apply),
      image: imageOf(project, variables.length),
      base: found.base,
      features: variables.map((variable) => variable.name),
      meanAbsolute: meanSizes(explained),
      rows: explained,
      notes: [
        skipped.length > 0 &&
          `The model gives no prediction for ${skipped.length === 1 ? 'row' : 'rows'} ${listed(skipped)}, so there is nothing to explain there.`,
        dropped > 0 &&
          `The background leaves out ${countOf(dropped, 'row')} for which the model gives no prediction.`,
      ].filter((note) => note !== false),
    }
  })
}

/** The saved values stay as they are, so a row joins them only on their own terms. */
export async function withRow(
  saved: (RowShapley & ResultStatus) | null,
  row: number,
  context: Context,
): Promise<RowShapley> {
  if (saved?.file !== undefined)
    throw badRequest(`The saved values are of rows of ${saved.file}: compute them for this table first.`)
  if (!saved?.background || saved.stale || saved.earlier)
    throw badRequest('A row can be added only to values that are up to date: compute them again first.')
  const { background, method } = saved
  const added = await explainRows(
    { rows: [row], background, method, class: saved.class ?? undefined, reading: {} },
    context,
  )
  const rows = [...saved.rows.filter((own) => own.row !== row), ...added.rows].sort((a, b) => a.row - b.row)
  return { ...saved, rows, meanAbsolute: meanSizes(rows) }
}
