import { badSetup } from '../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { checkTable } from './checks/index.ts'
import { columnNamed, valuesAt } from './columns.ts'
import type { Dataset, Feature, Variable } from './dataset.ts'
import { featureSpecsOf, makeFeatures } from './features.ts'
import { askOfOutcome } from './outcome-question.ts'
import { applyRepairs } from './repairs.ts'
import { checkColumnNames, checkRolesAgree, columnGroupsOf } from './roles.ts'
import { groupCodes, markedTestRows, usableRows } from './study-rows.ts'
import type { Table } from './table.ts'
import { buildTarget } from './target.ts'

/** Throws for a column or value that the table lacks, or a repair that it cannot take. The setup need not be complete. */
export function checkSetupNames(table: Table, setup: DataSetup): void {
  checkColumnNames(table, setup)
  applyRepairs(table, setup.repairs)
}

export interface BuiltDataset {
  /** Repaired, with every row and column. */
  table: Table
  dataset: Dataset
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

export function buildDataset(imported: Table, setup: DataSetup, { lenient = false } = {}): BuiltDataset {
  checkColumnNames(imported, setup)
  if (setup.target === null)
    throw badSetup(message`Choose the column to predict[ (${remedy('choose-target')})].`)
  checkRolesAgree(setup)
  const { table, rows: passing, notes } = applyRepairs(imported, setup.repairs, { lenient })
  const rows = usableRows(table, passing, setup, notes)
  const target = buildTarget(table, columnNamed(table, setup.target), rows, setup, notes)
  const { usable, findings } = checkTable(table, rows, setup, target)
  const specs = usable.flatMap((column) => featureSpecsOf(column, rows))
  const features = makeFeatures(table, specs, rows).filter((feature) => !isIdleDatePart(feature))
  const dataset: Dataset = {
    rows: rows.length,
    tableRows: rows,
    features,
    variables: variablesOf(features, columnGroupsOf(table, setup)),
    target,
    weights: setup.weight === null ? null : valuesAt(columnNamed(table, setup.weight), rows),
    groups: setup.group === null ? null : groupCodes(columnNamed(table, setup.group), rows, notes),
    times: setup.time === null ? null : valuesAt(columnNamed(table, setup.time), rows),
  }
  askOfOutcome(table, setup, dataset)
  const testRows =
    setup.testColumn === null ? null : markedTestRows(columnNamed(table, setup.testColumn), rows)
  return { table, dataset, testRows, notes: [...notes, ...findings.map(({ text }) => text)] }
}
