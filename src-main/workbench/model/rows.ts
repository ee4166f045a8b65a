import type { RowChoice } from '../../../src-shared/api/model.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { createRandom, shuffle } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import type { Model } from '../../models/model.ts'
import { takeTableRows } from '../../table/columns.ts'
import { applyRepairs } from '../../table/repairs.ts'
import type { Table } from '../../table/table.ts'
import type { OpenProject } from '../context.ts'

/** `sampled` holds the rows that a sample is drawn from; by default all. */
export function chosenRows(
  choice: RowChoice | undefined,
  count: number,
  seed: number,
  sampled?: ArrayLike<number>,
): number[] {
  if (!choice) return range(count)
  if ('sample' in choice)
    return shuffle(Array.from(sampled ?? range(count)), createRandom(seed))
      .slice(0, choice.sample)
      .sort((a, b) => a - b)
  const highest = Array.isArray(choice)
    ? choice.reduce((a, b) => Math.max(a, b))
    : Math.max(choice.first, choice.last)
  if (highest >= count)
    throw new WinnowError(
      'bad-request',
      `There is no row ${highest}: the table has ${countOf(count, 'row')}, counted from 0 to ${count - 1}.`,
    )
  return Array.isArray(choice)
    ? choice
    : range(choice.last - choice.first + 1).map((place) => choice.first + place)
}

/** The given rows of the columns that the model reads. */
export function modelRows({ inputs }: Pick<Model, 'inputs'>, table: Table, rows: ArrayLike<number>): Table {
  const read = new Set(inputs)
  return takeTableRows(
    { rows: table.rows, columns: table.columns.filter(({ name }) => read.has(name)) },
    rows,
  )
}

/** Another file's table with the project's repairs, for the columns that it has. No row is filtered out. */
export function repairedLike({ setup }: OpenProject, table: Table): Table {
  const has = new Set(table.columns.map(({ name }) => name))
  const repairs = setup.repairs.filter(({ kind, column }) => kind !== 'row-filter' && has.has(column))
  return applyRepairs(table, repairs, { lenient: true }).table
}
