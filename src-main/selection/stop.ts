import type { Decision } from '../../src-shared/api/selection.ts'
import type { Stretches } from '../../src-shared/api/stretches.ts'
import {
  lowerIsBetter,
  measuresOf,
  metricCatalog,
  rankingMetric,
  type Measure,
} from '../../src-shared/catalog/metrics.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import { roundingError } from '../../src-shared/format.ts'
import { materialShare } from '../../src-shared/margin.ts'
import type { Doubt, Stop } from '../../src-shared/selection-facts.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import { isAsGood, predicts } from '../evaluation/comparison.ts'
import type { ColumnSet } from '../evaluation/cross-validation.ts'
import { effectiveRows, hangsOnFewRows } from '../table/weights.ts'
import { curveAlong, optimismOf } from './curve.ts'
import { currentSteps, leadingOwnSteps, ownChoices, reachesEnd } from './own-steps.ts'
import type { Path, Terms } from './path.ts'

/** The best set is the luckiest of several that are as good, so comparisons with it allow for that many. */
const rivalsOfBest = 5
export const noiseLevel = (level: number): number => 1 - (1 - level) / rivalsOfBest

/** What the stop `best` gives up for each halving of the columns, as a share of the loss of guessing. */
const priceOfHalving = 0.01
/** The most that it gives up in all, as a share of the gain over guessing. This binds where there is little to gain. */
const mostGivenUp = 0.1
/** The same for a loss that is beyond doubt. */
const mostSurelyGivenUp = 0.02

export function merit(archive: Archive, decision: Decision, set: ColumnSet): number {
  const metric = rankingMetric(decision.metric)
  return archive.score(metric, set) * (lowerIsBetter(metric) ? -1 : 1)
}

/** The positions that hold the pins and agree with the steps by hand; if none does both, those that hold the pins. */
function allowedPositions(path: Path, pinned: string[]) {
  const sets = setsAlong(path)
  const { removed, held } = ownChoices(path, pinned)
  const holds = (position: number, columns: string[]) => without(columns, sets[position]).length === 0
  const holdingPins = range(sets.length).filter((position) => holds(position, pinned))
  const following = holdingPins.filter(
    (position) =>
      position >= leadingOwnSteps(path) &&
      holds(position, held) &&
      !removed.some((name) => sets[position].includes(name)),
  )
  return following.length > 0
    ? { positions: following, followsOwnSteps: removed.length + held.length > 0 }
    : { positions: holdingPins, followsOwnSteps: false }
}

/** On a curve that has seen its rows: whether the gain in log-likelihood is over twice what luck could reach. */
function isBeyondLuck(archive: Archive, scored: ColumnSet, kept: string[], path: Path): boolean {
  const { groups } = archive.truth
  const independent = Math.min(effectiveRows(archive.truth), groups ? new Set(groups).size : Infinity)
  const gain = (-independent / 2) * Math.log(1 - archive.skill(scored))
  return optimismOf(path) === null || gain > 2 * kept.length * Math.log(Math.E * path.columns.length)
}

/** Where to stop, among the sets that the analyst's choices allow. */
export function recommend(
  archive: Archive,
  path: Path,
  terms: Terms,
  decision: Decision,
  stretches: Stretches | null = null,
): Stop {
  const sets = setsAlong(path)
  const { metric, tolerance, level } = decision
  const curve = curveAlong(archive, path)
  const merits = curve.map((set) => merit(archive, decision, set))
  const { positions, followsOwnSteps } = allowedPositions(path, terms.pinned)
  const allowed = positions.toSorted((a, b) => sets[a].length - sets[b].length || merits[b] - merits[a])
  const bestPosition = allowed[indexOfLargest(allowed.map((position) => merits[position]))]
  const gain = Math.max(0, merits[bestPosition] - merit(archive, decision, []))
  const behind = (position: number, measure: Measure = metric, at = noiseLevel(level), from = bestPosition) =>
    archive.loss(measure, curve[from], curve[position], at)
  const smallest = (isGood: (position: number, measure: Measure) => boolean) =>
    allowed.find(
      (place) => place === bestPosition || measuresOf(metric).every((measure) => isGood(place, measure)),
    ) as number

  const beatsGuessing = (set: ColumnSet, at: number) =>
    predicts(archive.gain(set, at), () => archive.ordersRows(curve[0]))
  const hasSignal = curve.some((set) => beatsGuessing(set, noiseLevel(level)))

  // A set must earn its size, so a long flat stretch is crossed to its end, and a cliff is not.
  const skill = archive.skill(curve[bestPosition])
  const price = gain * Math.min(priceOfHalving / Math.max(skill, 0), 1)
  const worth = (place: number) =>
    merits[bestPosition] - merits[place] > mostGivenUp * gain ||
    behind(place, rankingMetric(metric)).low > mostSurelyGivenUp * gain
      ? -Infinity
      : merits[place] - price * Math.log2(sets[place].length)
  // Rows that are too few to show a signal are also too few to show that a column can go.
  const withoutSignal = hangsOnFewRows(archive.truth) ? allowed.length - 1 : 0
  const best = allowed[hasSignal ? indexOfLargest(allowed.map(worth)) : withoutSignal]
  const lean = smallest(
    (place, measure) => place === best || isAsGood(behind(place, measure, level, best), null),
  )
  const marked = (position: number) => ({ position, columns: sets[position].length, loss: behind(position) })
  const stops = { best: marked(best), lean: marked(lean) }
  const position =
    tolerance === null
      ? stops[decision.stop].position
      : smallest((place, measure) => isAsGood(behind(place, measure), tolerance))

  const kept = sets[position]
  const smaller = allowed.findLast((place) => sets[place].length < kept.length)
  // The best score is partly luck, so the set that the choice began with must be ruled out too.
  const bound = Math.max(
    behind(position).high,
    behind(position, metric, level, allowed[allowed.length - 1]).high,
  )
  const bestGain = () => archive.loss(rankingMetric(metric), curve[bestPosition], [], level)
  function findDoubt(): Doubt | null {
    if (hangsOnFewRows(archive.truth)) return 'heavy-rows'
    if (!hasSignal) return 'no-signal'
    if (stretches) return 'alike-neighbours'
    if (!beatsGuessing(curve[0], level) && !isBeyondLuck(archive, curve[position], kept, path))
      return 'lucky-choice'
    if (metricCatalog[metric].countsHits && bestGain().low <= 0) return 'blind-metric'
    if (tolerance === null) return bound > materialShare * gain ? 'wide-bound' : null
    const mayDo = smaller !== undefined && behind(smaller).low <= 0 && behind(smaller).high > tolerance
    return mayDo ? 'tolerance-unproven' : null
  }

  const doubt = findDoubt()
  const highest = indexOfLargest(merits)
  const forgone = merits[highest] - merits[bestPosition]
  return {
    position,
    bestPosition,
    kept,
    verdict: doubt === null ? 'clear' : doubt === 'no-signal' ? 'nothing-predicts' : 'inconclusive',
    doubt,
    stops,
    gain,
    bound,
    provisional: !reachesEnd(path, terms) || path.steps.at(-1)?.isUnchecked === true,
    all: path.columns.length,
    best: position === bestPosition ? null : sets[bestPosition].length,
    loss: behind(position),
    lossLevel: noiseLevel(level),
    hasSmaller: smaller !== undefined,
    effectiveRows: effectiveRows(archive.truth),
    isConstrained: followsOwnSteps,
    ruledOut: forgone > roundingError ? { columns: sets[highest].length, gain: forgone } : null,
    isOutdated: currentSteps(path, terms) < path.steps.length,
  }
}
