import { fingerprint } from '../compute/fingerprint.ts'
import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { featuresOf, outputsOf, type Dataset, type Feature } from '../table/dataset.ts'
import type { Fold } from '../table/splits.ts'
import { guessFrom, targetKey } from '../targets/kinds.ts'
import type { CrossFitRequest, Deliver, Learner, Subset } from './learner.ts'
import { predictionPacker } from './packed-predictions.ts'

export interface CrossFitOptions {
  /** What `run.progress` calls this work. Without it, no progress is reported. */
  stage?: string
  /** Whether the predictions for a subset are worth their room in the cache. By default all are. */
  keep?: (subset: Subset) => boolean
}

const valuesKey = remembered((values: Float64Array) => fingerprint(values))
const featuresKey = (features: Feature[]) =>
  fingerprint(
    features.map(({ name, levels, values }) => `${name} ${levels?.length} ${valuesKey(values)}`).sort(),
  )
const everyFeatureKey = remembered(featuresKey)
const foldsKey = remembered((folds: readonly Fold[]) =>
  fingerprint(...folds.flatMap(({ train, test }) => [train, test])),
)
const rowsKey = remembered(({ target, weights, groups, times }: Dataset) =>
  fingerprint(targetKey(target), weights, groups, times),
)

/** Names everything that a subset's predictions depend on, also for callers that cache a summary of them. */
export function crossFitKey(
  learner: Learner,
  { data, folds, seed, only }: Omit<CrossFitRequest, 'subsets'>,
  subset: Subset,
): string {
  const features = featuresOf(data, subset).map((index) => data.features[index])
  const columns = [featuresKey(features), learner.readsEveryColumn && everyFeatureKey(data.features)]
  return fingerprint('cross-fit', learner.fingerprint, rowsKey(data), foldsKey(folds), seed, columns, only)
}

/** Copies a fold's predictions, which follow `fold.test`, to their rows in the dataset's. */
export function placeFold(into: Float64Array, fold: Fold, predictions: ArrayLike<number>): void {
  const outputs = predictions.length / fold.test.length
  for (let i = 0; i < fold.test.length; i++)
    for (let k = 0; k < outputs; k++) into[fold.test[i] * outputs + k] = predictions[i * outputs + k]
}

/** Predictions for a dataset before any fold is placed. */
export const untestedPredictions = (data: Dataset): Float64Array =>
  new Float64Array(data.rows * outputsOf(data.target)).fill(NaN)

function guessesOf(data: Dataset, folds: readonly Fold[]): Float64Array {
  const predictions = untestedPredictions(data)
  for (const { train, test } of folds) {
    const guess = guessFrom(data, train)
    for (const row of test) predictions.set(guess, row * guess.length)
  }
  return predictions
}

/** Out-of-fold predictions for each subset, delivered as they finish. The empty one predicts the training rows' guess. */
export async function crossFit(
  learner: Learner,
  request: CrossFitRequest,
  run: Run,
  deliver: Deliver,
  { stage, keep = () => true }: CrossFitOptions = {},
): Promise<void> {
  const { data, folds, subsets } = request
  const { pack, unpack } = predictionPacker(data)
  let done = 0
  function finish(index: number, predictions: Float64Array): void {
    deliver(index, predictions)
    if (stage) run.progress({ stage, done: ++done, total: subsets.length })
  }

  const waiting = new Map<string, number[]>()
  for (const [index, subset] of subsets.entries()) {
    run.signal.throwIfAborted()
    if (subset.length === 0) {
      finish(index, guessesOf(data, folds))
      continue
    }
    const key = crossFitKey(learner, request, subset)
    const packed = run.cache.get(key)
    if (packed) finish(index, unpack(packed))
    else waiting.set(key, [...(waiting.get(key) ?? []), index])
  }
  if (waiting.size === 0) return

  const missing = [...waiting]
  const toFit = missing.map(([, [index]]) => subsets[index])
  await learner.predictOutOfFold({ ...request, subsets: toFit }, run, (place, predictions) => {
    const [key, indices] = missing[place]
    const packed = pack(predictions)
    if (keep(toFit[place])) run.cache.set(key, packed)
    for (const index of indices) finish(index, unpack(packed))
  })
}

/** `crossFit` for so few subsets that all their predictions can be held at once. */
export async function crossFitAll(
  learner: Learner,
  request: CrossFitRequest,
  run: Run,
  options?: CrossFitOptions,
): Promise<Float64Array[]> {
  const all = new Array<Float64Array>(request.subsets.length)
  await crossFit(learner, request, run, (index, predictions) => (all[index] = predictions), options)
  return all
}
