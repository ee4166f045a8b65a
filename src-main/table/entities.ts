// Columns that name who or what a row is about, where the same one comes again and again.
import { highest, sum } from '../compute/statistics.ts'
import { isNamedLikeAnId, patientKey, wordsOf, type Scanned, type Scene } from './checks/scan.ts'
import { cellValue, hasLevels, tally, valuesAt } from './columns.ts'
import { pairsWithOneKey } from './copies.ts'
import type { Column } from './table.ts'

const personWord =
  /^(?:cust(?:omer)?|client|patient|subj(?:ect)?|participant|respondent|user|person|individual|member|employee|household|account|student)(?:id|no|nr|num|number)?$/

const fewestEntities = 10
/** So many numbered things are no sizes or kinds. */
const manyEntities = 20
/** A value that fills more of the table is a placeholder, such as "guest". */
const largestShareOfOne = 0.25
// How much the rows of one entity differ, as a share of how much all rows do.
const steady = 0.05
const alike = 0.5

export interface Entity {
  column: Column
  /** Beyond reasonable doubt, and not a kind of thing, such as a town, that later rows will have too. */
  isSure: boolean
}

function isNamedLikeAPerson(name: string): boolean {
  const words = wordsOf(name)
  return (
    words.join('') === 'id' ||
    patientKey.test(words.join('')) ||
    (personWord.test(words[0]) && (words.length === 1 || isNamedLikeAnId(name) || words[1] === 'name'))
  )
}

function entityOf({ column, seen }: Scanned, { rows, features, target }: Scene): Entity | null {
  const isPerson = isNamedLikeAPerson(column.name)
  const isKey = isPerson || isNamedLikeAnId(column.name) || /(?:nummer|nr)$/i.test(column.name)
  const canName =
    hasLevels(column) || (column.kind === 'number' && isKey && seen.values.every(Number.isInteger))
  if (!canName || seen.values.length < fewestEntities) return null
  const keys = valuesAt(column, rows)
  const { counts } = tally(keys)
  const present = sum(counts)
  if (counts.length > (isPerson ? 0.95 : 0.8) * present) return null

  const pairs = pairsWithOneKey(keys)
  function spreadWithin(valueAt: (at: number) => number, isCategory: boolean): number {
    const distance = (a: number, b: number) =>
      isCategory ? Number(!Object.is(valueAt(a), valueAt(b))) : (valueAt(a) - valueAt(b)) ** 2 || 0
    const stranger = (at: number) => (at * 7919 + (rows.length >> 1)) % rows.length
    return sum(pairs.map(([a, b]) => distance(a, b))) / sum(pairs.map(([, b]) => distance(b, stranger(b))))
  }
  const others = features
    .map((other) => other.column)
    .filter((other) => other !== column)
    .slice(0, 30)
  const traits = others.filter(
    (other) => spreadWithin((at) => cellValue(other, rows[at]), hasLevels(other)) < steady,
  )
  const hasTraits = traits.length >= Math.max(2, others.length / (isKey ? 4 : 2))
  const ofTarget = target ? spreadWithin((at) => target.values[at], target.classes !== null) : 1
  // Customers are many and have few rows each. Towns and products are the other way round.
  const areMany = counts.length >= Math.max(manyEntities, Math.sqrt(present))
  const areNumbered = !hasLevels(column) || column.levels.every((level) => /\d/.test(level))

  const isSure = isPerson
    ? areMany || hasTraits || ofTarget < steady || (areNumbered && counts.length >= manyEntities)
    : areMany && ofTarget < (hasTraits ? alike : steady)
  if (!(isSure || isPerson || hasTraits || (isKey && ofTarget < alike))) return null
  return { column, isSure: isSure && highest(counts) <= largestShareOfOne * rows.length }
}

/** The likeliest first. `candidates` includes columns that are left out: their rows straddle a split all the same. */
export function findEntities(scene: Scene, candidates: Scanned[]): Entity[] {
  const standing = ({ column, isSure }: Entity) =>
    2 * Number(isSure) + Number(isNamedLikeAPerson(column.name))
  return candidates
    .flatMap((candidate) => entityOf(candidate, scene) ?? [])
    .sort((a, b) => standing(b) - standing(a))
    .slice(0, 3)
}
