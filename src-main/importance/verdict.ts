import type { ColumnIndices, Verdict } from '../../src-shared/api/importance.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import type { ColumnFacts, TextbookTest } from '../../src-shared/importance-facts.ts'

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
  /** The rows cannot bear any verdict, whatever the figures. */
  isDoubted: boolean
  /** v(all) */
  explained: number
  /** 1, or less as one class outnumbers the rest. */
  evenness: number
  blindSpot: number
}

/** Nothing short of a copy can be said to cover for one with such a total index. */
export const isMissed = ({ value, low }: Estimate): boolean => low > negligible && value > material

/** For a rare class the usual bound can be more than all the columns explain, and would rule out nothing. */
function quietBound({ blindSpot, explained, evenness }: Evidence): number {
  const usual = small + Math.min(blindSpot, mostExcused)
  return Math.min(usual, Math.max(usual * evenness, explained / 2))
}

function verdictOf(evidence: Evidence): Verdict {
  const { total, firstOrder, shapley, batched, cover, isPredictable } = evidence
  if (evidence.isDoubted) return 'unclear'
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

function creditOf({ shapley, firstOrder, cover }: Evidence): ColumnFacts['credit'] {
  if (shapley && shapley.low > material) return { from: 'shapley', value: shapley.value }
  return cover.lossWithoutThem !== null && firstOrder.low <= material
    ? { from: 'without-twins', value: cover.lossWithoutThem }
    : { from: 'alone', value: firstOrder.value }
}

function reasonFor(verdict: Verdict, evidence: Evidence): ColumnFacts['reason'] {
  const { total, firstOrder, shapley, cover, isPredictable } = evidence
  if (evidence.isDoubted) return 'doubted'
  if (verdict === 'no-signal') return 'quiet'
  if (verdict === 'covered') return cover.isShared ? 'covered-jointly' : 'covered'
  if (verdict === 'needed') {
    if (total.low > 2 * Math.max(firstOrder.high, material))
      return firstOrder.value < material ? 'only-interacts' : 'mostly-interacts'
    return firstOrder.low > 2 * total.high ? 'partly-repeated' : 'irreplaceable'
  }
  if (cover.untestedTwins.length > 0) return 'untested-twins'
  if (Math.max(firstOrder.low, shapley?.low ?? 0) > material) return 'has-signal'
  return isPredictable ? 'imprecise' : 'unpredictable'
}

export function verdictWithReason(evidence: Evidence) {
  const verdict = verdictOf(evidence)
  return {
    verdict,
    reason: reasonFor(verdict, evidence),
    credit: creditOf(evidence),
    coveredBy: verdict === 'covered' ? evidence.cover.by : [],
    untestedTwins: evidence.cover.untestedTwins,
  }
}

const textbookLevel = 0.001
/** The chance that any of a table's idle columns is called a weak signal by one test. */
const familyLevel = 0.05

/** Small indices do not show that there is no signal, where a plain regression finds one. */
export function heedTextbook(column: ColumnFacts, test: TextbookTest, columns: number): ColumnFacts {
  const p = Math.min(test.alone, test.givenOthers ?? 1)
  if (!(p < textbookLevel)) return column
  return {
    ...column,
    verdict: 'unclear',
    reason: 'faint',
    textbook: { p, isAlone: p === test.alone },
    ...(p * columns < familyLevel && { weakSignal: true }),
  }
}
