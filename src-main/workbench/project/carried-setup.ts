import { memberPattern } from '../../../src-shared/column-groups.ts'
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import type { Repair } from '../../../src-shared/repairs.ts'
import { defaultSetup, type Setup } from '../../../src-shared/setup.ts'
import { applyRepairs } from '../../table/repairs.ts'
import type { Table } from '../../table/table.ts'

/** What still applies of a setup, once another sheet or header has given the table other columns. */
export function carriedSetup(setup: Setup, table: Table): Setup {
  const names = new Set(table.columns.map(({ name }) => name))
  const one = (name: string | null) => (name !== null && names.has(name) ? name : null)
  const some = (list: string[]) => list.filter((name) => names.has(name))
  const matches = (member: string) => names.values().some((name) => memberPattern(member).test(name))
  const columnGroups = setup.columnGroups
    .map(({ name, members }) => ({ name, members: members.filter(matches) }))
    .filter(({ name, members }) => members.length > 0 && (members.includes(name) || !names.has(name)))
  const isVariable = (name: string) => names.has(name) || columnGroups.some((group) => group.name === name)
  const repairs: Repair[] = []
  for (const repair of setup.repairs)
    if (!(orRefusal(() => applyRepairs(table, [...repairs, repair])) instanceof WinnowError))
      repairs.push(repair)

  const { target, otherTargets, exposure, event } = setup
  const hasOutcome = [target, ...otherTargets, exposure, event].every((name) => one(name) === name)
  const { task, positiveClass, order, horizon, tolerance } = defaultSetup
  return {
    ...setup,
    ...(!hasOutcome && { task, positiveClass, order, horizon, tolerance }),
    target: one(target),
    otherTargets: one(target) === null ? [] : some(otherTargets),
    exposure: one(target) && one(exposure),
    event: one(target) && one(event),
    group: one(setup.group),
    time: one(setup.time),
    weight: one(setup.weight),
    testColumn: one(setup.testColumn),
    ignore: some(setup.ignore),
    include: some(setup.include),
    protect: some(setup.protect),
    keep: setup.keep.filter(isVariable),
    costs: setup.costs.filter(({ column }) => isVariable(column)),
    monotone: setup.monotone.filter(({ column }) => names.has(column)),
    columnGroups,
    repairs,
  }
}
