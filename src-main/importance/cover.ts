import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Subset } from '../models/learner.ts'
import { measureAssociation } from './association.ts'
import { inNameOrder, type Estimator } from './estimator.ts'
import { estimateContrasts, interactionOf, lossOf } from './sobol.ts'
import { isMissed, material, small, type Cover } from './verdict.ts'

const mostCandidates = 4
const mostNamed = 3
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
  const players = inNameOrder(data, range(data.players.length))
  const namesOf = (some: number[]) => some.slice(0, mostNamed).map((player) => data.players[player].name)
  const covers = players.map((): Cover => ({
    by: [],
    isShared: false,
    hasCopy: false,
    lossWithoutThem: null,
    untestedTwins: [],
  }))
  const spare = players.filter(
    (player) => !isMissed(indices.totals[player]) || indices.totals[player].value < small,
  )
  const associations = await run.pool.run(measureAssociation, data, spare, run.signal)
  const cases = spare.flatMap((player, place) => {
    const likeness = associations[place]
    const others = without(players, [player]).sort((a, b) => likeness[b] - likeness[a])
    const copy = others.find((other) => likeness[other] >= copyAssociation)
    if (isMissed(indices.totals[player]) && copy === undefined) return []
    const hasSignal = indices.firstOrders[player].low > material
    const nearCopies = others.filter((other) => likeness[other] >= twinAssociation)
    const hasAnySignal = hasSignal || (indices.effects?.[player].low ?? 0) > material
    const twins =
      nearCopies.length === 0 && hasAnySignal && !usedOfWideTable ? others.slice(0, mostNamed) : nearCopies
    return { player, twins, copy, candidates: hasSignal ? others.slice(0, mostCandidates) : [] }
  })

  const stage = 'Finding what covers for each column'
  const pairs = cases.flatMap(({ player, candidates }) =>
    candidates.map((other) => interactionOf(player, other)),
  )
  const interactions = await estimateContrasts(estimator, pairs, run, stage)
  for (const { player, candidates, copy } of cases) {
    const repeats = interactions
      .splice(0, candidates.length)
      .map(({ value, high }, place) => ({ other: candidates[place], repeated: -value, isClear: high < 0 }))
      .filter(({ isClear }) => isClear)
      .sort((a, b) => b.repeated - a.repeated)
    const chief = repeats.filter(({ repeated }) => repeated >= 0.6 * repeats[0].repeated)
    covers[player].by = namesOf(chief.map(({ other }) => other))
    const signal = indices.firstOrders[player].value
    covers[player].isShared = chief.every(({ repeated }) => repeated < signal / 2)
    covers[player].hasCopy = chief.some(({ other, repeated }) => other === copy && repeated > signal - small)
  }

  const masked = cases.filter(({ player, twins }) => twins.length > 0 && covers[player].by.length === 0)
  if (usedOfWideTable) {
    // Copies can hide a signal only if the learner uses one of them.
    for (const { player, twins } of masked)
      if ([player, ...twins].some((copy) => usedOfWideTable.includes(copy)))
        covers[player].untestedTwins = namesOf(twins)
    return covers
  }
  const removals = masked.map(({ player, twins }) => lossOf(without(players, twins), [player]))
  const losses = await estimateContrasts(estimator, removals, run, stage)
  masked.forEach(({ player, twins }, place) => {
    if (losses[place].low > material)
      covers[player] = {
        ...covers[player],
        by: namesOf(twins),
        isShared: false,
        lossWithoutThem: losses[place].value,
      }
  })
  return covers
}
