// Of columns that serve alike, the dearer goes first. Names decide only between equal costs.
import { copiesAmong } from '../table/checks/duplicates.ts'
import { samplePlaces, scan } from '../table/checks/scan.ts'
import type { Dataset } from '../table/dataset.ts'
import type { Table } from '../table/table.ts'
import type { Terms } from './path.ts'

/** Copies tie whatever their totals say, since trees give one of them all the credit. */
export function findCopies(table: Table, { variables, tableRows }: Dataset): string[][] {
  const studied = new Set(variables.map(({ name }) => name))
  const columns = table.columns.filter(({ name }) => studied.has(name))
  const sample = samplePlaces(tableRows.length, columns.length)
  return copiesAmong(
    columns.map((column) => scan(column, tableRows, sample)),
    tableRows,
  )
}

const costOf = ({ costs }: Terms, name: string) => costs.get(name) ?? 0

/** `ranked` is weakest first. Those that tie, and can go, change places among themselves. */
export function dearerFirst<Item extends { name: string }>(
  ranked: Item[],
  terms: Terms,
  importanceOf: (item: Item) => number,
): Item[] {
  const familyOf = new Map(terms.copies.flatMap((family) => family.map((name) => [name, family] as const)))
  function reorder(items: Item[], tieOf: (item: Item) => unknown): Item[] {
    const keyOf = (item: Item) => (terms.pinned.includes(item.name) ? item : tieOf(item))
    const ties = Map.groupBy(items, keyOf)
    for (const tie of ties.values()) tie.sort((a, b) => costOf(terms, b.name) - costOf(terms, a.name))
    return items.map((item) => ties.get(keyOf(item))?.shift() as Item)
  }
  const byImportance = reorder(ranked, (item) => Math.round(1e9 * importanceOf(item)))
  return reorder(byImportance, (item) => familyOf.get(item.name) ?? item)
}

const copiesOf = ({ copies }: Terms, column: string, among: string[]) =>
  (copies.find((family) => family.includes(column)) ?? []).filter((name) => among.includes(name))

export const cheaperCopy = (terms: Terms, column: string, kept: string[]): string | undefined =>
  copiesOf(terms, column, kept).find((copy) => costOf(terms, copy) < costOf(terms, column))

/** All that costs change in a selection. */
export const dearerCopies = (terms: Terms): string[] =>
  terms.copies.flatMap((family) => family.filter((name) => cheaperCopy(terms, name, family) !== undefined))

/** Whether a removal was decided before the costs were what they are. */
export const leavesDearerCopy = (terms: Terms, removed: string[], left: string[]): boolean =>
  left.some((name) => !terms.pinned.includes(name) && cheaperCopy(terms, name, removed) !== undefined)
