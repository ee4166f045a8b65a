import type { Diagnostics } from '../../src-shared/api/selection.ts'
import type { Task } from '../../src-shared/setup.ts'
import { exposureOf } from '../../src-shared/scoring/lorenz.ts'
import { perPredictedRow } from '../../src-shared/scoring/row-scores.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { mapValues } from '../compute/map-values.ts'
import { range } from '../compute/statistics.ts'
import { classification } from './classification.ts'
import { amount, count } from './deviance.ts'
import { ordinal } from './ordinal.ts'
import { regression } from './regression.ts'
import { severalOf } from './several.ts'
import { survival } from './survival/kind.ts'
import type { EncodedTarget, RowLoss, TargetKind, TargetRows } from './target-kind.ts'

/** Looked up by name, since a dataset that is sent to a worker can hold no functions. */
export const kindOf = ({ task }: { task: Task }): TargetKind => kinds[task]

/** Names all of a target that a fit or a score depends on. */
export const targetKey = ({
  task,
  classes,
  values,
  extras = {},
  constants,
  parts = [],
}: EncodedTarget): string =>
  fingerprint(
    task,
    classes,
    values,
    ...Object.entries(extras).flat(),
    ...(constants ? [constants] : []),
    ...parts.map(targetKey),
  )

/** The same target with each of its per-row arrays changed alike. */
export const mapRows = <Target extends EncodedTarget>(
  target: Target,
  change: (values: Float64Array) => Float64Array,
): Target => ({
  ...target,
  values: change(target.values),
  ...(target.extras && { extras: mapValues(target.extras, change) }),
  ...(target.parts && { parts: target.parts.map((part) => mapRows(part, change)) }),
})

/** The target's own loss. Any parameters that it has are fitted to these predictions, and then hold for any rows. */
export function lossFittedTo(data: TargetRows, predictions: Float64Array): RowLoss {
  const kind = kindOf(data.target)
  return 'rowLoss' in kind ? kind.rowLoss : kind.lossFittedTo(data, predictions)
}

/** Each row's loss, or NaN where it has no prediction. */
export function rowLosses(data: TargetRows, predictions: Float64Array): Float64Array {
  const loss = lossFittedTo(data, predictions)
  return perPredictedRow(data, predictions, (row) => loss(data.target, predictions, row))
}

/** Outcome less prediction over the row's exposure, laid out as the predictions are. */
export function residualsOf(data: TargetRows, predictions: Float64Array): Float64Array {
  const { target } = data
  const kind = kindOf(target)
  if (kind.residuals) return kind.residuals(data, predictions)
  const outputs = kind.outputs(target)
  const residuals = new Float64Array(predictions.length)
  for (let row = 0, at = 0; at < predictions.length; row++)
    for (let k = 0; k < outputs; k++, at++)
      residuals[at] = (kind.outcome(target, row, k) - predictions[at]) * exposureOf(target, row)
  return residuals
}

/** Each row's squared residuals, summed. Survival and several targets have no one scale to square on, so theirs is their own loss. */
export function rowSquares(data: TargetRows, predictions: Float64Array): Float64Array {
  const kind = kindOf(data.target)
  if (kind.isSquaredError || 'lossFittedTo' in kind) return rowLosses(data, predictions)
  const outputs = predictions.length / data.rows
  const squares = new Float64Array(data.rows)
  residualsOf(data, predictions).forEach(
    (residual, at) => (squares[Math.floor(at / outputs)] += residual ** 2),
  )
  return squares
}

/** The prediction of a model without columns that was fitted to `rows`. Rows that all weigh nothing count alike. */
export function guessFrom(data: TargetRows, rows: Int32Array | number[] = range(data.rows)): Float64Array {
  const { target, weights } = data
  const isWeighted = weights !== null && rows.some((row) => weights[row] > 0)
  return kindOf(target).guess(target, rows, (row) => (isWeighted ? weights[row] : 1))
}

/** The weights under which a mean of outcomes is right: a rate counts as much as its exposure. */
export const outcomeWeights = ({ target, weights }: TargetRows): Float64Array | null =>
  target.extras?.exposure?.map((exposure, row) => exposure * (weights?.[row] ?? 1)) ?? weights

/** The same prediction for every row. */
export function guessesFor(rows: number, guess: ArrayLike<number>): Float64Array {
  const all = new Float64Array(rows * guess.length)
  for (let at = 0; at < all.length; at++) all[at] = guess[at % guess.length]
  return all
}

export const diagnose = (data: TargetRows, predictions: Float64Array, cutoff: number): Diagnostics =>
  kindOf(data.target).diagnose(data, predictions, cutoff)

const several = severalOf({ kindOf, guessFrom, guessesFor, lossFittedTo })
const kinds: Record<Task, TargetKind> = {
  regression,
  classification,
  count,
  amount,
  ordinal,
  survival,
  several,
}
