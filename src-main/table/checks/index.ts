import type { Finding } from '../../../src-shared/api/data.ts'
import { targetsOf, type DataSetup } from '../../../src-shared/setup.ts'
import { columnNamed } from '../columns.ts'
import type { Target } from '../dataset.ts'
import { candidateColumns, columnGroupsOf } from '../roles.ts'
import type { Column, Table } from '../table.ts'
import { duplicateFindings } from './duplicates.ts'
import { leakFindings } from './leaks.ts'
import { checkRepeats, type Repeats } from './repeats.ts'
import { fewRowsFindings, rareClassFindings, timeOrderFindings, unevenWeightFindings } from './rows.ts'
import { samplePlaces, scan, type Scanned, type Scene } from './scan.ts'
import { suspectValueFindings } from './suspect-values.ts'
import { flawOf, leftOutFinding, type Flaw } from './unusable.ts'

export interface Checked {
  /** The columns that become features. */
  usable: Column[]
  findings: Finding[]
  repeats: Repeats
}

/** The checks before any run. Constant, identifier and free-text columns are left out, and repeated rows grouped. */
export function checkTable(table: Table, rows: Int32Array, setup: DataSetup, target: Target | null): Checked {
  const sample = samplePlaces(rows.length, table.columns.length)
  const scanAll = (columns: Column[]) => columns.map((column) => scan(column, rows, sample))
  const named = (names: (string | null)[]) =>
    scanAll(table.columns.filter(({ name }) => names.includes(name)))
  const groupOf = columnGroupsOf(table, setup)
  const wanted = new Set([...setup.keep, ...setup.include])

  const candidates = scanAll(candidateColumns(table, setup))
  const { usable = [], ...flawed } = Object.groupBy(candidates, (scanned) => {
    const { name } = scanned.column
    const isWanted = wanted.has(name) || wanted.has(groupOf.get(name) ?? name)
    return (isWanted ? null : flawOf(scanned, table, rows, setup.event !== null)) ?? 'usable'
  })
  const time = setup.time === null ? null : columnNamed(table, setup.time)
  const whole: Scene = { setup, rows, sample, features: usable, time, target }
  const { findings: ofRepeats, ...repeats } = checkRepeats(whole, [...candidates, ...named(setup.ignore)])
  const apartFromGroup = (some: Scanned[]) => some.filter(({ column }) => column.name !== repeats.group)
  const features = apartFromGroup(usable)
  const scene = { ...whole, features }
  const eachTarget = target?.parts?.map((part) => ({ ...scene, target: part })) ?? [scene]
  const findings = [
    ...eachTarget.flatMap(leakFindings),
    ...ofRepeats,
    ...timeOrderFindings(scene),
    ...unevenWeightFindings(scene, table),
    ...eachTarget.flatMap(rareClassFindings),
    ...fewRowsFindings(scene),
    ...Object.entries(flawed).flatMap(([flaw, some]) => {
      const names = apartFromGroup(some).map(({ column }) => column.name)
      return names.length > 0 ? leftOutFinding(flaw as Flaw, names, setup) : []
    }),
    ...duplicateFindings(scene),
    ...suspectValueFindings(scene, [...named(targetsOf(setup)), ...features]),
  ]
  return { usable: features.map(({ column }) => column), findings, repeats }
}
