import { memberPattern } from '../../src-shared/column-groups.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { targetsOf, type DataSetup } from '../../src-shared/setup.ts'
import { columnNamed, hasLevels } from './columns.ts'
import type { Column, Table } from './table.ts'
import { quoted } from './wording.ts'

const singleRoles = {
  target: 'the target',
  exposure: 'the exposure',
  event: 'the event',
  group: 'the group',
  time: 'the time',
  weight: 'the weight',
  testColumn: 'the mark of the test rows',
} as const

const rolesOf = (setup: DataSetup) => [
  ...(Object.keys(singleRoles) as (keyof typeof singleRoles)[]).flatMap((role) => {
    const name = setup[role]
    return name === null ? [] : [{ name, purpose: singleRoles[role] }]
  }),
  ...setup.otherTargets.map((name) => ({ name, purpose: 'another target' })),
]

function membersOf(table: Table, { name, members }: DataSetup['columnGroups'][number]): string[] {
  const names = table.columns.map((column) => column.name)
  return members.flatMap((member) => {
    if (!member.includes('*') || names.includes(member))
      return columnNamed(table, member, `for the column group ${quoted(name)}`).name
    const pattern = memberPattern(member)
    const matches = names.filter((column) => pattern.test(column))
    if (matches.length === 0)
      throw badSetup(`No column matches ${quoted(member)} in the column group ${quoted(name)}.`)
    return matches
  })
}

/** The name of the column group that each grouped column is in. */
export function columnGroupsOf(table: Table, setup: DataSetup): Map<string, string> {
  const groupOf = new Map<string, string>()
  for (const group of setup.columnGroups) {
    const members = membersOf(table, group)
    if (!members.includes(group.name) && table.columns.some(({ name }) => name === group.name))
      throw badSetup(`The column group ${quoted(group.name)} has the name of a column. Give it another.`)
    for (const member of members) {
      const other = groupOf.get(member) ?? group.name
      if (other !== group.name)
        throw badSetup(
          `${quoted(member)} is in both ${quoted(other)} and ${quoted(group.name)}. Leave it in one column group.`,
        )
      groupOf.set(member, group.name)
    }
  }
  return groupOf
}

/** Two entries of one name make one group, so `columnGroupsOf` lets a column stand in both. */
export function checkGroupsApart(table: Table, groups: DataSetup['columnGroups']): void {
  const groupOf = new Map<string, string>()
  for (const group of groups)
    for (const member of new Set(membersOf(table, group))) {
      const other = groupOf.get(member)
      if (other !== undefined)
        throw badSetup(`${quoted(member)} is already in the column group ${quoted(other)}.`)
      groupOf.set(member, group.name)
    }
}

export function checkColumnNames(table: Table, setup: DataSetup): void {
  const known = new Set(table.columns.map(({ name }) => name))
  const check = (name: string, purpose: string) => known.has(name) || columnNamed(table, name, purpose)
  for (const { name, purpose } of rolesOf(setup)) check(name, `to use as ${purpose}`)
  const groupNames = new Set(columnGroupsOf(table, setup).values())
  const lists = {
    ignore: setup.ignore,
    keep: setup.keep.filter((name) => !groupNames.has(name)),
    include: setup.include,
    protect: setup.protect,
    repair: setup.repairs.map(({ column }) => column),
  }
  for (const [verb, names] of Object.entries(lists)) for (const name of names) check(name, `to ${verb}`)
}

export function checkRolesAgree(setup: DataSetup): void {
  const roles = rolesOf(setup)
  const clash = (name: string, first: string, second: string) =>
    badSetup(`${quoted(name)} cannot be both ${first} and ${second}. Give it one role.`)
  for (const role of roles) {
    const first = roles.find(({ name }) => name === role.name)
    if (first && first !== role) throw clash(role.name, first.purpose, role.purpose)
    // The time's weekday and month are features, and can be pinned.
    if (setup.keep.includes(role.name) && role.name !== setup.time)
      throw clash(role.name, role.purpose, 'a kept feature')
  }
  for (const [names, role] of [
    [setup.ignore, 'ignored'],
    [setup.protect, 'protected'],
  ] as const) {
    const target = targetsOf(setup).find((name) => names.includes(name))
    if (target !== undefined) throw clash(target, 'the target', role)
    const kept = setup.keep.find((name) => names.includes(name))
    if (kept !== undefined) throw clash(kept, 'kept', role)
  }
}

/** The columns that have no other role, and so are features unless a check leaves them out. */
export function candidateColumns(table: Table, setup: DataSetup): Column[] {
  const taken = new Set([...rolesOf(setup).map(({ name }) => name), ...setup.ignore, ...setup.protect])
  return table.columns.filter((column) => !taken.has(column.name) && !(hasLevels(column) && column.images))
}
