import type { Substitutes } from '../../src-shared/api/selection.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { defineTask } from '../compute/worker-task.ts'
import { variablesNamed } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { estimateContrasts } from '../importance/sobol.ts'
import type { Dataset } from '../table/dataset.ts'
import { atMostRows } from '../table/row-sample.ts'
import type { SelectionProblem } from './problem.ts'
import { AdditiveFits } from './reasons/additive-fit.ts'

/** For each kept column, this many dropped ones are refitted in its place: those most like it. */
const mostTried = 8
const mostListed = 3
const leastRecovered = 0.25
/** A blurred copy wins back about its squared correlation. An unrelated column may, by a signal of its own, but is no substitute. */
const leastLikeness = Math.sqrt(leastRecovered)
const mostRowsCompared = 2000

/** For each kept variable, the dropped ones that resemble it, the most alike first. */
export const findLookalikes = defineTask(
  'selection.findLookalikes',
  (data: Dataset, { kept, dropped }: Record<'kept' | 'dropped', number[]>) => {
    const fits = new AdditiveFits(atMostRows(data, mostRowsCompared, 0))
    const owns = kept.map((variable) => fits.variation(variable))
    const lists = kept.map((): { other: number; likeness: number }[] => [])
    for (const other of dropped) {
      const variation = fits.variation(other)
      kept.forEach((variable, place) => {
        // A number may give away all of a category's order and few of its levels, so the better direction counts.
        const shares = [fits.fit(owns[place], [other]), fits.fit(variation, [variable])]
        const likeness = Math.sqrt(Math.max(...shares.map((fit) => fits.explained(fit))))
        if (likeness >= leastLikeness) lists[place].push({ other, likeness })
      })
    }
    return lists.map((list) => list.sort((a, b) => b.likeness - a.likeness).slice(0, mostTried))
  },
)

/** For each kept column, the dropped ones like it that win back a good part of what its removal loses, beyond noise. */
export async function findSubstitutes(
  problem: SelectionProblem,
  keptNames: string[],
  run: Run,
): Promise<Substitutes> {
  const { data, estimator } = problem
  const kept = variablesNamed(data, keptNames)
  const dropped = inNameOrder(data, without(range(data.variables.length), kept))
  const lists = await run.pool.run(findLookalikes, data, { kept, dropped }, run.signal)
  const substitutes: Substitutes = []
  for (const [place, variable] of kept.entries()) {
    run.progress({ stage: 'Trying stand-ins', done: place, total: kept.length })
    const rest = without(kept, [variable])
    const swaps = lists[place].map(({ other }) => [...rest, other])
    const excess = (plus: number[], minus: number[]) => ({ plus: [plus], minus: [minus] })
    const contrasts = [
      ...[rest, ...swaps].map((set) => excess(kept, set)),
      ...swaps.map((set) => excess(set, rest)),
    ]
    const [lossWithout, ...losses] = await estimateContrasts(estimator, contrasts, run)
    const gains = losses.splice(swaps.length)
    const standIns = lists[place]
      .map(({ other, likeness }, index) => ({
        likeness,
        column: data.variables[other].name,
        loss: losses[index],
        recovered: Math.min(1, gains[index].value / lossWithout.value),
      }))
      .filter(
        ({ recovered }, index) =>
          lossWithout.value > 0 && gains[index].low > 0 && recovered >= leastRecovered,
      )
      .sort((a, b) => a.loss.value - b.loss.value)
    substitutes.push({
      column: data.variables[variable].name,
      lossWithout,
      standIns: standIns.slice(0, mostListed),
    })
  }
  return substitutes
}
