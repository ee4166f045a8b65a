import { badSetup } from '../../../src-shared/errors.ts'
import type { Estimate } from '../../../src-shared/estimate.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import type { Run } from '../../compute/run.ts'
import { indexOfLargest, mean, range } from '../../compute/statistics.ts'
import { guessesFor, guessFrom, rowLosses } from '../../targets/kinds.ts'
import type { Model } from '../../models/model.ts'
import { everyRow, hasLevels, takeTableRows, tally, valuesAt } from '../../table/columns.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Column, Table } from '../../table/table.ts'
import { pairedInterval } from '../../evaluation/intervals.ts'

export interface Disturbance {
  masked: Estimate
  shuffled: Estimate
}

const shuffles = 5

/** A number's median or a category's commonest value, in every row. Unlike a mean, it is a value that the model knows. */
function masked(column: Column, rows: number): Column {
  const cells = valuesAt(column, everyRow(rows))
  const { values, counts, missing } = tally(cells)
  if (hasLevels(column))
    return { ...column, codes: new Int32Array(rows).fill(values[indexOfLargest(counts)] ?? -1) }
  return { ...column, values: cells.fill(cells.sort()[Math.floor((rows - missing) / 2)]) }
}

/**
 * The rise in the model's own loss, as a share of the loss of guessing, when a variable's columns are masked or
 * shuffled. Nothing is refitted. `table` holds the dataset's rows, and the columns of a variable are shuffled together.
 */
export async function disturbanceLosses(
  {
    model,
    table,
    data,
    level,
    seed,
  }: { model: Model; table: Table; data: Dataset; level: number; seed: number },
  variables: string[][],
  run: Run,
): Promise<Disturbance[]> {
  const errorsWith = async (changed: Column[]) => {
    const columns = table.columns.map((column) => changed.find(({ name }) => name === column.name) ?? column)
    return rowLosses(data, (await model.predict({ rows: table.rows, columns }, run.signal)).values)
  }
  const intact = await errorsWith([])
  const relativeTo = rowLosses(data, guessesFor(data.rows, guessFrom(data)))
  if (!relativeTo.some((error) => error > 0))
    throw badSetup('The target does not vary in these rows, so no loss can be measured: check the target.')
  const lossOf = (errors: Float64Array) =>
    pairedInterval(
      data,
      errors.map((error, row) => error - intact[row]),
      level,
      { relativeTo },
    )
  const modelKey = fingerprint(
    'disturbance',
    model.fingerprint,
    intact,
    data.weights,
    data.groups,
    data.times,
    level,
    seed,
    ...table.columns.map((column) => (hasLevels(column) ? column.codes : column.values)),
  )

  async function measure(names: string[]): Promise<Float64Array> {
    const own = table.columns.filter(({ name }) => names.includes(name))
    const random = createRandom(deriveSeed(seed, 'shuffle', ...names))
    const orders = range(shuffles).map(() => shuffle(range(table.rows), random))
    const [flat, ...mixed] = await Promise.all([
      errorsWith(own.map((column) => masked(column, table.rows))),
      ...orders.map((order) => errorsWith(takeTableRows({ rows: table.rows, columns: own }, order).columns)),
    ])
    const estimates = [lossOf(flat), lossOf(intact.map((_, row) => mean(mixed.map((errors) => errors[row]))))]
    return Float64Array.from(estimates.flatMap(({ value, low, high }) => [value, low, high]))
  }

  const losses: Disturbance[] = []
  for (const names of variables) {
    run.progress({ stage: 'Masking and shuffling', done: losses.length, total: variables.length })
    const key = fingerprint(modelKey, names)
    const figures = run.cache.get(key) ?? (await measure(names))
    run.cache.set(key, figures)
    const estimateAt = (at: number) => ({ value: figures[at], low: figures[at + 1], high: figures[at + 2] })
    losses.push({ masked: estimateAt(0), shuffled: estimateAt(3) })
  }
  return losses
}
