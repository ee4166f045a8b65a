import type { Decision } from '../../src-shared/api/selection.ts'
import { lowerIsBetter, measuresOf, metricCatalog, type Measure } from '../../src-shared/catalog/metrics.ts'
import { setsAlong } from '../../src-shared/choice.ts'
import type { Doubt, Stop } from '../../src-shared/selection-facts.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import { isAsGood, predicts } from '../evaluation/comparison.ts'
import { isAtEnd, type Path } from './path.ts'

/** The best set is the luckiest of several that are as good, so comparisons with it allow for that many. */
const rivalsOfBest = 5
export const noiseLevel = (level: number): number => 1 - (1 - level) / rivalsOfBest

// These are shares of what the best set gains over guessing.
/** With enough rows even a learner's quirks are more than noise. */
const negligibleShare = 0.002
/** A loss this large gets no allowance for the best set's luck, and one that may be this large is inconclusive. */
const materialShare = 0.05

const rankingMetric = ({ metric }: Decision): Measure => metricCatalog[metric].rankedBy ?? metric

export function merit(archive: Archive, decision: Decision, set: string[]): number {
  const metric = rankingMetric(decision)
  return archive.score(metric, set) * (lowerIsBetter(metric) ? -1 : 1)
}

/** An analyst who goes on with the suggestions after a step of their own means that step to stand. */
function settledSteps({ steps }: Path): number {
  const lastSuggested = steps.findLastIndex(({ suggested }) => suggested)
  return steps.findLastIndex(({ suggested }, place) => !suggested && place < lastSuggested) + 1
}

/** Whether the set's gain in log-likelihood is over twice what the best of so many sets could reach by chance. */
function isBeyondLuck(archive: Archive, kept: string[], columns: number): boolean {
  const { rows, groups } = archive.truth
  const independent = groups ? new Set(groups).size : rows
  const gain = (-independent / 2) * Math.log(1 - archive.skill(kept))
  return gain > 2 * kept.length * Math.log(Math.E * columns)
}

/** The smallest set that holds the pins and whose loss against the best is within noise, or within the tolerance. */
export function recommend(archive: Archive, path: Path, pinned: string[], decision: Decision): Stop {
  const sets = setsAlong(path)
  const { metric, tolerance, level } = decision
  const merits = sets.map((set) => merit(archive, decision, set))
  const holdingPins = range(sets.length).filter((position) => without(pinned, sets[position]).length === 0)
  const first = Math.min(settledSteps(path), holdingPins[holdingPins.length - 1])
  const allowed = holdingPins
    .filter((position) => position >= first)
    .sort((a, b) => sets[a].length - sets[b].length || merits[b] - merits[a])
  const bestPosition = allowed[indexOfLargest(allowed.map((position) => merits[position]))]
  const gain = Math.max(0, merits[bestPosition] - merit(archive, decision, []))
  const behind = (position: number, measure: Measure = metric, at = noiseLevel(level)) =>
    archive.loss(measure, sets[bestPosition], sets[position], at)

  function isSmall(position: number, measure: Measure): boolean {
    const loss = behind(position, measure)
    if (tolerance !== null) return isAsGood(loss, tolerance)
    if (loss.value > materialShare * gain) return isAsGood(behind(position, measure, level), null)
    return isAsGood(loss, null) || loss.value <= negligibleShare * gain
  }
  const position = allowed.find(
    (place) => place === bestPosition || measuresOf(metric).every((measure) => isSmall(place, measure)),
  ) as number

  const kept = sets[position]
  const smaller = allowed.findLast((place) => sets[place].length < kept.length)
  // Only the first set's scores are free of the luck of choosing.
  const beatsGuessing = (set: string[], at: number) =>
    predicts(archive.gain(set, at), () => archive.ordersRows(path.columns))
  const bestGain = () => archive.loss(rankingMetric(decision), sets[bestPosition], [], level)
  function findDoubt(): Doubt | null {
    if (!sets.some((set) => beatsGuessing(set, noiseLevel(level)))) return 'no-signal'
    if (!beatsGuessing(path.columns, level) && !isBeyondLuck(archive, kept, path.columns.length))
      return 'lucky-choice'
    if (metricCatalog[metric].countsHits && bestGain().low <= 0) return 'blind-metric'
    if (tolerance === null) return behind(position).high > materialShare * gain ? 'wide-bound' : null
    const mayDo = smaller !== undefined && behind(smaller).low <= 0 && behind(smaller).high > tolerance
    return mayDo ? 'tolerance-unproven' : null
  }

  const doubt = findDoubt()
  return {
    position,
    bestPosition,
    kept,
    verdict: doubt === null ? 'clear' : doubt === 'no-signal' ? 'nothing-predicts' : 'inconclusive',
    doubt,
    provisional: !sets.some((set) => isAtEnd(set, pinned)),
    all: path.columns.length,
    best: position === bestPosition ? null : sets[bestPosition].length,
    loss: behind(position),
    lossLevel: noiseLevel(level),
    hasSmaller: smaller !== undefined,
    isConstrained: first > 0,
  }
}
