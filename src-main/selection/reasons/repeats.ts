import type { Overlap } from '../../../src-shared/selection-facts.ts'
import { indexOfLargest, largestFirst } from '../../compute/statistics.ts'
import { fTail } from '../../compute/tail-probabilities.ts'
import { without } from '../../compute/without.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Dataset } from '../../table/dataset.ts'
import { atMostRows } from '../../table/row-sample.ts'
import { AdditiveFits, type Fit } from './additive-fit.ts'

/** Every dropped column meets every kept one, on as many rows as make this many products. */
const mostProducts = 3e8
const fewestRows = 200
const mostRows = 10_000
const mostTried = 10
const mostNamed = 4
/** Of a column, or of its signal, the others must repeat this much; and one is named if it repeats the second. */
const repeatedShare = 0.5
const leastShareNamed = 0.05
const significance = 0.01

/** Takes the candidate that raises `value` most, while it adds enough. */
function chooseForward(candidates: number[], value: (set: number[]) => number, enough: number) {
  const chosen: number[] = []
  let reached = 0
  while (chosen.length < Math.min(mostNamed, candidates.length)) {
    const others = without(candidates, chosen)
    const values = others.map((other) => value([...chosen, other]))
    const best = indexOfLargest(values)
    if (values[best] - reached < enough) break
    chosen.push(others[best])
    reached = values[best]
  }
  return { chosen, reached }
}

/** For each dropped variable, what it tells of the target alone, and the kept ones that repeat it or its signal. */
export const findOverlaps = defineTask(
  'selection.findOverlaps',
  (whole: Dataset, { kept, dropped }: Record<'kept' | 'dropped', number[]>): Overlap[] => {
    const affordable = Math.floor(mostProducts / (kept.length * dropped.length))
    const fits = new AdditiveFits(atMostRows(whole, Math.min(Math.max(affordable, fewestRows), mostRows), 0))
    const target = fits.target()
    const signalOf = (set: number[]) => fits.explained(fits.fit(target, set))
    const isClear = ({ left, freedom }: Fit, tries: number) =>
      fTail(1 - left, freedom, left, fits.rows - 1 - freedom) < significance / tries
    const namesOf = (set: number[]) => set.map((variable) => whole.variables[variable].name)

    return dropped.map((variable) => {
      const own = fits.fit(target, [variable])
      const alone = fits.explained(own)
      const variation = fits.variation(variable)
      const pairs = kept.map((other) => fits.fit(variation, [other]))
      const candidates = largestFirst(pairs.map((pair) => fits.explained(pair)))
        .slice(0, mostTried)
        .filter((place) => isClear(pairs[place], kept.length))
        .map((place) => kept[place])

      const values = chooseForward(
        candidates,
        (set) => fits.explained(fits.fit(variation, set)),
        leastShareNamed,
      )
      if (values.reached >= repeatedShare)
        return { alone, repeated: { of: 'values', by: namesOf(values.chosen), share: values.reached } }
      if (!isClear(own, 1)) return { alone, repeated: null }

      const signal = chooseForward(
        candidates,
        (set) => 1 - Math.max(signalOf([...set, variable]) - signalOf(set), 0) / alone,
        leastShareNamed,
      )
      return signal.reached >= repeatedShare
        ? { alone, repeated: { of: 'signal', by: namesOf(signal.chosen), share: signal.reached } }
        : { alone, repeated: null }
    })
  },
)
