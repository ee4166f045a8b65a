import type { Recommendation } from '../../src-shared/api/selection.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { countOf, formatEstimate } from '../../src-shared/format.ts'
import { metricFormat, metricLabel } from '../../src-shared/labels.ts'
import { lowerIsBetter } from '../../src-shared/metrics.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import type { Measure } from '../models/metrics/metrics.ts'
import type { Judge } from './judge.ts'
import { isAtEnd, type PathSet } from './path.ts'
import { without } from './selector.ts'

export type Decision = Pick<Setup, 'metric' | 'cutoff' | 'tolerance' | 'level'>

/** The best set is the luckiest of several that are as good, so comparisons with it allow for that many. */
const rivalsOfBest = 5
export const noiseLevel = (level: number): number => 1 - (1 - level) / rivalsOfBest

// Both are shares of what the best set gains over guessing.
const negligibleShare = 0.002
const wideShare = 0.1

/** Sensitivity can be bought by flagging more rows, so it is judged together with specificity. */
const measuresOf = ({ metric }: Decision): Measure[] =>
  metric === 'sensitivity' ? [metric, 'specificity'] : [metric]

/** The metric in which "best" and "better than guessing" mean something. */
export const rankingMetric = ({ metric }: Decision): Measure =>
  metric === 'sensitivity' ? 'balanced-accuracy' : metric

export function merit(judge: Judge, decision: Decision, measurement: string): number {
  const metric = rankingMetric(decision)
  return judge.score(metric, measurement) * (lowerIsBetter(metric) ? -1 : 1)
}

/** The smallest set that holds the pins and whose loss against the best is within noise, or within the tolerance. */
export function recommend(
  judge: Judge,
  sets: PathSet[],
  pinned: string[],
  decision: Decision,
): Recommendation {
  const { metric, tolerance } = decision
  const level = noiseLevel(decision.level)
  const merits = sets.map(({ measurement }) => merit(judge, decision, measurement))
  const allowed = range(sets.length)
    .filter((position) => without(pinned, sets[position].kept).length === 0)
    .sort((a, b) => sets[a].kept.length - sets[b].kept.length || merits[b] - merits[a])
  const bestPosition = allowed[indexOfLargest(allowed.map((position) => merits[position]))]
  const best = sets[bestPosition]
  const gain = Math.max(0, merits[bestPosition] - merit(judge, decision, judge.baseline))
  const behind = (position: number, measure: Measure = metric) =>
    judge.loss(measure, best.measurement, sets[position].measurement, level)
  const isSmall = ({ value, low, high }: Estimate) =>
    tolerance === null ? low <= 0 || value <= negligibleShare * gain : high <= tolerance
  const position = allowed.find(
    (place) =>
      place === bestPosition || measuresOf(decision).every((measure) => isSmall(behind(place, measure))),
  ) as number

  const format = metricFormat(metric)
  const label = metricLabel(metric, judge.truth.target.task)
  const { kept } = sets[position]
  const provisional = !sets.some((set) => isAtEnd(set.kept, pinned))
  const conclude = (verdict: Recommendation['verdict'], ...sentences: string[]) => ({
    position,
    bestPosition,
    kept,
    verdict,
    provisional,
    text: sentences.join(' '),
  })
  const beatsGuessing = (set: PathSet, at: number) =>
    judge.loss('r2', set.measurement, judge.baseline, at).low > 0
  if (!sets.some((set) => beatsGuessing(set, level))) {
    return conclude(
      'nothing-predicts',
      `Nothing predicts the target: no set of columns${provisional ? ' so far' : ''} does better than guessing by more than noise.`,
    )
  }

  const allowance = tolerance === null ? 'within noise' : `under the tolerance of ${format(tolerance)}`
  const advice =
    position === bestPosition
      ? `Keep ${kept.length} of ${countOf(sets[0].kept.length, 'column')}: this set scores best, and no smaller one${provisional ? ' so far' : ''} has a loss ${allowance}.`
      : `Keep ${kept.length} of ${countOf(sets[0].kept.length, 'column')}: against the best set (${countOf(best.kept.length, 'column')}) the loss in ${label} is ${formatEstimate(behind(position), format)}, which is ${allowance}.`
  const smaller = allowed.findLast((place) => sets[place].kept.length < kept.length)
  if (tolerance === null && behind(position).high > wideShare * gain) {
    return conclude(
      'inconclusive',
      advice,
      `This is inconclusive: the rows cannot rule out a loss of ${format(behind(position).high)}. Set a tolerance to keep a safer set.`,
    )
  }
  if (
    tolerance !== null &&
    smaller !== undefined &&
    behind(smaller).low <= 0 &&
    behind(smaller).high > tolerance
  ) {
    return conclude(
      'inconclusive',
      advice,
      `This is inconclusive: a smaller set may lose nothing, but the rows are too few to show that it meets the tolerance.`,
    )
  }
  // Only the first set's score is free of the luck of choosing.
  if (!beatsGuessing(sets[0], decision.level)) {
    return conclude(
      'inconclusive',
      advice,
      'This is inconclusive: with every column the learner does no better than guessing, so the gain may be the luck of choosing. The sealed test will tell.',
    )
  }
  return conclude('clear', advice)
}
