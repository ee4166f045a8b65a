import type { Finding } from '../../../src-shared/api/data.ts'
import { targetsOf, type DataSetup } from '../../../src-shared/setup.ts'
import type { Target } from '../dataset.ts'
import { candidateColumns, columnGroupsOf } from '../roles.ts'
import type { Column, Table } from '../table.ts'
import { duplicateFindings } from './duplicates.ts'
import { leakFindings } from './leaks.ts'
import {
  entityFindings,
  fewRowsFindings,
  rareClassFindings,
  repeatedRowFindings,
  timeOrderFindings,
} from './rows.ts'
import { samplePlaces, scan, type Scanned, type Scene } from './scan.ts'
import { suspectValueFindings } from './suspect-values.ts'
import { flawOf, leftOutFinding, type Flaw } from './unusable.ts'

export interface Checked {
  /** The columns that become features. */
  usable: Column[]
  findings: Finding[]
}

/** The checks before any run. They warn; only constant, identifier and free-text columns are left out. */
export function checkTable(table: Table, rows: Int32Array, setup: DataSetup, target: Target | null): Checked {
  const sample = samplePlaces(rows.length, table.columns.length)
  const scanAll = (columns: Column[]) => columns.map((column) => scan(column, rows, sample))
  const named = (names: (string | null)[]) =>
    scanAll(table.columns.filter(({ name }) => names.includes(name)))
  const groupOf = columnGroupsOf(table, setup)
  const wanted = new Set([...setup.keep, ...setup.include])

  const features: Scanned[] = []
  const leftOut = new Map<Flaw, string[]>()
  for (const scanned of scanAll(candidateColumns(table, setup))) {
    const { name } = scanned.column
    const flaw =
      wanted.has(name) || wanted.has(groupOf.get(name) ?? name)
        ? null
        : flawOf(scanned, rows, setup.event !== null)
    if (flaw) leftOut.set(flaw, [...(leftOut.get(flaw) ?? []), name])
    else features.push(scanned)
  }
  const scene: Scene = { setup, rows, sample, features, target }
  const eachTarget = target?.parts?.map((part) => ({ ...scene, target: part })) ?? [scene]
  const findings = [
    ...eachTarget.flatMap(leakFindings),
    ...entityFindings(scene, [...features, ...named(setup.ignore)]),
    ...timeOrderFindings(scene),
    ...eachTarget.flatMap(rareClassFindings),
    ...fewRowsFindings(scene),
    ...Array.from(leftOut, ([flaw, names]) => leftOutFinding(flaw, names, setup)),
    ...duplicateFindings(scene),
    ...repeatedRowFindings(scene),
    ...suspectValueFindings(scene, [...named(targetsOf(setup)), ...features]),
  ]
  return { usable: features.map(({ column }) => column), findings }
}
