import type { RowChoice } from '../../../src-shared/api/model.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { createRandom, shuffle } from '../../compute/random.ts'
import { highest, range } from '../../compute/statistics.ts'
import type { Model } from '../../models/model.ts'
import { takeTableRows } from '../../table/columns.ts'
import { applyRepairs } from '../../table/repairs.ts'
import type { Table } from '../../table/table.ts'
import type { OpenProject } from '../context.ts'
import type { Study } from '../study.ts'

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
  const last = highest(Array.isArray(choice) ? choice : [choice.first, choice.last])
  if (last >= count)
    throw badRequest(
      `There is no row ${last}: the table has ${countOf(count, 'row')}, counted from 0 to ${count - 1}.`,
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

/** A table with the project's repairs, for the columns that it has. No row is filtered out. */
export function repairedLike({ setup }: OpenProject, table: Table): Table {
  const has = new Set(table.columns.map(({ name }) => name))
  const repairs = setup.repairs.filter(({ kind, column }) => kind !== 'row-filter' && has.has(column))
  return applyRepairs(table, repairs, { lenient: true }).table
}

/** The model's columns in the file's order, with the study's groups of columns as one. */
export function variablesOf(inputs: string[], { table, all }: Study): { name: string; columns: string[] }[] {
  const groupOf = new Map(
    all.variables.flatMap(({ name, features }) =>
      features.map((index) => [all.features[index].column, name] as const),
    ),
  )
  const read = new Set(inputs)
  const columns = table.columns.map(({ name }) => name).filter((name) => read.has(name))
  return Array.from(
    Map.groupBy(columns, (name) => groupOf.get(name) ?? name),
    ([name, own]) => ({ name, columns: own }),
  )
}
