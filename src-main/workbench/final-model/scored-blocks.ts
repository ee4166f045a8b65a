import type { AddedColumn } from '../../../src-shared/api/final-model.ts'
import { badFile } from '../../../src-shared/errors.ts'
import { describeMarks } from '../../../src-shared/present/final-model.ts'
import type { Marker } from '../../final-model/marks.ts'
import { predictionColumns } from '../../final-model/prediction-columns.ts'
import { reasonColumns, referencesOf } from '../../final-model/reasons.ts'
import { hasLevels } from '../../table/columns.ts'
import type { Block, NewRows } from '../../table/read/new-rows.ts'
import { quotedColumns } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { collectWritten, withWrittenCells } from '../model/model-table.ts'
import { repairedLike, variablesOf } from '../model/rows.ts'
import type { Scorer } from './scorer.ts'

export interface ScoredBlock extends Block {
  predictions: Float64Array
  added: AddedColumn[]
}

export async function* scoredBlocks(
  { project, run }: Context,
  scorer: Scorer,
  { layout, rows, blocks }: NewRows,
  marker: Marker,
  reasons: number,
): AsyncGenerator<ScoredBlock> {
  const { model, target } = scorer
  const study = project.study()
  const variables = reasons > 0 ? variablesOf(model.inputs, study) : []
  const references = variables.map((variable) => referencesOf(variable, scorer.table, scorer.rows))
  for await (const block of blocks()) {
    run.progress({ stage: 'Rows', done: marker.rows, total: rows })
    const table = await withWrittenCells(scorer.intake, repairedLike(project, block.table), (names) =>
      collectWritten(block.table, layout.names, block.cells, names),
    )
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
