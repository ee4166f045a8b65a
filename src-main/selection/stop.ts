import type { Recommendation } from '../../src-shared/api/selection.ts'
import { lowerIsBetter } from '../../src-shared/catalog/metrics.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import type { Measure } from '../evaluation/metrics/metrics.ts'
import type { Judge } from './judge.ts'
import { isAtEnd, setsAlong, type Path, type PathSet } from './path.ts'
import { describeStop, type Doubt } from './reasons.ts'

export type Decision = Pick<Setup, 'metric' | 'cutoff' | 'tolerance' | 'level'>

/** The best set is the luckiest of several that are as good, so comparisons with it allow for that many. */
const rivalsOfBest = 5
export const noiseLevel = (level: number): number => 1 - (1 - level) / rivalsOfBest

// These are shares of what the best set gains over guessing.
/** With enough rows even a learner's quirks are more than noise. */
const negligibleShare = 0.002
/** A loss this large gets no allowance for the best set's luck, and one that may be this large is inconclusive. */
const materialShare = 0.05

/** Sensitivity can be bought by flagging more rows, so it is judged together with specificity. */
const measuresOf = ({ metric }: Decision): Measure[] =>
  metric === 'sensitivity' ? [metric, 'specificity'] : [metric]

/** The metric in which "best" and "better than guessing" mean something. */
const rankingMetric = ({ metric }: Decision): Measure =>
  metric === 'sensitivity' ? 'balanced-accuracy' : metric

/** Such a metric sees nothing of chances that stay on one side of the cut-off. */
const countsHits = ({ metric }: Decision) => ['accuracy', 'balanced-accuracy', 'sensitivity'].includes(metric)

export function merit(judge: Judge, decision: Decision, measurement: string): number {
  const metric = rankingMetric(decision)
  return judge.score(metric, measurement) * (lowerIsBetter(metric) ? -1 : 1)
}

/** An analyst who goes on with the suggestions after a step of their own means that step to stand. */
function settledSteps({ steps }: Path): number {
  const lastSuggested = steps.findLastIndex(({ suggested }) => suggested)
  return steps.findLastIndex(({ suggested }, place) => !suggested && place < lastSuggested) + 1
}

/** Whether the set's gain in log-likelihood is over twice what the best of so many sets could reach by chance. */
function isBeyondLuck(judge: Judge, { kept, measurement }: PathSet, columns: number): boolean {
  const { rows, groups } = judge.truth
  const independent = groups ? new Set(groups).size : rows
  const gain = (-independent / 2) * Math.log(1 - judge.score('r2', measurement))
  return gain > 2 * kept.length * Math.log(Math.E * columns)
}

/** The smallest set that holds the pins and whose loss against the best is within noise, or within the tolerance. */
export function recommend(judge: Judge, path: Path, pinned: string[], decision: Decision): Recommendation {
  const sets = setsAlong(path)
  const { metric, tolerance, level } = decision
  const merits = sets.map(({ measurement }) => merit(judge, decision, measurement))
  const holdingPins = range(sets.length).filter(
    (position) => without(pinned, sets[position].kept).length === 0,
  )
  const first = Math.min(settledSteps(path), holdingPins[holdingPins.length - 1])
  const allowed = holdingPins
    .filter((position) => position >= first)
    .sort((a, b) => sets[a].kept.length - sets[b].kept.length || merits[b] - merits[a])
  const bestPosition = allowed[indexOfLargest(allowed.map((position) => merits[position]))]
  const gain = Math.max(0, merits[bestPosition] - merit(judge, decision, judge.baseline))
  const behind = (position: number, measure: Measure = metric, at = noiseLevel(level)) =>
    judge.loss(measure, sets[bestPosition].measurement, sets[position].measurement, at)

  function isSmall(position: number, measure: Measure): boolean {
    const { value, low, high } = behind(position, measure)
    if (tolerance !== null) return high <= tolerance
    if (value > materialShare * gain) return behind(position, measure, level).low <= 0
    return low <= 0 || value <= negligibleShare * gain
  }
  const position = allowed.find(
    (place) => place === bestPosition || measuresOf(decision).every((measure) => isSmall(place, measure)),
  ) as number

  const { kept } = sets[position]
  const smaller = allowed.findLast((place) => sets[place].kept.length < kept.length)
  const beatsGuessing = (set: PathSet, at: number) =>
    judge.loss('r2', set.measurement, judge.baseline, at).low > 0
  function doubtByVariance(): Doubt | null {
    if (!sets.some((set) => beatsGuessing(set, noiseLevel(level)))) return 'no-signal'
    // Only the first set's score is free of the luck of choosing.
    const isSound = beatsGuessing(sets[0], level) || isBeyondLuck(judge, sets[position], sets[0].kept.length)
    return isSound ? null : 'lucky-choice'
  }
  const bestGain = () =>
    judge.loss(rankingMetric(decision), sets[bestPosition].measurement, judge.baseline, level)
  function findDoubt(): Doubt | null {
    const byVariance = doubtByVariance()
    if (byVariance && !judge.ordersRows(path.start)) return byVariance
    if (countsHits(decision) && bestGain().low <= 0) return 'blind-metric'
    if (tolerance === null) return behind(position).high > materialShare * gain ? 'wide-bound' : null
    const mayDo = smaller !== undefined && behind(smaller).low <= 0 && behind(smaller).high > tolerance
    return mayDo ? 'tolerance-unproven' : null
  }

  const doubt = findDoubt()
  const provisional = !sets.some((set) => isAtEnd(set.kept, pinned))
  return {
    position,
    bestPosition,
    kept,
    verdict: doubt === null ? 'clear' : doubt === 'no-signal' ? 'nothing-predicts' : 'inconclusive',
    provisional,
    text: describeStop({
      ...decision,
      target: judge.truth.target,
      kept,
      all: sets[0].kept.length,
      best: position === bestPosition ? null : sets[bestPosition].kept.length,
      loss: behind(position),
      lossLevel: noiseLevel(level),
      provisional,
      hasSmaller: smaller !== undefined,
      isConstrained: first > 0,
      doubt,
    }),
  }
}
