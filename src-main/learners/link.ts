import { sigmoid, softmaxRows } from '../compute/statistics.ts'
import type { Predictions } from '../models/model.ts'
import type { TrainingTarget } from './sample.ts'

/** How scores become predictions. `logistic` and `share` have one score, for the second of two classes. */
export const links = ['identity', 'share', 'logistic', 'softmax'] as const
export type Link = (typeof links)[number]

export function applyLink(link: Link, scores: Float64Array, scoresPerRow: number): Predictions {
  if (link === 'identity') return { values: scores, logits: null }
  if (link === 'softmax') return { values: softmaxRows(scores.slice(), scoresPerRow), logits: scores }
  const values = new Float64Array(2 * scores.length)
  const logits = link === 'logistic' ? new Float64Array(values.length) : null
  for (let row = 0; row < scores.length; row++) {
    const positive = logits ? sigmoid((logits[2 * row + 1] = scores[row])) : scores[row]
    values[2 * row] = 1 - positive
    values[2 * row + 1] = positive
  }
  return { values, logits }
}

const leastShare = 1e-7

/** The link of a model of log-odds, and the scores that predict the training mean under it. */
export function startingScores({ values, weights, classCount }: TrainingTarget): {
  link: Link
  start: number[]
} {
  if (classCount === 0) return { link: 'identity', start: [0] }
  const totals = new Float64Array(classCount)
  for (let i = 0; i < values.length; i++) totals[values[i]] += weights[i]
  const logShares = Array.from(totals, (total) => Math.log(Math.max(total / values.length, leastShare)))
  return classCount === 2
    ? { link: 'logistic', start: [logShares[1] - logShares[0]] }
    : { link: 'softmax', start: logShares }
}
