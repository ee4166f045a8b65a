import type { ResultOf } from '../../../src-shared/api/index.ts'
import type { RowChoice } from '../../../src-shared/api/model.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Run } from '../../compute/run.ts'
import type { Model } from '../../models/model.ts'
import { givesMargins } from '../../models/bound-model.ts'
import type { Table } from '../../table/table.ts'
import type { Context } from '../context.ts'
import { openWrapped } from './current-model.ts'
import { listPredictions } from './draft.ts'
import { modelTable } from './model-table.ts'
import { chosenRows, modelRows } from './rows.ts'
import { requireWrapping } from './stored-wrapping.ts'

const cellsPerStep = 2_000_000

async function predictRows(
  model: Model,
  table: Table,
  rows: number[],
  run: Run,
): Promise<(number | null)[][]> {
  const step = Math.ceil(cellsPerStep / model.inputs.length)
  const parts = []
  for (let start = 0; start < rows.length; start += step) {
    run.progress({ stage: 'Rows', done: start, total: rows.length })
    const { values } = await model.predict(
      modelRows(model, table, rows.slice(start, start + step)),
      run.signal,
    )
    parts.push(listPredictions(model, values))
  }
  const predictions = parts.flat()
  const blank = predictions.filter(([first]) => first === null).length
  if (blank > 0)
    run.notice(`The model gives no prediction for ${countOf(blank, 'row')}, perhaps because of gaps.`)
  return predictions
}

/** With the classes in the model's own order. It needs no target. */
export async function predictTable(
  choice: RowChoice | undefined,
  context: Context,
): Promise<ResultOf<'model.predict'>> {
  const { project, run } = context
  const stored = requireWrapping(project.store)
  const table = await modelTable(context)
  const rows = chosenRows(choice, table.rows, project.setup.seed)
  const model = openWrapped(context, stored)
  const predictions = await predictRows(model, table, rows, run).finally(model.close)
  return { classes: model.classes, predictions, ...(givesMargins(stored.binding) && { margins: true }) }
}
