// Whether rows that follow each other in the file are alike, as those of a series are, and not just sorted.
import { createRandom, shuffle } from '../compute/random.ts'
import { range } from '../compute/statistics.ts'
import { chiSquaredTail } from '../compute/tail-probabilities.ts'
import { bandsOf, distinctCodes } from './bands.ts'
import { wordsOf } from './checks/scan.ts'
import type { Dataset, Feature } from './dataset.ts'
import { rowKeys } from './row-keys.ts'

type Values = Pick<Feature, 'levels' | 'values'>

const bands = 4
/** Of calling the rows alike where they are not. */
const chance = 0.001

/** The p-value of a column staying in its band from one row to the next more often in the file than in `order`. */
function chanceOfLikeness(column: Values, order: number[]): number {
  const { ofRow } = bandsOf(column, bands)
  let [inFile, inOrder] = [0, 0]
  for (let at = 1; at < order.length; at++) {
    inFile += Number(ofRow[at] === ofRow[at - 1])
    inOrder += Number(ofRow[order[at]] === ofRow[order[at - 1]])
  }
  const varianceOf = (stays: number) => stays * (1 - stays / order.length)
  if (inFile <= inOrder) return 1
  return chiSquaredTail((inFile - inOrder) ** 2 / (varianceOf(inFile) + varianceOf(inOrder)), 1) / 2
}

function isSortedBy({ levels, values }: Values): boolean {
  function isInOrder(keys: ArrayLike<number>, sign: number): boolean {
    for (let at = 1; at < keys.length; at++) if (!(sign * (keys[at] - keys[at - 1]) >= 0)) return false
    return true
  }
  return levels ? isInOrder(distinctCodes(values).codes, 1) : isInOrder(values, 1) || isInOrder(values, -1)
}

const timeWord =
  /^(?:t|time|timestamp|date|year|quarter|month|week|day|hour|minute|second|period|step|seq|sequence)s?$/

/** A measurement that the table was sorted by, such as a dose, tells nothing of the order in which the rows arose. */
const isSortKey = (feature: Feature): boolean =>
  !feature.datePart && !wordsOf(feature.column).some((word) => timeWord.test(word)) && isSortedBy(feature)

/**
 * The target must be more alike in neighbours than sorting by a category, or by the target, makes it. And some feature
 * must be more alike than sorting by both makes it, since a target can be sorted within categories.
 */
export function areNeighboursAlike({ rows, features, target }: Dataset): boolean {
  const shuffled = shuffle(range(rows), createRandom(0))
  const targets = (target.parts ?? [target]).map(({ classes, values }) => ({ levels: classes, values }))
  const sortKeys = [...features.filter(({ levels }) => levels), ...targets].filter(isSortedBy)
  const runs = distinctCodes(rowKeys(rows, sortKeys.length, (row, key) => sortKeys[key].values[row])).codes
  const byRun = shuffled.toSorted((a, b) => runs[a] - runs[b])
  const others = features.filter((feature) => !isSortKey(feature))
  return targets.some((own) => {
    if (chanceOfLikeness(own, byRun) > chance) return false
    const byTarget = byRun.toSorted((a, b) => runs[a] - runs[b] || own.values[a] - own.values[b])
    return others.some((feature) => chanceOfLikeness(feature, byTarget) < chance / others.length)
  })
}
