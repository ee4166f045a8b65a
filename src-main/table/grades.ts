import { badSetup } from '../../src-shared/errors.ts'
import { message, remedy } from '../../src-shared/message.ts'
import { without } from '../compute/without.ts'
import { levelFinder } from './features.ts'
import { quoted, quotedList, suggestion } from './wording.ts'

/** Lowest first. Words that a bar joins share a step. */
const scales = [
  'none, very low, low, medium low, medium|med|mid|middle|moderate|normal|average|intermediate, medium high, high, very high, critical|extreme',
  'none|absent|no|normal, minimal|trace|slight, mild|minor|some, moderate, severe|major|marked|serious, very severe|critical, fatal',
  'terrible|very poor|very bad, poor|bad, below average, fair|ok|okay, average|satisfactory, above average, good, very good|great, excellent, outstanding',
  'very small|tiny|xs, small|s, medium|m, large|big|l, very large|extra large|huge|xl',
  'never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, always',
  'strongly disagree, disagree, somewhat disagree|slightly disagree, neutral|undecided|neither agree nor disagree, somewhat agree|slightly agree, agree, strongly agree',
  'very dissatisfied|very unsatisfied, dissatisfied|unsatisfied, somewhat dissatisfied, neutral, somewhat satisfied, satisfied, very satisfied',
  'very unlikely, unlikely, neutral|possible, somewhat likely, likely, very likely',
  'very negative, negative, neutral, positive, very positive',
  'much worse, worse, same|unchanged|no change, better|improved, much better|much improved',
  '0, i, ii, iii, iv, v, vi',
].map((scale) => scale.split(', ').map((step) => step.split('|')))

const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .replace(/^(?:stage|grade) /, '')
    .trim()

function sortedBy(names: string[], placeOf: (name: string) => number): string[] | null {
  const places = names.map(placeOf)
  if (new Set(places).size < names.length || places.some(Number.isNaN)) return null
  return names.toSorted((a, b) => placeOf(a) - placeOf(b))
}

const stepIn = (scale: string[][]) => (name: string) => {
  const step = scale.findIndex((words) => words.includes(plain(name)))
  return step < 0 ? NaN : step
}

/** Lowest first, where the names are steps of one well-known scale. */
export const usualOrder = (names: string[]): string[] | null =>
  scales.map((scale) => sortedBy(names, stepIn(scale))).find((order) => order !== null) ?? null

/** The grades that `column` holds, lowest first: as `order` has them, or else by their numbers or their words. */
export function gradesInOrder(column: string, names: string[], order: string[]): string[] {
  if (order.length === 0) {
    const found = usualOrder(names) ?? sortedBy(names, parseFloat)
    if (found) return found
    throw badSetup(
      message`The order of the grades of ${quoted(column)} is not known: list ${quotedList(names)} from the lowest up[ with ${remedy('order-grades')}].`,
    )
  }
  const find = levelFinder(names)
  // A step of the scale that no row has is no mistake, so long as every row's grade has its place.
  const ordered = order.flatMap((name) => names[find(name)] ?? [])
  const twice = ordered.find((name, place) => ordered.indexOf(name) < place)
  if (twice !== undefined)
    throw badSetup(`The order of the grades names ${quoted(twice)} twice: name each once.`)
  const lacking = without(names, ordered)
  if (lacking.length === 0) return ordered
  const unknown = order.find((name) => Number.isNaN(find(name)))
  const hint = unknown === undefined ? '' : ` No row has ${quoted(unknown)}. ${suggestion(unknown, lacking)}`
  throw badSetup(
    `The order of the grades leaves out ${quotedList(lacking)}, which ${quoted(column)} holds: name every grade.${hint}`,
  )
}
