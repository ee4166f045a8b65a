import type { Finding } from '../../src-shared/api/data.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { sharedInt32 } from '../compute/shared-arrays.ts'
import { without } from '../compute/without.ts'
import { checkTable } from './checks/index.ts'
import type { Repeats } from './checks/repeats.ts'
import { columnNamed } from './columns.ts'
import type { Dataset, Feature, Target, Variable } from './dataset.ts'
import { calendarSpecsOf, featureSpecsOf, makeFeatures } from './features.ts'
import { askOfOutcome } from './outcome-question.ts'
import { applyRepairs } from './repairs.ts'
import { checkColumnNames, checkRolesAgree, columnGroupsOf } from './roles.ts'
import { settledTestOn } from './splits.ts'
import { groupCodes, markedTestRows, timesOf, usableRows, weightsOf } from './study-rows.ts'
import type { Table } from './table.ts'
import { buildTarget } from './target.ts'
import { withWildLimited } from './wild-values.ts'

/** Throws for a column or value that the table lacks, or a repair that it cannot take. The setup need not be complete. */
export function checkSetupNames(table: Table, setup: DataSetup): void {
  checkColumnNames(table, setup)
  applyRepairs(table, setup.repairs)
}

export interface BuiltDataset {
  /** Repaired, with every row and column. */
  table: Table
  /** Wild values of its target are limited, if the setup says so. */
  dataset: Dataset
  /** The target as it was recorded. */
  recorded: Target
  repeats: Repeats
  findings: Finding[]
  /** The dataset's rows that the setup's test column marks. */
  testRows: Int32Array | null
  notes: Message[]
}

/** Monthly dates have one day of the month and yearly ones one month, and such a part says nothing. */
function isIdleDatePart({ datePart, values }: Feature): boolean {
  if (datePart === null || datePart === 'days') return false
  const first = values.find((value) => !Number.isNaN(value))
  return values.every((value) => value === first || Number.isNaN(value))
}

function variablesOf(features: Feature[], groupOf: Map<string, string>): Variable[] {
  const byName = Map.groupBy(features.keys(), (at) => groupOf.get(features[at].column) ?? features[at].column)
  return Array.from(byName, ([name, members]) => ({ name, features: members }))
}

function groupsOf(
  table: Table,
  rows: Int32Array,
  { group, copies, groupsCopies }: Repeats,
  notes: Message[],
) {
  if (group !== null) return groupCodes(columnNamed(table, group), rows, notes)
  if (!copies || !groupsCopies) return null
  const codes = sharedInt32(rows.length)
  codes.set(copies.codes)
  return codes
}

export function buildDataset(imported: Table, setup: DataSetup, { lenient = false } = {}): BuiltDataset {
  checkColumnNames(imported, setup)
  if (setup.target === null)
    throw badSetup(message`Choose the column to predict[ (${remedy('choose-target')})].`)
  checkRolesAgree(setup)
  const { table, rows: passing, notes } = applyRepairs(imported, setup.repairs, { lenient })
  const rows = usableRows(table, passing, setup, notes)
  const target = buildTarget(table, columnNamed(table, setup.target), rows, setup, notes)
  const { usable, findings, repeats } = checkTable(table, rows, setup, target)
  const isUsable = new Set(usable)
  const dated = setup.calendar ? without([setup.time], [...setup.ignore, ...setup.protect]) : []
  const specs = table.columns.flatMap((column) => {
    if (dated.includes(column.name)) return calendarSpecsOf(column, rows)
    return isUsable.has(column) ? featureSpecsOf(column, rows) : []
  })
  const features = makeFeatures(table, specs, rows).filter((feature) => !isIdleDatePart(feature))
  const dataset: Dataset = {
    rows: rows.length,
    tableRows: rows,
    features,
    variables: variablesOf(features, columnGroupsOf(table, setup)),
    target: setup.limitWild ? withWildLimited(target) : target,
    weights: setup.weight === null ? null : weightsOf(columnNamed(table, setup.weight), rows),
    groups: groupsOf(table, rows, repeats, notes),
    times: timesOf(table, rows, setup),
  }
  dataset.testOn = settledTestOn(dataset, setup)
  askOfOutcome(table, setup, dataset)
  const testRows =
    setup.testColumn === null ? null : markedTestRows(columnNamed(table, setup.testColumn), rows)
  return {
    table,
    dataset,
    recorded: target,
    repeats,
    findings,
    testRows,
    notes: [...notes, ...findings.map(({ text }) => text)],
  }
}
