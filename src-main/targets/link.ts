import { sigmoid, softmaxRows } from '../compute/statistics.ts'

/**
 * How scores become predictions. `logistic` and `share` have one score, for the second of two classes. `cumulative` has
 * one for ordered classes: the chance of a class up to the k-th is the sigmoid of `cuts[k]` less the score. `capped-log`
 * stops at `cuts[0]`, and `floored` is the identity down to it.
 */
export const links = [
  'identity',
  'share',
  'logistic',
  'softmax',
  'log',
  'capped-log',
  'floored',
  'cumulative',
] as const
export type Link = (typeof links)[number]

/** Softmax scores can all move together for nothing, so one of them is not free. */
export const freeScores = ({ link, start }: { link: Link; start: number[] }): number =>
  start.length - Number(link === 'softmax')

function chancesBetween(cuts: readonly number[], scores: Float64Array): Float64Array {
  const chances = new Float64Array(scores.length * (cuts.length + 1))
  for (let row = 0, at = 0; row < scores.length; row++) {
    let below = 0
    for (const cut of cuts) {
      const upTo = sigmoid(cut - scores[row])
      chances[at++] = upTo - below
      below = upTo
    }
    chances[at++] = 1 - below
  }
  return chances
}

export function applyLink(link: Link, scores: Float64Array, scoresPerRow: number, cuts: number[] = []) {
  if (link === 'log') return { values: scores.map(Math.exp), logits: null }
  if (link === 'capped-log')
    return { values: scores.map((score) => Math.min(Math.exp(score), cuts[0])), logits: null }
  if (link === 'floored') return { values: scores.map((score) => Math.max(score, cuts[0])), logits: null }
  if (link === 'cumulative') return { values: chancesBetween(cuts, scores), logits: null }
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
