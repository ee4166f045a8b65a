import { badSetup, orRefusal, WinnowError } from '../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup, TestOn } from '../../src-shared/setup.ts'
import { createRandom, deriveSeed, shuffle, type Random } from '../compute/random.ts'
import { remembered } from '../compute/remembered.ts'
import { quantileOfSorted, range } from '../compute/statistics.ts'
import { kindOf } from '../targets/kinds.ts'
import { takeRows, type Dataset } from './dataset.ts'

/** Rows of a dataset, each list in rising order. */
export interface Fold {
  train: Int32Array
  test: Int32Array
}

type Rows = Pick<Dataset, 'rows' | 'target' | 'groups' | 'times' | 'testOn'>

const fewestTrainingRows = 4
const fewestSealedRows = 2

const testLaterRows = message`Test on later rows of the same groups[ (${remedy('test-on', { value: 'later-rows' })})].`
const sameBeginning = message`Every group begins at the same time, so none is later than the rest. ${testLaterRows}`
const sameTime =
  'All the rows to be split have the same time, so none is later than the rest: choose a time column with more values, or none.'

/**
 * Folds for cross-validation, fewer than `count` where the rows, groups or times allow no more. No row is tested twice.
 * With times the earliest rows are never tested.
 */
export function makeFolds(data: Rows, count: number, seed: number): Fold[] {
  requireRows(data, fewestTrainingRows)
  if (data.times && testsNewGroups(data))
    return cutInTime(makeFolds({ ...data, times: null }, count, seed), data.times, 0.5)
  if (data.times) {
    const shares = range(count).map((fold) => (fold + 1) / (count + 1))
    return foldsInTime(data, data.times, shares)
  }
  const random = createRandom(deriveSeed(seed, 'folds'))
  const groups = data.groups && rowsByGroup(data.groups)
  const parts = Math.min(count, groups?.length ?? data.rows)
  const partOf = new Int32Array(data.rows)
  if (groups) dealGroups(data, groups, Array<number>(parts).fill(1 / parts), random, partOf)
  else stratifiedOrder(data, parts, random).forEach((row, place) => (partOf[row] = place % parts))
  return range(parts).map((part) => foldOf(partOf, part))
}

/** Each fold tests one stretch of consecutive rows, and trains on all the others. */
export function unbrokenFolds(rows: number, count: number): Fold[] {
  const partOf = Int32Array.from(range(rows), (row) => Math.floor((row * count) / rows))
  return range(count).map((part) => foldOf(partOf, part))
}

/** One fold that trains on every row. */
export const everyRow = remembered(({ rows }: Rows): Fold[] => [
  { train: Int32Array.from(range(rows)), test: new Int32Array() },
])

/**
 * Folds for nested validation, whose training rows can be split again. With times only the later half is tested, since
 * a selection on the first few rows says little of one on all of them.
 */
export function outerFolds(data: Dataset, count: number, seed: number): Fold[] {
  const canSplit = ({ train }: Fold) =>
    !(orRefusal(() => makeFolds(takeRows({ ...data, features: [] }, train), 2, seed)) instanceof WinnowError)
  const folds = makeFolds(data, data.times && !testsNewGroups(data) ? 2 * count - 1 : count, seed)
    .slice(-count)
    .filter(canSplit)
  if (folds.length > 0) return folds
  throw badSetup(
    'There are too few rows, groups or times for nested validation, which splits the rows twice: use a larger table.',
  )
}

/**
 * One split with about `share` of the rows for testing. Every row is on one side, unless the tested rows must be both later
 * and of new groups: then the late rows of the other groups, and the early rows of these, are on neither.
 */
export function splitHoldout(data: Rows, share: number, seed: number): Fold {
  requireRows(data, fewestTrainingRows + fewestSealedRows)
  const wanted = Math.min(
    Math.max(Math.round(share * data.rows), fewestSealedRows),
    data.rows - fewestTrainingRows,
  )
  if (data.times && testsNewGroups(data)) {
    // This share of the groups, over this share of the time, is `share` of the rows that are used.
    const part = 1 / (1 + Math.sqrt(1 / share - 1))
    return cutInTime([splitHoldout({ ...data, times: null }, part, seed)], data.times, 1 - part)[0]
  }
  if (data.times) return foldsInTime(data, data.times, [1 - wanted / data.rows])[0]
  const random = createRandom(deriveSeed(seed, 'holdout'))
  const partOf = new Int32Array(data.rows)
  if (data.groups) dealGroups(data, rowsByGroup(data.groups), [1 - share, share], random, partOf)
  else {
    const order = stratifiedOrder(data, Math.ceil(1 / share), random)
    // A class's only row stays in training, or no model could name that class.
    const { sizes, ofRow } = strataOf(data)
    const spare = order.filter((row) => sizes[ofRow[row]] > 1)
    const from = spare.length >= 2 * wanted ? spare : order
    const start = random()
    for (let i = 0; i < wanted; i++) partOf[from[Math.floor(((i + start) * from.length) / wanted)]] = 1
  }
  return foldOf(partOf, 1)
}

const testsNewGroups = ({ groups, testOn }: Rows) => groups !== null && testOn === 'new-groups'

/** Where groups come and go, those that begin last are new and later at the cost of few rows. In a panel none does. */
export function settledTestOn(data: Rows, { testOn }: DataSetup): TestOn {
  const { rows, groups, times } = data
  if (!groups || !times || testOn !== 'new-groups') return testOn
  const begins = beginningsOfGroups(groups, times)
  const cut = quantileOfSorted(begins.toSorted(), 0.8)
  const straddling = rowsWhere(rows, (row) => begins[row] < cut && times[row] >= cut)
  const earlier = rowsWhere(rows, (row) => times[row] < cut)
  return earlier.length > 2 * straddling.length ? 'late-groups' : testOn
}

/** Folds of whole groups, which train on the earliest `share` of the rows and test on the rest. */
function cutInTime(folds: Fold[], times: Float64Array, share: number): Fold[] {
  const [cut] = cutsAt(times, [share], sameTime)
  const usable = folds
    .map(({ train, test }) => ({
      train: train.filter((row) => times[row] < cut),
      test: test.filter((row) => times[row] >= cut),
    }))
    .filter(({ train, test }) => train.length > 0 && test.length > 0)
  if (usable.length > 0) return usable
  throw badSetup(
    message`There are too few groups to test on ones that are both new and later. ${testLaterRows}`,
  )
}

function requireRows(data: Rows, fewest: number): void {
  if (data.rows >= fewest) return
  throw badSetup(
    `Only ${data.rows} usable ${data.rows === 1 ? 'row is' : 'rows are'} left, and splitting them for testing needs at least ${fewest}: use a larger table.`,
  )
}

function rowsWhere(rows: number, holds: (row: number) => boolean): Int32Array {
  const found = new Int32Array(rows)
  let count = 0
  for (let row = 0; row < rows; row++) if (holds(row)) found[count++] = row
  return found.slice(0, count)
}

const foldOf = (partOf: Int32Array, part: number): Fold => ({
  train: rowsWhere(partOf.length, (row) => partOf[row] !== part),
  test: rowsWhere(partOf.length, (row) => partOf[row] === part),
})

function strataOf({ rows, target }: Rows): { sizes: Float64Array; ofRow: Float64Array } {
  const { count, ofRow } = kindOf(target).strata(target) ?? { count: 1, ofRow: new Float64Array(rows) }
  const sizes = new Float64Array(count)
  for (const stratum of ofRow) sizes[stratum]++
  return { sizes, ofRow }
}

/** Rows with like targets lie together, so that any even sample of this order is stratified. */
function stratifiedOrder({ rows, target }: Rows, parts: number, random: Random): number[] {
  const strata = kindOf(target).strata(target)
  const keys = strata?.ofRow ?? target.values
  const order = shuffle(range(rows), random).sort((a, b) => keys[a] - keys[b])
  if (strata) return order
  const stratum = parts * Math.ceil(rows / parts / 10)
  return range(Math.ceil(rows / stratum)).flatMap((index) =>
    shuffle(order.slice(index * stratum, (index + 1) * stratum), random),
  )
}

function rowsByGroup(codes: Int32Array): number[][] {
  const groups = [...Map.groupBy(range(codes.length), (row) => codes[row]).values()]
  if (groups.length >= 2) return groups
  throw badSetup(
    'All the rows to be split are in one group, so none can be kept back for testing: choose a group column with more values, or none.',
  )
}

/** Roughly the largest groups first, each to the part that is furthest short of its share of the group's strata. */
function dealGroups(data: Rows, groups: number[][], shares: number[], random: Random, partOf: Int32Array) {
  const { sizes, ofRow } = strataOf(data)
  const parts = shares.map((share) => ({ share, rows: 0, stratumRows: new Float64Array(sizes.length) }))
  const order = groups
    .map((rows) => ({ rows, key: rows.length * (0.5 + random()) }))
    .sort((a, b) => b.key - a.key)
  order.forEach(({ rows }, place) => {
    const fullness = parts.map(({ share, stratumRows, rows: held }) => {
      let full = (held + rows.length / 2) / data.rows
      for (const row of rows) full += stratumRows[ofRow[row]] / sizes[ofRow[row]] / rows.length
      return full / share
    })
    const empty = range(parts.length).filter((part) => parts[part].rows === 0)
    const chosen = empty.length === order.length - place ? empty[0] : fullness.indexOf(Math.min(...fullness))
    parts[chosen].rows += rows.length
    for (const row of rows) {
      parts[chosen].stratumRows[ofRow[row]]++
      partOf[row] = chosen
    }
  })
}

/** The times nearest to these shares of the rows at which no equal times are parted. */
function cutsAt(times: Float64Array, shares: number[], refusal: Message): number[] {
  const sorted = times.toSorted()
  const changes = range(times.length).filter((place) => place > 0 && sorted[place] !== sorted[place - 1])
  if (changes.length === 0) throw badSetup(refusal)
  const nearestChange = (place: number) =>
    changes.reduce((best, other) => (Math.abs(other - place) < Math.abs(best - place) ? other : best))
  return [...new Set(shares.map((share) => sorted[nearestChange(share * times.length)]))]
}

/** Each fold trains on what came before its cut, and tests the rows, or whole groups, that begin before the next cut. */
function foldsInTime({ rows, groups, testOn }: Rows, times: Float64Array, shares: number[]): Fold[] {
  const begins = groups && testOn === 'late-groups' ? beginningsOfGroups(groups, times) : times
  const cuts = cutsAt(begins, shares, begins === times ? sameTime : sameBeginning)
  return cuts.map((cut, fold) => ({
    train: rowsWhere(rows, (row) => times[row] < cut),
    test: rowsWhere(rows, (row) => begins[row] >= cut && begins[row] < (cuts[fold + 1] ?? Infinity)),
  }))
}

function beginningsOfGroups(groups: Int32Array, times: Float64Array): Float64Array {
  const earliest = new Map<number, number>()
  groups.forEach((group, row) => earliest.set(group, Math.min(times[row], earliest.get(group) ?? Infinity)))
  return times.map((_, row) => earliest.get(groups[row]) as number)
}
