import { sharedFloat64, sharedInt32 } from '../../compute/shared-arrays.ts'
import { widthOf, type Model } from '../../models/model.ts'
import { cellsOf, hasLevels } from '../../table/columns.ts'
import type { Column, Table } from '../../table/table.ts'

export type CellArray = Float64Array | Int32Array

/** A run of rows that each take some variables from one row of the table and the others from a second. */
export interface Mix {
  row: number
  reference: number
  size: number
  /** Writes the variable's cells for steps `from` up to `to`, starting at `into[at]`. */
  write(
    variable: number,
    into: CellArray,
    at: number,
    from: number,
    to: number,
    own: number,
    other: number,
  ): void
  /** Takes the prediction for each step. */
  settle(values: Float64Array): void
}

export interface Game {
  model: Model
  /** The model's columns, with the explained rows and the background in one table. */
  table: Table
  /** Indices into the table's columns. */
  variables: number[][]
  /** Which of the model's outputs is explained. */
  output: number
}

export async function predictOutput(
  { model, output }: Pick<Game, 'model' | 'output'>,
  batch: Table,
  signal: AbortSignal,
): Promise<Float64Array> {
  const { values } = await model.predict(batch, signal)
  const width = widthOf(model)
  const chosen = new Float64Array(batch.rows)
  for (let row = 0; row < batch.rows; row++) chosen[row] = values[row * width + output]
  return chosen
}

/** The variables on which two rows differ. The others cannot change a prediction, so they need no rows of their own. */
export function differingVariables({ table, variables }: Game, row: number, reference: number): number[] {
  const differs = (column: number) => {
    const cells = cellsOf(table.columns[column])
    return !Object.is(cells[row], cells[reference])
  }
  return variables.flatMap((columns, variable) => (columns.some(differs) ? [variable] : []))
}

const cellsPerBatch = 2 ** 21
const mostBatchRows = 2 ** 16

/** Settles the mixes in order. Memory holds one batch, however many mixes there are. */
export async function predictMixes(game: Game, mixes: Iterable<Mix>, signal: AbortSignal): Promise<void> {
  const { table, variables } = game
  const capacity = Math.min(mostBatchRows, Math.ceil(cellsPerBatch / table.columns.length))
  const sources = table.columns.map(cellsOf)
  const buffers = table.columns.map((column) => (hasLevels(column) ? sharedInt32 : sharedFloat64)(capacity))
  let parts: { mix: Mix; values: Float64Array; at: number; from: number; to: number }[] = []
  let filled = 0

  async function flush(): Promise<void> {
    const columns = table.columns.map(
      (column, index) =>
        ({
          ...column,
          [hasLevels(column) ? 'codes' : 'values']: buffers[index].subarray(0, filled),
        }) as Column,
    )
    const predicted = await predictOutput(game, { rows: filled, columns }, signal)
    for (const { mix, values, at, from, to } of parts) {
      values.set(predicted.subarray(at, at + to - from), from)
      if (to === mix.size) mix.settle(values)
    }
    parts = []
    filled = 0
  }

  for (const mix of mixes) {
    const values = new Float64Array(mix.size)
    for (let from = 0; from < mix.size;) {
      const to = Math.min(mix.size, from + capacity - filled)
      variables.forEach((columns, variable) => {
        for (const column of columns)
          mix.write(
            variable,
            buffers[column],
            filled,
            from,
            to,
            sources[column][mix.row],
            sources[column][mix.reference],
          )
      })
      parts.push({ mix, values, at: filled, from, to })
      filled += to - from
      from = to
      if (filled === capacity) await flush()
    }
  }
  if (filled > 0) await flush()
}
