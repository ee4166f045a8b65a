import { sigmoid, softmaxRows } from '../compute/statistics.ts'

/** How scores become predictions. `logistic` and `share` have one score, for the second of two classes. */
export const links = ['identity', 'share', 'logistic', 'softmax'] as const
export type Link = (typeof links)[number]

export function applyLink(link: Link, scores: Float64Array, scoresPerRow: number) {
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
