// Rows that were repeated by upsampling or a join, told from rows that are equal by chance.
import { mean, range, sum } from '../compute/statistics.ts'
import { kindOf } from '../targets/kinds.ts'
import { distinctCodes } from './bands.ts'
import type { Scanned, Scene } from './checks/scan.ts'
import { cellValue, hasLevels, tally, valuesAt } from './columns.ts'
import type { Target } from './dataset.ts'
import { rowKeys } from './row-keys.ts'
import type { Column } from './table.ts'

/** Of the rows, or of those of any one class. Fewer repeats flatter no score. */
const leastShare = 0.01
const fewestCopiedRows = 3
/** A row that fills more of the table is a common state. */
const largestShareOfOneRow = 0.1
const timesChance = 3
/** A column with this many values is a measurement. */
const manyValues = 20
const mostPairs = 5000

export interface Copies {
  /** Equal for the copies of one row. */
  codes: Int32Array
  /** How many rows repeat an earlier one. */
  repeats: number
  /** The features in which copies differ, as those that a join brought in do. */
  differing: string[]
}

const keysOf = (columns: Column[], rows: Int32Array) =>
  rowKeys(rows.length, columns.length, (at, place) => cellValue(columns[place], rows[at]))

/** For each row, how many others have its key. */
function twinsOf(keys: ArrayLike<number>): Int32Array {
  const { codes, count } = distinctCodes(keys)
  const sizes = new Int32Array(count)
  for (const code of codes) sizes[code]++
  return codes.map((code) => sizes[code] - 1)
}

/** Cohen's kappa is at least a half. */
const mostlyAgrees = (share: number, byChance: number) => share >= (1 + byChance) / 2

/**
 * How many rows would have a twin if a third of the columns were independent of the others, for the third that gives
 * most. It is judged by the rows that match in only one of the two parts, of which copies make none.
 */
function twinnedByChance(columns: Column[], rows: Int32Array, twins: Int32Array): number {
  const expected = range(3).map((third) => {
    const isIn = (_: Column, place: number) => Math.floor((3 * place) / columns.length) === third
    const parts = [columns.filter(isIn), columns.filter((column, place) => !isIn(column, place))]
    const [inOne, inOther] = parts.map((part) => twinsOf(keysOf(part, rows)))
    const chances = Float64Array.from(twins, (both, at) => {
      const [one, other] = [inOne[at] - both, inOther[at] - both]
      return 1 - Math.exp((-one * other) / Math.max(1, rows.length - 1 - one - other - both))
    })
    return sum(chances)
  })
  return Math.max(...expected)
}

/** Nothing but zeros and gaps in every measurement, as idle customers have. Such rows are equal by nature. */
function blankTest(features: Scanned[]): (row: number) => boolean {
  const measured = features.filter(
    ({ column, seen }) => !hasLevels(column) && seen.values.length >= manyValues,
  )
  return (row) => measured.length > 0 && measured.every(({ column }) => !cellValue(column, row))
}

/** The rows that are equal in these features and in the target, unless chance explains that. */
function copiesBy(
  features: Scanned[],
  { rows, time }: Rows,
  target: Target,
): Omit<Copies, 'differing'> | null {
  const columns = [...features.map(({ column }) => column), ...(time ? [time] : [])]
  const keys = keysOf(columns, rows)
  if (tally(keys).values.length > rows.length - fewestCopiedRows) return null
  const twins = twinsOf(keys)
  const isBlank = blankTest(features)
  const isTwinned = (at: number) =>
    twins[at] > 0 && twins[at] < largestShareOfOneRow * rows.length && !isBlank(rows[at])
  const twinned = range(rows.length).filter(isTwinned)
  const wholeKeys = rowKeys(rows.length, 2, (at, part) => (part ? target.values : keys)[at])
  const [exact, alikeInTarget] = [wholeKeys, target.values].map(twinsOf)
  const copied = twinned.filter((at) => exact[at] > 0)
  const strata = kindOf(target).strata(target)?.ofRow ?? new Float64Array(rows.length)
  const inStratum = twinsOf(strata)
  const isBeyondChance =
    new Set(copied.map((at) => wholeKeys[at])).size >= fewestCopiedRows &&
    [...Map.groupBy(copied, (at) => strata[at]).values()].some(
      (own) => sum(own.map((at) => exact[at] / (exact[at] + 1))) >= leastShare * inStratum[own[0]],
    ) &&
    mostlyAgrees(
      mean(twinned.map((at) => exact[at] / twins[at])),
      mean(twinned.map((at) => alikeInTarget[at] / rows.length)),
    ) &&
    twinned.length > timesChance * twinnedByChance(columns, rows, twins)
  if (!isBeyondChance) return null
  const { codes, count } = distinctCodes(wholeKeys.map((key, at) => (isTwinned(at) ? key : at + 0.5)))
  return { codes, repeats: rows.length - count }
}

/** Pairs of places with one key: each with the last before it. A gap is no key. */
export function pairsWithOneKey(keys: Float64Array): [number, number][] {
  const last = new Map<number, number>()
  const pairs: [number, number][] = []
  for (let at = 0; at < keys.length && pairs.length < mostPairs; at++) {
    const before = last.get(keys[at])
    if (before !== undefined) pairs.push([before, at])
    if (!Number.isNaN(keys[at])) last.set(keys[at], at)
  }
  return pairs
}

/** The features that repeat wherever `anchor` does. */
function repeatedWith(anchor: Scanned, features: Scanned[], rows: Int32Array): Scanned[] {
  const pairs = pairsWithOneKey(valuesAt(anchor.column, rows))
  return features.filter(({ column, seen, values }) => {
    const isEqual = (pair: number[]) =>
      Object.is(cellValue(column, rows[pair[0]]), cellValue(column, rows[pair[1]]))
    const byChance = sum([...seen.counts, seen.missing].map((count) => (count / values.length) ** 2))
    return mostlyAgrees(pairs.filter(isEqual).length / pairs.length, byChance)
  })
}

type Rows = Pick<Scene, 'rows' | 'features' | 'time'>

/** Copies are equal in every feature or, after a join, in most of them. */
export function findCopies(scene: Rows, target: Target): Copies | null {
  const { features, rows } = scene
  const anchors = features
    .filter(
      ({ seen, values }) => seen.values.length >= manyValues && seen.values.length < 0.99 * values.length,
    )
    .toSorted((a, b) => b.seen.values.length - a.seen.values.length)
    .slice(0, 3)
  const most = anchors
    .map((anchor) => repeatedWith(anchor, features, rows))
    .filter(({ length }) => length > features.length / 2 && length < features.length)
  for (const equal of [...most, features].filter(({ length }) => length > 1)) {
    const copies = copiesBy(equal, scene, target)
    const differing = features.filter((feature) => !equal.includes(feature))
    if (copies) return { ...copies, differing: differing.map(({ column }) => column.name) }
  }
  return null
}
