import type { LossName } from '../../src-shared/api/cxplain.ts'
import type { Predictions } from '../models/model.ts'

/** The loss of one row of `predictions`. For classes `label` indexes them. */
export type RowLoss = (predictions: Predictions, row: number, label: number) => number

const smallestProbability = 1e-7

/** `unit` divides a number's error. */
export function rowLoss(name: Exclude<LossName, 'own'>, classes: number | null, unit = 1): RowLoss {
  const size = name === 'squared' ? (error: number) => error * error : Math.abs
  if (classes === null) return ({ values }, row, label) => size((values[row] - label) / unit)
  if (name === 'log-odds') return (predictions, row, label) => oddsAgainst(predictions, row, label, classes)
  if (name === 'cross-entropy')
    return (predictions, row, label) => softplus(oddsAgainst(predictions, row, label, classes))
  return ({ values }, row, label) => {
    let total = 0
    for (let k = 0; k < classes; k++) total += size(values[row * classes + k] - Number(k === label))
    return total
  }
}

/** ln(1 + eˣ). Of the log-odds against a class it is −ln p, with every digit kept where p rounds to 1. */
const softplus = (x: number) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)))

/** ln((1 − p) / p) */
function oddsAgainst({ values, logits }: Predictions, row: number, label: number, classes: number): number {
  const start = row * classes
  if (!logits) {
    const p = Math.min(Math.max(values[start + label], smallestProbability), 1 - smallestProbability)
    return Math.log((1 - p) / p)
  }
  let largest = -Infinity
  let total = 0
  for (let k = 0; k < classes; k++) if (k !== label) largest = Math.max(largest, logits[start + k])
  for (let k = 0; k < classes; k++) if (k !== label) total += Math.exp(logits[start + k] - largest)
  return largest + Math.log(total) - logits[start + label]
}
