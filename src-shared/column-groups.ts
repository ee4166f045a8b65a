import { formatList } from './format.ts'
import type { DataSetup } from './setup.ts'

/** In a member of a column group, * stands for any text. */
export const memberPattern = (member: string): RegExp =>
  new RegExp(`^${member.split(/\*+/).map(RegExp.escape).join('.*')}$`)

/** The members that the group is studied by. A protected or ignored column is none, even where a pattern takes it in. */
export function describeMembers(members: string[], { protect, ignore }: DataSetup, limit?: number): string {
  const leftOut = [...protect, ...ignore]
  const used = members.filter((member) => !leftOut.includes(member))
  const matched = leftOut.filter((column) => used.some((member) => memberPattern(member).test(column)))
  return `${formatList(used, limit) || 'no column in use'}${matched.length > 0 ? `, without ${formatList(matched, limit)}` : ''}`
}
