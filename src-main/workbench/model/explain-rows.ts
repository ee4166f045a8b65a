import type { z } from 'zod'
import type { modelRoutes, RowShapley } from '../../../src-shared/api/model.ts'
import { badModel, badRequest, tooLarge } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeHazard } from '../../../src-shared/present/survival.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { deriveSeed } from '../../compute/random.ts'
import { mean } from '../../compute/statistics.ts'
import { rowShapley } from '../../importance/row-shapley/row-shapley.ts'
import { outputNames, type Model } from '../../models/model.ts'
import { cellText } from '../../table/columns.ts'
import { levelFinder } from '../../table/features.ts'
import { readLaterTable, readSourceFile } from '../../table/read/index.ts'
import type { Column, Table } from '../../table/table.ts'
import { listed, quoted, suggestion } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { currentModel, withModel } from './current-model.ts'
import { chosenRows, modelRows, variablesOf, repairedLike } from './rows.ts'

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

const cellOf = (column: Column | undefined, row: number) => {
  const text = column ? cellText(column, row) : null
  return text !== null && column?.kind === 'number' ? column.values[row] : text
}

async function readApplied(path: string, reading: Reading, { project, run }: Context): Promise<Table> {
  const { table } = await readLaterTable(await readSourceFile(path), reading, project, run.signal)
  return repairedLike(project, table)
}

export async function explainRows(request: Request, context: Context): Promise<RowShapley> {
  const { project, run } = context
  const study = project.study()
  const { seed, level } = study.setup
  const unsealed = study.working.tableRows
  const table =
    request.apply === undefined ? study.table : await readApplied(request.apply, request.reading, context)
  const chosen = chosenRows(
    request.rows,
    table.rows,
    deriveSeed(seed, 'explained rows'),
    table === study.table ? unsealed : undefined,
  )
  const references = chosenRows(
    request.background,
    study.table.rows,
    deriveSeed(seed, 'background'),
    unsealed,
  )

  return withModel(currentModel(context), async ({ model, name }) => {
    const variables = variablesOf(model.inputs, study)
    if (chosen.length * variables.length > mostValues)
      throw tooLarge(
        message`Shapley values for ${countOf(chosen.length, 'row')} of ${countOf(variables.length, 'column')} are too many to keep: choose at most ${countOf(Math.floor(mostValues / variables.length), 'row')}[ (${remedy('choose-rows')})].`,
      )
    const output = outputOf(model, request.class)
    const rows = modelRows(model, table, chosen)
    const background = modelRows(model, study.table, references)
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
    const explained = found.rows.flatMap((own, place) => {
      if (!own) return []
      const { prediction, values, margins } = own
      const end = (sign: number) =>
        margins ? Array.from(values, (value, variable) => value + sign * margins[variable]) : undefined
      return {
        row: chosen[place],
        prediction,
        cells: shown.map((column) => cellOf(column, place)),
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
      base: found.base,
      features: variables.map((variable) => variable.name),
      meanAbsolute: variables.map((_, variable) =>
        mean(explained.map(({ value }) => Math.abs(value[variable]))),
      ),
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
