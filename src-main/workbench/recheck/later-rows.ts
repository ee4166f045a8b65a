import { badRequest } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Message } from '../../../src-shared/message.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { columnNamed, valuesAt } from '../../table/columns.ts'
import { columnsBehind, columnsOfTarget } from '../../table/dataset.ts'
import { makeFeatures, makeTarget } from '../../table/features.ts'
import { findKnownRows, type SharedColumn } from '../../table/known-rows.ts'
import { applyRepairs } from '../../table/repairs.ts'
import type { Table } from '../../table/table.ts'
import { quoted, quotedList } from '../../table/wording.ts'
import type { Study } from '../study.ts'

const fewestNewRows = 20

export interface LaterRows {
  /** After the project's repairs. */
  table: Table
  has(column: string): boolean
  /** The rows that pass the filters, without those of the first file where enough are left. */
  rows: Int32Array
  /** How many of them the first file has all the same. */
  knownRows: number
  /** The project's setup, without what names a column that this file lacks. */
  setup: Setup
}

function setupWithin(study: Study, has: (column: string) => boolean): Setup {
  const { setup, all } = study
  const ifThere = (column: string | null) => (column !== null && has(column) ? column : null)
  const variables = all.variables.map(({ name, features }) => ({
    name,
    members: columnsBehind(all, features).filter(has),
  }))
  const present = variables.filter(({ members }) => members.length > 0)
  const used = present.flatMap(({ members }) => members)
  return {
    ...setup,
    task: all.target.parts ? setup.task : all.target.task,
    exposure: ifThere(setup.exposure),
    group: ifThere(study.repeats.group),
    time: ifThere(setup.time),
    weight: ifThere(setup.weight),
    testColumn: null,
    ignore: setup.ignore.filter(has),
    protect: setup.protect.filter(has),
    include: used,
    keep: setup.keep.filter(
      (name) => used.includes(name) || present.some((variable) => variable.name === name),
    ),
    columnGroups: present.filter(({ name }) => setup.columnGroups.some((group) => group.name === name)),
    repairs: setup.repairs.filter(({ column }) => has(column)),
  }
}

/** An export often starts again from the first row, and the models would be scored on what they were fitted to. */
function withoutKnownRows(
  study: Study,
  { table, rows, has }: Pick<LaterRows, 'table' | 'rows' | 'has'>,
  kept: string[],
  notes: Message[],
) {
  const { all, setup } = study
  const [first, ...others] = columnsOfTarget(all.target)
  const lacking = others.find((column) => !has(column))
  if (has(first) && lacking !== undefined)
    throw badRequest(
      `This file has ${quoted(first)} but lacks ${quoted(lacking)}, without which it cannot be scored. Add that column.`,
    )
  const inBoth = (read: (from: Table, at: Int32Array) => Float64Array): SharedColumn => ({
    first: read(study.table, all.tableRows),
    later: read(table, rows),
  })
  const featuresOf = (isKept: boolean) =>
    all.features
      .filter(({ column }) => has(column) && kept.includes(column) === isKept)
      .map((spec) => ({ first: spec.values, later: makeFeatures(table, [spec], rows)[0].values }))
  const { time } = setup
  const outcome = [
    ...(has(first) ? [inBoth((from, at) => makeTarget(from, all.target, at).values)] : []),
    ...(time !== null && has(time) ? [inBoth((from, at) => valuesAt(columnNamed(from, time), at))] : []),
  ]
  const isKnown = findKnownRows({ outcome, kept: featuresOf(true), removed: featuresOf(false) })
  if (!isKnown) return { rows, knownRows: 0 }
  const fresh = rows.filter((_, at) => !isKnown[at])
  const repeated = rows.length - fresh.length
  if (fresh.length < fewestNewRows) return { rows, knownRows: repeated }
  notes.push(`Left out ${countOf(repeated, 'row')} that the first file has too.`)
  return { rows: fresh, knownRows: 0 }
}

/** Prepares a later file as the project's own was prepared. */
export function laterRows(
  study: Study,
  file: string,
  imported: Table,
  needed: string[],
  notes: Message[],
): LaterRows {
  const names = new Set(imported.columns.map(({ name }) => name))
  const has = (column: string) => names.has(column)
  const filtered = study.setup.repairs.filter(({ kind }) => kind === 'row-filter').map(({ column }) => column)
  for (const [columns, why] of [
    [needed, 'the final choice keeps'],
    [filtered, 'the project filters its rows by'],
  ] as const) {
    const lacking = columns.filter((column) => !has(column))
    if (lacking.length > 0)
      throw badRequest(
        `${file} lacks ${quotedList(lacking)}, which ${why}. Choose a file with the first file's column names.`,
      )
  }
  const setup = setupWithin(study, has)
  const { table, rows, notes: repairs } = applyRepairs(imported, setup.repairs, { lenient: true })
  notes.push(...repairs)
  return { table, has, setup, ...withoutKnownRows(study, { table, has, rows }, needed, notes) }
}
