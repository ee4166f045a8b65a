import type { ResultOf } from '../../../src-shared/api/index.ts'
import type { RowChoice } from '../../../src-shared/api/model.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Run } from '../../compute/run.ts'
import { describeHazard } from '../../../src-shared/present/survival.ts'
import { riskOf } from '../../../src-shared/scoring/follow-up.ts'
import { indexOfLargest } from '../../compute/statistics.ts'
import type { Model } from '../../models/model.ts'
import { boundModel } from '../../models/bound-model.ts'
import type { Cell } from '../../report/cells.ts'
import { readLaterTable, readSourceFile } from '../../table/read/index.ts'
import type { Table } from '../../table/table.ts'
import type { Context } from '../context.ts'
import { fileRows } from '../report/file-rows.ts'
import { writeTable } from '../report/write-table.ts'
import { currentModel, withModel } from './current-model.ts'
import { listPredictions, tableOf } from './draft.ts'
import { chosenRows, modelRows, repairedLike } from './rows.ts'
import { bodyOf, requireWrapping, sourceOf } from './stored-wrapping.ts'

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
  { project, run, settingsFolder }: Context,
): Promise<ResultOf<'model.predict'>> {
  const stored = requireWrapping(project.store)
  const table = tableOf(project)
  const rows = chosenRows(choice, table.rows, project.setup.seed)
  const model = boundModel(sourceOf(bodyOf(project.store, stored, settingsFolder), run.pool), stored.binding)
  const predictions = await predictRows(model, table, rows, run).finally(model.close)
  return { classes: model.classes, predictions }
}

export async function predictFile(
  path: string,
  out: string,
  context: Context,
): Promise<ResultOf<'model.predictFile'>> {
  const { project, run } = context
  const { target } = project.study().all
  const file = await readSourceFile(path)
  const { table, reading } = await readLaterTable(file, {}, project, run.signal)
  return withModel(currentModel(context), async ({ model }) => {
    const { classes, outputs } = model
    const hazard = describeHazard(target)
    const predictions = await predictRows(
      model,
      repairedLike(project, table),
      chosenRows(undefined, table.rows, 0),
      run,
    )
    const original = await fileRows(file, reading, run.signal)
    const likeliest = (numbers: (number | null)[]) =>
      numbers[0] === null ? null : classes?.[indexOfLargest(numbers as number[])]
    async function* lines(): AsyncGenerator<Cell[]> {
      yield [
        ...original.header,
        ...(outputs ?? [hazard ?? target.name]).map((name) => `predicted ${name}`),
        ...(hazard ? ['chance of the event by then'] : []),
        ...(classes ?? []).map((name) => `probability of ${name}`),
      ]
      let row = 0
      for await (const cells of original.rows) {
        const numbers = predictions[row++]
        yield [
          ...cells,
          ...(classes ? [likeliest(numbers)] : []),
          ...numbers,
          ...(hazard ? [numbers[0] && riskOf(numbers[0])] : []),
        ]
      }
    }
    await writeTable(context, { path: out, inputs: [path] }, { rows: lines(), reading })
    return { rows: table.rows }
  })
}
