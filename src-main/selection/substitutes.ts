import { setImmediate } from 'node:timers/promises'
import type { Substitutes } from '../../src-shared/api/selection.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { variablesNamed } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { estimateContrasts } from '../importance/sobol.ts'
import { bandsOf, type Bands } from '../table/bands.ts'
import { atMostRows } from '../table/row-sample.ts'
import type { SelectionProblem } from './problem.ts'

/** For each kept column, this many dropped ones are refitted in its place: those most like it. */
const mostTried = 8
const mostListed = 3
const leastRecovered = 0.25
const bandsPerFeature = 6
const mostRowsCompared = 2000

/** Mutual information, less what chance would give (the Miller–Madow correction). */
function sharedInformation(a: Bands, b: Bands): number {
  const rows = a.ofRow.length
  const width = b.count + 1
  const [ofA, ofB, joint] = [a.count + 1, width, (a.count + 1) * width].map((cells) => new Int32Array(cells))
  for (let row = 0; row < rows; row++) {
    ofA[a.ofRow[row]]++
    ofB[b.ofRow[row]]++
    joint[a.ofRow[row] * width + b.ofRow[row]]++
  }
  const entropy = (counts: Int32Array) =>
    counts.reduce(
      (total, count) => (count > 0 ? total - (count * Math.log(count / rows) - 0.5) / rows : total),
      0,
    )
  return entropy(ofA) + entropy(ofB) - entropy(joint)
}

async function shortlists(
  { data, seed }: SelectionProblem,
  kept: number[],
  dropped: number[],
): Promise<number[][]> {
  if (dropped.length <= mostTried) return kept.map(() => dropped)
  const bands = atMostRows(data, mostRowsCompared, seed).features.map((feature) =>
    bandsOf(feature, bandsPerFeature),
  )
  const likeness = (first: number, second: number) =>
    Math.max(
      ...data.variables[first].features.flatMap((a) =>
        data.variables[second].features.map((b) => sharedInformation(bands[a], bands[b])),
      ),
    )
  const lists: number[][] = []
  for (const variable of kept) {
    await setImmediate()
    const ranked = dropped.map((other) => ({ other, likeness: likeness(variable, other) }))
    ranked.sort((a, b) => b.likeness - a.likeness)
    lists.push(ranked.slice(0, mostTried).map(({ other }) => other))
  }
  return lists
}

/** For each kept column, the dropped ones that win back a good part of what its removal loses, beyond noise. */
export async function findSubstitutes(
  problem: SelectionProblem,
  keptNames: string[],
  run: Run,
): Promise<Substitutes> {
  const { data, estimator } = problem
  const kept = variablesNamed(data, keptNames)
  const dropped = inNameOrder(data, without(range(data.variables.length), kept))
  const lists = await shortlists(problem, kept, dropped)
  const substitutes: Substitutes = []
  for (const [place, variable] of kept.entries()) {
    run.progress({ stage: 'Trying stand-ins', done: place, total: kept.length })
    const rest = without(kept, [variable])
    const swaps = lists[place].map((other) => [...rest, other])
    const excess = (plus: number[], minus: number[]) => ({ plus: [plus], minus: [minus] })
    const contrasts = [
      ...[rest, ...swaps].map((set) => excess(kept, set)),
      ...swaps.map((set) => excess(set, rest)),
    ]
    const [lossWithout, ...losses] = await estimateContrasts(estimator, contrasts, run)
    const gains = losses.splice(swaps.length)
    const standIns = lists[place]
      .map((other, index) => ({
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
