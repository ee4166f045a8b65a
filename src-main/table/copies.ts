// Rows that were repeated by upsampling or a join, told from rows that are equal by chance.
import { mean, range, sum } from '../compute/statistics.ts'
import { kindOf } from '../targets/kinds.ts'
import { distinctCodes } from './bands.ts'
import type { Scanned, Scene } from './checks/scan.ts'
import { cellValue, hasLevels, tally, valuesAt, type Tally } from './columns.ts'
import type { Target } from './dataset.ts'
import { rowKeys } from './row-keys.ts'
import type { Column } from './table.ts'

/** Of the rows, or of those of any one class. Fewer repeats flatter no score. */
const leastShare = 0.01
const fewestCopiedRows = 3
/** A row that fills more of the table is a common state, unless it has measurements and always the same target. */
const largestShareOfOneRow = 0.1
const timesChance = 3
/** A column with this many values is a measurement. */
const manyValues = 20
const mostPairs = 5000
/** A join is looked for in the first rows and features. */
const searched = { rows: 20_000, features: 50 }
/** Two features that repeat together may be one thing in two forms, such as an age and a year of birth. */
const fewestInAMinority = 3
// Degrees of agreement, as Cohen's kappa.
const mostly = 0.5
const always = 0.98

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

const kappaOf = (share: number, byChance: number) => (share - byChance) / (1 - byChance)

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

type Rows = Pick<Scene, 'rows' | 'features' | 'time'>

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
  const wholeKeys = rowKeys(rows.length, 2, (at, part) => (part ? target.values : keys)[at])
  const [exact, alikeInTarget] = [wholeKeys, target.values].map(twinsOf)
  const measured = features.filter(
    ({ column, seen }) => !hasLevels(column) && seen.values.length >= manyValues,
  )
  // Nothing but zeros and gaps in every measurement, as idle customers have. Such rows are equal by nature.
  const isBlank = (at: number) =>
    measured.length > 0 && measured.every(({ column }) => !cellValue(column, rows[at]))
  const isCommonState = (at: number) =>
    twins[at] >= largestShareOfOneRow * rows.length && (measured.length < 2 || exact[at] < twins[at])
  const isTwinned = (at: number) => twins[at] > 0 && !isCommonState(at) && !isBlank(at)
  const twinned = range(rows.length).filter(isTwinned)
  const copied = twinned.filter((at) => exact[at] > 0)
  const strata = kindOf(target).strata(target)?.ofRow ?? new Float64Array(rows.length)
  const inStratum = twinsOf(strata)
  const isBeyondChance =
    new Set(copied.map((at) => wholeKeys[at])).size >= fewestCopiedRows &&
    [...Map.groupBy(copied, (at) => strata[at]).values()].some(
      (own) => sum(own.map((at) => exact[at] / (exact[at] + 1))) >= leastShare * inStratum[own[0]],
    ) &&
    kappaOf(
      mean(twinned.map((at) => exact[at] / twins[at])),
      mean(twinned.map((at) => alikeInTarget[at] / rows.length)),
    ) >= mostly &&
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

/** Cohen's kappa of the two values of each pair, where all the values are `seen` so often. */
function agreementIn(pairs: number[][], valueAt: (at: number) => number, seen: Tally): number {
  const counts = [...seen.counts, seen.missing]
  const byChance = sum(counts.map((count) => count ** 2)) / sum(counts) ** 2
  const share = pairs.filter(([a, b]) => Object.is(valueAt(a), valueAt(b))).length / pairs.length
  return kappaOf(share, byChance)
}

/**
 * Sets of features that repeat together with the target, as one side of a join does. A minority of the features must do
 * so without fail and in many small sets, since the traits of a product repeat too, and often with one outcome.
 */
function joinedSides({ features, rows }: Rows, target: Target): Scanned[][] {
  const first = rows.subarray(0, searched.rows)
  const outcomes = tally(target.values.subarray(0, first.length))
  const ofTarget = (pairs: number[][]) => agreementIn(pairs, (at) => target.values[at], outcomes)
  const anchors = features
    .filter(({ seen }) => seen.values.length >= manyValues)
    .slice(0, searched.features)
    .map(({ column, seen }) => ({ seen, pairs: pairsWithOneKey(valuesAt(column, first)) }))
    .filter(({ pairs }) => pairs.length >= fewestCopiedRows && ofTarget(pairs) >= mostly)
    .toSorted((a, b) => b.seen.values.length - a.seen.values.length)
    .slice(0, 3)
  return anchors.flatMap(({ pairs, seen }) => {
    const side = features.filter(
      (one) => agreementIn(pairs, (at) => cellValue(one.column, rows[at]), one.seen) >= mostly,
    )
    if (side.length > features.length / 2) return side.length < features.length ? [side] : []
    if (side.length < fewestInAMinority || seen.values.length ** 2 < rows.length) return []
    const columns = side.map(({ column }) => column)
    return ofTarget(pairsWithOneKey(keysOf(columns, first))) > always ? [side] : []
  })
}

/** Copies are equal in every feature or, after a join, in those of its one side. */
export function findCopies(scene: Rows, target: Target): Copies | null {
  const { features } = scene
  for (const equal of [...joinedSides(scene, target), features].filter(({ length }) => length > 1)) {
    const copies = copiesBy(equal, scene, target)
    const differing = features.filter((feature) => !equal.includes(feature))
    if (copies) return { ...copies, differing: differing.map(({ column }) => column.name) }
  }
  return null
}
