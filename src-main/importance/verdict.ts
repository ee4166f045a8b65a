import type { ColumnIndices, Verdict } from '../../src-shared/api/importance.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { formatIndex, formatInterval, formatList } from '../../src-shared/format.ts'
import type { Estimator } from './estimator.ts'

// Shares of the target's variance. With enough rows any index is told from 0, so an interval alone is no verdict.
const negligible = 0.001
export const material = 0.005
export const small = 0.02
/** A few hundred rows cannot bound an index under `small`; this much more is excused, and the sentence gives the bound. */
const mostExcused = 0.05

export interface Cover {
  /** The best first. */
  by: string[]
  /** None of them repeats even half of its signal, so the rest of the columns play a part. */
  isShared: boolean
  /** One of them is a copy, so a small loss without the column is the learner's own noise. */
  hasCopy: boolean
  /** What removing the column costs once they are gone, where that is how its signal was found. */
  lossWithoutThem: number | null
  /** Near copies that might hide its signal, where testing that was too dear. */
  untestedTwins: string[]
}

export interface Evidence extends Pick<ColumnIndices, 'total' | 'firstOrder' | 'shapley' | 'batched'> {
  cover: Cover
  /** All the columns together do clearly better than guessing. */
  isPredictable: boolean
  /** v(all) */
  explained: number
  /** 1, or less as one class outnumbers the rest. */
  evenness: number
  estimator: Pick<Estimator, 'method' | 'blindSpot'>
}

/** Nothing short of a copy can be said to cover for one with such a total index. */
export const isMissed = ({ value, low }: Estimate): boolean => low > negligible && value > material

/** For a rare class the usual bound can be more than all the columns explain, and would rule out nothing. */
function quietBound({ estimator, explained, evenness }: Evidence): number {
  const usual = small + Math.min(estimator.blindSpot, mostExcused)
  return Math.min(usual, Math.max(usual * evenness, explained / 2))
}

function verdictOf(evidence: Evidence): Verdict {
  const { total, firstOrder, shapley, batched, cover, isPredictable } = evidence
  const bound = quietBound(evidence)
  const signs = shapley ? [firstOrder, shapley] : [firstOrder]
  const clear = signs.filter(({ low }) => low > material).map(({ value }) => value)
  const signal = Math.max(cover.lossWithoutThem ?? 0, ...clear)
  const isSpare = (cover.hasCopy || !isMissed(total)) && total.value < small && total.high < signal / 2
  if (isSpare && cover.by.length > 0) return 'covered'
  if (total.low > negligible && isPredictable) return 'needed'
  const bounded = batched ? signs : [total, ...signs]
  const isQuiet = signal === 0 && bounded.every(({ high }) => high < bound) && total.value < material
  return isQuiet && cover.untestedTwins.length === 0 ? 'no-signal' : 'unclear'
}

function creditOf({ shapley, firstOrder, cover }: Evidence): string {
  if (shapley && shapley.low > material) return `Shapley credits it with ${formatIndex(shapley.value)}`
  return cover.lossWithoutThem !== null && firstOrder.low <= material
    ? `Without the columns most like it, it would be worth ${formatIndex(cover.lossWithoutThem)}`
    : `Alone it explains ${formatIndex(firstOrder.value)}`
}

function lossOf({ total, batched }: Evidence): string {
  if (batched)
    return `removing it, in a batch with others, costs at most ${formatIndex(Math.max(total.high, 0))}`
  return total.value < 0.0005 ? 'removing it costs nothing' : `removing it costs ${formatIndex(total.value)}`
}

const sentences: Record<Verdict, (evidence: Evidence) => string> = {
  needed({ total, firstOrder }) {
    const loss = `Removing it costs ${formatIndex(total.value)} (${formatInterval(total)})`
    if (total.low > 2 * Math.max(firstOrder.high, material))
      return `${loss}, though alone it explains ${firstOrder.value < material ? 'nothing' : `only ${formatIndex(firstOrder.value)}`}: it works together with other columns.`
    if (firstOrder.low > 2 * total.high)
      return `${loss}. Alone it explains ${formatIndex(firstOrder.value)}, so other columns repeat much of it, but not all.`
    return `${loss}, and no other column makes up for that.`
  },
  covered(evidence) {
    const { by, isShared } = evidence.cover
    const who = isShared
      ? `the other columns together cover for it, chiefly ${formatList(by)}`
      : `${formatList(by)} ${by.length === 1 ? 'covers' : 'cover'} for it`
    return `${creditOf(evidence)}, but ${lossOf(evidence)}: ${who}.`
  },
  'no-signal'(evidence) {
    const signal = evidence.estimator.method.estimator === 'linear' ? 'straight-line signal' : 'signal'
    return `No ${signal} was found: alone it explains at most ${formatIndex(Math.max(evidence.firstOrder.high, 0))}, and ${lossOf(evidence)}.`
  },
  unclear(evidence) {
    const { total, firstOrder, shapley, cover, isPredictable } = evidence
    const loss = `removing it could cost anything from ${formatInterval(total)}`
    if (cover.untestedTwins.length > 0)
      return `Too close to call: it is much like ${formatList(cover.untestedTwins)}, which may hide its part, and ${loss}.`
    if (Math.max(firstOrder.low, shapley?.low ?? 0) > material)
      return `Too close to call. ${creditOf(evidence)}, and ${loss}.`
    return isPredictable
      ? `Too close to call: ${loss}, and alone it explains ${formatInterval(firstOrder)}.`
      : `Too close to call: even all the columns together do not clearly predict the target.`
  },
}

export function judge(evidence: Evidence): Pick<ColumnIndices, 'verdict' | 'coveredBy' | 'sentence'> {
  const verdict = verdictOf(evidence)
  const coveredBy = verdict === 'covered' ? evidence.cover.by : []
  return { verdict, coveredBy, sentence: sentences[verdict](evidence) }
}
