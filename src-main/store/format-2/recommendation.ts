// Format 1 saved no recommendation, but worked it out at each reading by this rule. Never change it.
import type { Decision, Recommendation, Step } from '../../../src-shared/api/selection.ts'
import { lowerIsBetter, measuresOf, metricCatalog, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import type { Measure } from '../../../src-shared/catalog/metrics.ts'
import { setsAlong } from '../../../src-shared/choice.ts'
import { countOf, formatInterval, formatList, formatPercent } from '../../../src-shared/format.ts'
import { indexOfLargest, range } from '../../compute/statistics.ts'
import { without } from '../../compute/without.ts'
import type { Archive } from '../../evaluation/archive.ts'

export const strictLevel = (level: number): number => 1 - (1 - level) / 5

type Steps = Pick<Step, 'removed' | 'returned' | 'suggested'>[]

export function recommendationOfFormat1(
  archive: Archive,
  { columns, steps, pinned }: { columns: string[]; steps: Steps; pinned: string[] },
  { metric, tolerance, level }: Decision,
): Omit<Recommendation, 'stops'> {
  const sets = setsAlong({ columns, steps })
  const strict = strictLevel(level)
  const { rankedBy = metric, countsHits, format } = metricCatalog[metric]
  const merit = (set: string[]) => archive.score(rankedBy, set) * (lowerIsBetter(rankedBy) ? -1 : 1)
  const holdingPins = range(sets.length).filter((at) => without(pinned, sets[at]).length === 0)
  const lastSuggested = steps.findLastIndex(({ suggested }) => suggested)
  const settled = steps.findLastIndex(({ suggested }, at) => !suggested && at < lastSuggested) + 1
  const first = Math.min(settled, holdingPins[holdingPins.length - 1])
  const allowed = holdingPins
    .filter((at) => at >= first)
    .sort((a, b) => sets[a].length - sets[b].length || merit(sets[b]) - merit(sets[a]))
  const bestPosition = allowed[indexOfLargest(allowed.map((at) => merit(sets[at])))]
  const best = sets[bestPosition]
  const gain = Math.max(0, merit(best) - merit([]))
  const isSmall = (at: number) => (measure: Measure) => {
    const { value, low, high } = archive.loss(measure, best, sets[at], strict)
    if (tolerance !== null) return high <= tolerance
    if (value > 0.05 * gain) return archive.loss(measure, best, sets[at], level).low <= 0
    return low <= 0 || value <= 0.002 * gain
  }
  const position = allowed.find(
    (at) => at === bestPosition || measuresOf(metric).every(isSmall(at)),
  ) as number
  const kept = sets[position]
  const provisional = !sets.some((set) => set.length <= 1 || without(set, pinned).length === 0)
  const stop = { position, bestPosition, kept, provisional }

  const soFar = provisional ? ' so far' : ''
  const beatsGuessing = (set: string[], at: number) =>
    archive.gain(set, at).low > 0 || archive.ordersRows(columns)
  if (!sets.some((set) => beatsGuessing(set, strict))) {
    const text = `Nothing predicts the target: no set of columns${soFar} does better than guessing by more than noise.`
    return { ...stop, verdict: 'nothing-predicts', text }
  }
  const { rows, groups, target } = archive.truth
  const label = metricLabel(metric, target.task)
  const loss = archive.loss(metric, best, kept, strict)
  const smaller = allowed.findLast((at) => sets[at].length < kept.length)
  const next = smaller === undefined ? null : archive.loss(metric, best, sets[smaller], strict)
  const likelihood = (-(groups ? new Set(groups).size : rows) / 2) * Math.log(1 - archive.skill(kept))
  const isBeyondLuck = likelihood > 2 * kept.length * Math.log(Math.E * columns.length)
  const doubt = [
    !beatsGuessing(columns, level) &&
      !isBeyondLuck &&
      'with every column the learner does no better than guessing, so the gain may be the luck of choosing. The sealed test will tell.',
    countsHits &&
      archive.loss(rankedBy, best, [], level).low <= 0 &&
      `the columns tell something, but by ${label} no set does clearly better than guessing, so it cannot judge them. Decide on AUC or log loss, or move the cut-off.`,
    tolerance === null &&
      loss.high > 0.05 * gain &&
      `the rows cannot rule out a loss of ${format(loss.high)}. Set a tolerance to keep a safer set.`,
    tolerance !== null &&
      next &&
      next.low <= 0 &&
      next.high > tolerance &&
      'a smaller set may lose nothing, but the rows are too few to show that it meets the tolerance.',
  ].find(Boolean)

  const all = columns.length
  const limit = tolerance !== null && `the tolerance of ${format(tolerance)}`
  const slight = loss.low > 0 ? 'is too small to matter' : 'cannot be told from noise'
  const excess = limit ? `may lose more than ${limit}` : 'loses more than noise'
  const sentences = [
    kept.length === all
      ? `Keep ${all === 1 ? 'the one column' : `all ${all} columns`}${soFar}.`
      : `Keep ${kept.length} of the ${all} columns: ${formatList(kept, 8)}.`,
    position === bestPosition
      ? `This set scores best${next ? `, and against it every smaller one${soFar} ${excess}` : ''}.`
      : `Against the best set (${countOf(best.length, 'column')}) the loss in ${label} is ${format(loss.value)}, which ${limit ? `is under ${limit}` : slight}. Its ${formatPercent(strict)} interval is ${formatInterval(loss, format)}: wider than a step's, since the best set is partly the luckiest.`,
    first > 0 && 'The steps chosen by hand are taken as given.',
    doubt && `This is inconclusive: ${doubt}`,
  ]
  return { ...stop, verdict: doubt ? 'inconclusive' : 'clear', text: sentences.filter(Boolean).join(' ') }
}
