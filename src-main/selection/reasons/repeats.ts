import type { Overlap } from '../../../src-shared/selection-facts.ts'
import { largestFirst } from '../../compute/statistics.ts'
import { fTail } from '../../compute/tail-probabilities.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Dataset } from '../../table/dataset.ts'
import { atMostRows } from '../../table/row-sample.ts'
import { kindOf } from '../../targets/kinds.ts'
import { AdditiveFits, type Fit } from './additive-fit.ts'

/** Every dropped column meets every kept one, on as many rows as make this many products. */
const mostProducts = 3e8
const fewestRows = 200
const mostRows = 10_000
const mostTried = 8
const mostNamed = 4
/** Of a column, or of its signal, the others must repeat this much; and one is named if it repeats the second. */
const repeatedShare = 0.5
const leastShareNamed = 0.05
const significance = 0.01

/** Goes through the candidates, the best by itself first, and takes each that adds enough to the share. */
function chooseRepeaters(candidates: number[], shareOf: (set: number[]) => number) {
  const chosen: number[] = []
  let reached = 0
  for (const place of largestFirst(candidates.map((candidate) => shareOf([candidate])))) {
    if (chosen.length === mostNamed || reached > 1 - leastShareNamed) break
    const share = shareOf([...chosen, candidates[place]])
    if (share - reached < leastShareNamed) continue
    chosen.push(candidates[place])
    reached = share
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
    const scale = kindOf(whole.target).lossPerVariance?.(whole.target) ?? 1
    const signalOf = (set: number[]) => fits.explained(fits.fit(target, set))
    const isClear = ({ left, freedom }: Fit, tries: number) =>
      fTail(1 - left, freedom, left, fits.rows - 1 - freedom) < significance / tries
    const namesOf = (set: number[]) => set.map((variable) => whole.variables[variable].name)

    return dropped.map((variable) => {
      const own = fits.fit(target, [variable])
      const alone = Math.min(scale * fits.explained(own), 1)
      const variation = fits.variation(variable)
      const pairs = kept.map((other) => fits.fit(variation, [other]))
      const candidates = largestFirst(pairs.map((pair) => fits.explained(pair)))
        .slice(0, mostTried)
        .filter((place) => isClear(pairs[place], kept.length))
        .map((place) => kept[place])

      const values = chooseRepeaters(candidates, (set) => fits.explained(fits.fit(variation, set)))
      if (values.reached >= repeatedShare)
        return { alone, repeated: { of: 'values', by: namesOf(values.chosen), share: values.reached } }
      if (!isClear(own, 1)) return { alone, repeated: null }

      const signal = chooseRepeaters(
        candidates,
        (set) => 1 - Math.max(signalOf([...set, variable]) - signalOf(set), 0) / fits.explained(own),
      )
      return signal.reached >= repeatedShare
        ? { alone, repeated: { of: 'signal', by: namesOf(signal.chosen), share: signal.reached } }
        : { alone, repeated: null }
    })
  },
)
