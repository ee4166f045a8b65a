// LightGBM lists the categories of its pandas columns in order, but not whose they are, and takes an ordered one's codes as numbers.
import { badModel } from '../../src-shared/errors.ts'
import { mean } from '../compute/statistics.ts'
import { quotedList } from '../table/wording.ts'
import { knownLevelFinder } from './binding.ts'
import type { InputSpec } from './runtime.ts'

/** Whether the values that the input had in training could be places in the list. */
export const mayCode = ({ range }: InputSpec, list: string[]): boolean =>
  !range || range.every((end) => Number.isInteger(end) && end >= 0 && end < list.length)

/** How much better the list explains the column's texts than taking them as the input's own numbers does. */
function gainOf(spec: InputSpec, texts: string[] | null, list: string[]): number {
  if (!texts || !mayCode(spec, list)) return -Infinity
  const find = knownLevelFinder(list)
  const shareOf = (test: (text: string) => boolean) => mean(texts.map((text) => Number(test(text)))) || 0
  const known = shareOf((text) => find(text) >= 0)
  if (spec.kind === 'number' && known === 0 && texts.length > 0) return -Infinity
  const [least, most] = spec.range ?? [-Infinity, Infinity]
  const plain = shareOf((text) => Number(text) >= least && Number(text) <= most)
  return known - plain + Number(spec.kind === 'category')
}

/** An input for each list, in order, with the highest total gain. Of equals, the earliest; null if there is none. */
function bestPlaces(gains: number[][]): number[] | null {
  let best = Array.from({ length: gains[0].length + 1 }, () => ({ total: 0, places: [] as number[] }))
  for (const own of gains) {
    const next = [{ total: -Infinity, places: [] as number[] }]
    own.forEach((gain, input) => {
      const taken = { total: best[input].total + gain, places: [...best[input].places, input] }
      next.push(taken.total > next[input].total + 1e-9 ? taken : next[input])
    })
    best = next
  }
  const { total, places } = best[best.length - 1]
  return total > -Infinity ? places : null
}

/** The inputs with the lists as their levels. `textsOf` gives the distinct cells of an input's column, or null for an indicator. */
export function placeLevels(
  specs: InputSpec[],
  lists: string[][],
  textsOf: (place: number) => string[] | null,
): InputSpec[] {
  const texts = specs.map((spec, place) =>
    lists.some((list) => mayCode(spec, list)) ? textsOf(place) : null,
  )
  const gains = lists.map((list) => specs.map((spec, place) => gainOf(spec, texts[place], list)))
  const earliest = bestPlaces(gains)
  const latest = bestPlaces(gains.map((own) => own.toReversed()).toReversed())
    ?.map((place) => specs.length - 1 - place)
    .toReversed()
  // It does not matter whose a list of 0, 1, 2 … is.
  const isOpen = (list: string[], at: number) =>
    earliest?.[at] !== latest?.[at] && list.some((level, code) => level !== String(code))
  if (earliest && !lists.some(isOpen))
    return specs.map((spec, place) => ({ ...spec, levels: lists[earliest.indexOf(place)] }))
  const unplaced = lists.find((list, at) => isOpen(list, at) || gains[at].every((gain) => gain === -Infinity))
  throw badModel(
    `The model was trained on a pandas column with the categories ${quotedList(unplaced ?? lists[0])}, and no column here is plainly that one: use a table with more of its rows, or wrap the model as a command.`,
  )
}
