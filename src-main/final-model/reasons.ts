// A column's effect on a row is the prediction, less its mean when that column takes the values of other rows. In a
// sum of terms that is the column's Shapley value, at a cost that grows only in step with the columns.
import type { AddedColumn } from '../../src-shared/api/final-model.ts'
import { hasCutoff } from '../../src-shared/catalog/targets.ts'
import { createPause } from '../compute/pause.ts'
import { largestFirst, range } from '../compute/statistics.ts'
import type { Model } from '../models/model.ts'
import { cellValue, columnNamed, takeTableRows, valuesAt } from '../table/columns.ts'
import { outputsOf } from '../table/dataset.ts'
import type { Column, Table } from '../table/table.ts'
import { withOwnPredictions } from '../targets/parts.ts'
import { decisionsOf, numberColumn, type PredictionRules } from './prediction-columns.ts'

const referenceCount = 20

/** A variable's columns in the project's table, and rows that stand for their values there. */
export interface References {
  name: string
  columns: Column[]
  rows: { row: number; share: number }[]
}

/** Evenly through the sorted values, with equal ones taken once. */
export function referencesOf(
  variable: { name: string; columns: string[] },
  table: Table,
  rows: Int32Array,
): References {
  const columns = variable.columns.map((name) => columnNamed(table, name))
  const keys = valuesAt(columns[0], rows).map((value) => (Number.isNaN(value) ? -Number.MAX_VALUE : value))
  const order = largestFirst(keys)
  const chosen = range(referenceCount).map(
    (at) => rows[order[Math.floor(((at + 0.5) * rows.length) / referenceCount)]],
  )
  const alike = Map.groupBy(chosen, (row) => columns.map((column) => cellValue(column, row)).join())
  return {
    name: variable.name,
    columns,
    rows: Array.from(alike.values(), (same) => ({ row: same[0], share: same.length / referenceCount })),
  }
}

/** Laid out as the predictions are. */
async function effectsOf(
  model: Model,
  table: Table,
  predictions: Float64Array,
  { columns, rows }: References,
  signal: AbortSignal,
): Promise<Float64Array> {
  const others = table.columns.filter(({ name }) => !columns.some((column) => column.name === name))
  const effects = new Float64Array(predictions.length)
  const pause = createPause(signal)
  for (const { row, share } of rows) {
    await pause()
    const replaced = takeTableRows({ rows: 0, columns }, new Int32Array(table.rows).fill(row))
    const { values } = await model.predict(
      { rows: table.rows, columns: [...others, ...replaced.columns] },
      signal,
    )
    for (let at = 0; at < effects.length; at++) effects[at] += share * (predictions[at] - values[at])
  }
  return effects
}

/**
 * The `count` largest effects on each row: on its number, on the positive class of two, or else on the class that it
 * is given.
 */
export async function reasonColumns(
  { model, target, cutoff }: PredictionRules & { model: Model },
  { table, predictions }: { table: Table; predictions: Float64Array },
  variables: References[],
  count: number,
  signal: AbortSignal,
): Promise<AddedColumn[]> {
  const byVariable: { predictions: Float64Array }[][] = []
  for (const variable of variables)
    byVariable.push(withOwnPredictions(target, await effectsOf(model, table, predictions, variable, signal)))
  return withOwnPredictions(target, predictions).flatMap((own, part) => {
    const width = outputsOf(own.target)
    const decided =
      width > 1 && !hasCutoff(own.target) ? decisionsOf(own.target, own.predictions, cutoff) : null
    const ranked = range(table.rows).map((row) => {
      const at = row * width + (decided?.[row] ?? width - 1)
      return variables
        .map(({ name }, variable) => ({ name, effect: byVariable[variable][part].predictions[at] }))
        .filter(({ effect }) => Math.abs(effect) > 0)
        .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    })
    const suffix = target.parts ? ` for ${own.target.name}` : ''
    return range(Math.min(count, variables.length)).flatMap((rank) => [
      {
        name: `reason ${rank + 1}${suffix}`,
        values: ranked.map((reasons) => reasons.at(rank)?.name ?? null),
      },
      numberColumn(
        `effect ${rank + 1}${suffix}`,
        ranked.map((reasons) => reasons.at(rank)?.effect ?? NaN),
      ),
    ])
  })
}
