import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Subset } from '../learners/learner.ts'
import { measureAssociation } from './association.ts'
import { inNameOrder, type Estimator } from './estimator.ts'
import { estimateContrasts, interactionOf, lossOf } from './sobol.ts'
import { isMissed, material, small, type Cover } from './verdict.ts'

const mostCandidates = 4
const mostNamed = 3
/** Two unrelated columns can seem to repeat each other, since a learner makes less than the sum of them. */
const leastAssociation = 0.25
/** A column this like another can hide its part in an interaction, where it shows no index at all. */
const twinAssociation = 0.8
const copyAssociation = 0.999

/**
 * Which columns stand in for each one that is not plainly needed. A column with a signal of its own is covered by
 * those that repeat it. Failing that, the columns most like it are taken away, to see if it is missed then; on a wide
 * table that is too dear, and they are only named.
 */
export async function findCover(
  estimator: Estimator,
  indices: { totals: Estimate[]; firstOrders: Estimate[]; effects: Estimate[] | null },
  usedOfWideTable: Subset | null,
  run: Run,
): Promise<Cover[]> {
  const { data } = estimator
  const variables = inNameOrder(data, range(data.variables.length))
  const namesOf = (some: number[]) =>
    some.slice(0, mostNamed).map((variable) => data.variables[variable].name)
  const covers = variables.map((): Cover => ({
    by: [],
    isShared: false,
    hasCopy: false,
    lossWithoutThem: null,
    untestedTwins: [],
  }))
  const spare = variables.filter(
    (variable) => !isMissed(indices.totals[variable]) || indices.totals[variable].value < small,
  )
  const associations = await run.pool.run(measureAssociation, data, spare, run.signal)
  const cases = spare.flatMap((variable, place) => {
    const likeness = associations[place]
    const others = without(variables, [variable]).sort((a, b) => likeness[b] - likeness[a])
    const copy = others.find((other) => likeness[other] >= copyAssociation)
    if (isMissed(indices.totals[variable]) && copy === undefined) return []
    const hasSignal = indices.firstOrders[variable].low > material
    const nearCopies = others.filter((other) => likeness[other] >= twinAssociation)
    const hasAnySignal = hasSignal || (indices.effects?.[variable].low ?? 0) > material
    const twins =
      nearCopies.length === 0 && hasAnySignal && !usedOfWideTable ? others.slice(0, mostNamed) : nearCopies
    const alike = others.slice(0, mostCandidates).filter((other) => likeness[other] >= leastAssociation)
    return { variable, twins, copy, candidates: hasSignal ? alike : [] }
  })

  const stage = 'Finding what covers for each column'
  const pairs = cases.flatMap(({ variable, candidates }) =>
    candidates.map((other) => interactionOf(variable, other)),
  )
  const interactions = await estimateContrasts(estimator, pairs, run, stage)
  for (const { variable, candidates, copy } of cases) {
    const repeats = interactions
      .splice(0, candidates.length)
      .map(({ value, high }, place) => ({ other: candidates[place], repeated: -value, isClear: high < 0 }))
      .filter(({ isClear }) => isClear)
      .sort((a, b) => b.repeated - a.repeated)
    const chief = repeats.filter(({ repeated }) => repeated >= 0.6 * repeats[0].repeated)
    covers[variable].by = namesOf(chief.map(({ other }) => other))
    const signal = indices.firstOrders[variable].value
    covers[variable].isShared = chief.every(({ repeated }) => repeated < signal / 2)
    covers[variable].hasCopy = chief.some(
      ({ other, repeated }) => other === copy && repeated > signal - small,
    )
  }

  const masked = cases.filter(({ variable, twins }) => twins.length > 0 && covers[variable].by.length === 0)
  if (usedOfWideTable) {
    // Copies can hide a signal only if the learner uses one of them.
    for (const { variable, twins } of masked)
      if ([variable, ...twins].some((copy) => usedOfWideTable.includes(copy)))
        covers[variable].untestedTwins = namesOf(twins)
    return covers
  }
  const removals = masked.map(({ variable, twins }) => lossOf(without(variables, twins), [variable]))
  const losses = await estimateContrasts(estimator, removals, run, stage)
  masked.forEach(({ variable, twins }, place) => {
    if (losses[place].low > material)
      covers[variable] = {
        ...covers[variable],
        by: namesOf(twins),
        isShared: false,
        lossWithoutThem: losses[place].value,
      }
  })
  return covers
}
