import type { Fidelity } from '../../src-shared/api/cxplain.ts'
import { mean, sampleVariance, sum } from '../compute/statistics.ts'
import { spearman } from '../compute/correlation.ts'

/** A row's Ω, and the features that masking changes. Only those are scored: the rest are known not to matter. */
export interface Truth {
  omega: Float64Array
  live: number[]
  weight: number
}

/** Each row's figure times its weight, on a scale where the mean of those is the figures' weighted mean. */
function weighed<Row extends Truth>(rows: readonly Row[], figureOf: (row: Row) => number): number[] {
  const usualWeight = mean(rows.map(({ weight }) => weight))
  return rows.map((row) => (figureOf(row) * row.weight) / usualWeight)
}

const smallestShare = 1e-12

function sharesOver(values: ArrayLike<number>, live: number[]): number[] {
  const kept = live.map((feature) => Math.max(values[feature], smallestShare))
  const total = sum(kept)
  return kept.map((value) => value / total)
}

export const divergence = ({ omega, live }: Truth, answer: ArrayLike<number>): number => {
  const estimate = sharesOver(answer, live)
  return sum(sharesOver(omega, live).map((share, place) => share * Math.log(share / estimate[place])))
}

/**
 * The weights that minimise the mean KL when every row shares them out over its live features. Where all are
 * live that is the mean Ω; otherwise it takes the minorise–maximise steps of Luce's choice model.
 */
export function bestConstant(truths: readonly Truth[], width: number): Float64Array {
  const won = new Float64Array(width)
  const counts = weighed(truths, () => 1)
  for (const [row, { omega, live }] of truths.entries())
    sharesOver(omega, live).forEach((share, place) => (won[live[place]] += counts[row] * share))
  let weights = new Float64Array(width).fill(1 / width)
  for (let step = 0; step < 30; step++) {
    const exposure = new Float64Array(width)
    for (const [row, { live }] of truths.entries()) {
      let total = 0
      for (const feature of live) total += weights[feature]
      for (const feature of live) exposure[feature] += counts[row] / total
    }
    // A hundredth of a row's worth of even shares keeps a feature that is seldom live from ruining the baseline.
    weights = won.map((share, feature) => (share + 0.01 / width) / (exposure[feature] + 0.01))
  }
  return weights
}

export interface FidelityCheck {
  fidelity: Fidelity
  /** The explainer's KL is below the constant's by more than two standard errors of their paired difference. */
  beatsConstant: boolean
}

export function checkFidelity(
  trained: readonly Truth[],
  heldOut: readonly (Truth & { answer: number[] })[],
): FidelityCheck {
  const width = [...trained, ...heldOut].reduce((widest, { omega }) => Math.max(widest, omega.length), 0)
  const constant = bestConstant(trained, width)
  const own = weighed(heldOut, (row) => divergence(row, row.answer))
  const baseline = weighed(heldOut, (row) => divergence(row, constant))
  const gains = own.map((kl, row) => baseline[row] - kl)
  function agreement(answerOf: (row: (typeof heldOut)[number]) => ArrayLike<number>): number | null {
    const over = (values: ArrayLike<number>, live: number[]) => live.map((feature) => values[feature])
    const ordered = heldOut.filter(({ omega, live }) => new Set(over(omega, live)).size > 1)
    const scores = weighed(
      ordered,
      (row) => spearman(over(row.omega, row.live), over(answerOf(row), row.live)) || 0,
    )
    return scores.length > 0 ? mean(scores) : null
  }
  return {
    fidelity: {
      rows: heldOut.length,
      kl: mean(own),
      constantKl: mean(baseline),
      rankAgreement: agreement((row) => row.answer),
      constantRankAgreement: agreement(() => constant),
    },
    beatsConstant: mean(gains) > 2 * Math.sqrt(sampleVariance(gains) / gains.length),
  }
}
