import { indexOfLargest } from '../compute/statistics.ts'
import { widthOf, type Model } from '../models/model.ts'
import { takeTableRows } from '../table/columns.ts'
import type { Table } from '../table/table.ts'
import { columnsNamed } from './cells.ts'

/** The index of the likeliest class and its probability, or the (first) predicted number. */
export interface Answer {
  class: number | null
  value: number
}

/** Null for a row that the model gives no number for. */
export async function answersFor(
  model: Model,
  table: Table,
  rows: readonly number[],
  signal: AbortSignal,
): Promise<(Answer | null)[]> {
  const inputs = takeTableRows({ ...table, columns: columnsNamed(table, model.inputs) }, rows)
  const { values } = await model.predict(inputs, signal)
  const width = widthOf(model)
  return rows.map((_, place) => {
    const own = values.subarray(place * width, (place + 1) * width)
    const likeliest = model.classes && indexOfLargest(own)
    const value = own[likeliest ?? 0]
    return Number.isFinite(value) ? { class: likeliest, value } : null
  })
}
