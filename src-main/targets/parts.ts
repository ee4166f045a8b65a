// A prediction of several targets holds, for each row, that of each target in turn.
import { sum } from '../compute/statistics.ts'
import type { Part } from './target-kind.ts'

const namesOf = ({ name, classes }: Part) => classes?.map((level) => `${name}: ${level}`) ?? [name]

export const outputNamesOf = (parts: readonly Part[]): string[] => parts.flatMap(namesOf)

/** Each target, with where its numbers begin in a row's prediction and how many they are. */
export function placesOf<Target extends Part>(parts: readonly Target[]) {
  let end = 0
  return parts.map((target) => {
    const { length: width } = namesOf(target)
    return { target, first: (end += width) - width, width }
  })
}

export function sideBySide(each: readonly Float64Array[], rows: number): Float64Array {
  const joined = new Float64Array(sum(each.map(({ length }) => length)))
  for (let row = 0, at = 0; row < rows; row++)
    for (const own of each)
      for (let width = own.length / rows, k = 0; k < width; k++) joined[at++] = own[row * width + k]
  return joined
}

/** Undoes `sideBySide`. */
export function predictionsByPart(parts: readonly Part[], predictions: Float64Array): Float64Array[] {
  const outputs = outputNamesOf(parts).length
  const rows = predictions.length / outputs
  return placesOf(parts).map(({ first, width }) => {
    const own = new Float64Array(rows * width)
    for (let row = 0; row < rows; row++)
      for (let k = 0; k < width; k++) own[row * width + k] = predictions[row * outputs + first + k]
    return own
  })
}

/** Each of several targets with its own predictions, or the only one with all of them. */
export function withOwnPredictions<Target extends Part & { parts?: Target[] }>(
  target: Target,
  predictions: Float64Array,
) {
  const { parts } = target
  if (!parts) return [{ target, predictions }]
  return predictionsByPart(parts, predictions).map((own, at) => ({ target: parts[at], predictions: own }))
}
