import type { LossName } from '../../src-shared/api/cxplain.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { createPause } from '../compute/pause.ts'
import type { Run } from '../compute/run.ts'
import { range, sum } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import { widthOf, type Model, type Predictions } from '../models/model.ts'
import { takeTableRows } from '../table/columns.ts'
import type { Table } from '../table/table.ts'
import { answersFor } from './answers.ts'
import { columnsNamed } from './cells.ts'
import { mapRows } from '../targets/kinds.ts'
import type { EncodedTarget, RowLoss } from '../targets/target-kind.ts'
import { rowLoss } from './losses.ts'
import type { Masker, Variant } from './masks/masker.ts'

/** Everything that a row's targets depend on. */
export interface Ablation {
  table: Table
  /** Names the table and its labels in cache keys. */
  tableKey: string
  /** By row of the table: the true value, or the index of the true class. Null to take the model's own answer. */
  labels: Float64Array | null
  /** By row of the table, for the target's own loss. */
  target?: EncodedTarget
  ownLoss?: RowLoss
  model: Model
  masker: Masker
  loss: LossName
  /** Divides a number's errors, so that the floor on Δ stays small beside them. */
  unit: number
  joint: boolean
}

/** One number for each of a row's features. */
export interface Effects {
  /** Δ: the loss with the feature masked less the loss with it in place. */
  delta: Float64Array
  /** The prediction with the feature in place less that with it masked. */
  change: Float64Array
}

type Labelled = Ablation & { labels: Float64Array }

const deltaFloor = 1e-7

// Joint targets measure Δ again with these shares of the helpful features masked, the most helpful first.
const jointShares = [0.5, 1]
export const jointStages = jointShares.length + 1

const valuesPerBatch = 2 ** 22
const mostRowsPerBatch = 2 ** 14

/** Ω: each Δ, floored, as a share of their sum. */
export function omegaOf(delta: Float64Array): Float64Array {
  const floored = delta.map((value) => Math.max(value, deltaFloor))
  const total = sum(floored)
  return floored.map((value) => value / total)
}

export const isHelped = (delta: Float64Array): boolean => delta.some((value) => value > deltaFloor)

export const measuredFrom = ({ delta, change }: Effects) => ({
  omega: omegaOf(delta),
  change,
  helped: isHelped(delta),
})

/** The effects of each of `rows`, or null where the model gives no number for the row. Each is cached. */
export async function measureEffects(
  ablation: Ablation,
  rows: readonly number[],
  run: Run,
): Promise<(Effects | null)[]> {
  const { tableKey, labels, model, masker, loss, unit, joint } = ablation
  const key = `cxplain-effects:${fingerprint(tableKey, model.fingerprint, masker.fingerprint, loss, unit, joint, labels !== null)}`
  const found = new Map<number, Effects>()
  let waiting: number[] = []
  let calls = 0
  async function measureWaiting() {
    const measured = await measureStages(ablation, waiting, run.signal)
    waiting.forEach((row, place) => {
      found.set(row, measured[place])
      run.cache.set(`${key}:${row}`, pack(measured[place]))
    })
    run.progress({ stage: 'Masking features', done: found.size, total: rows.length })
    waiting = []
    calls = 0
  }
  for (const row of rows) {
    const cached = run.cache.get(`${key}:${row}`)
    if (cached) found.set(row, unpack(cached))
    else {
      waiting.push(row)
      calls += 1 + masker.featureCount(row) * masker.draws
      if (calls >= 4 * batchSize(masker)) await measureWaiting()
    }
  }
  if (waiting.length > 0) await measureWaiting()
  return rows
    .map((row) => found.get(row) as Effects)
    .map((one) => (one.delta.every(Number.isFinite) ? one : null))
}

const batchSize = ({ valuesPerRow }: Masker) =>
  Math.max(1, Math.min(mostRowsPerBatch, Math.floor(valuesPerBatch / valuesPerRow)))

/** The model's answer for each of `rows`, as a label; NaN where it gives none. */
async function answersAsLabels({ table, model }: Ablation, rows: number[], signal: AbortSignal) {
  const labels = new Float64Array(table.rows)
  for (const [place, answer] of (await answersFor(model, table, rows, signal)).entries())
    labels[rows[place]] = answer ? (answer.class ?? answer.value) : NaN
  return labels
}

async function measureStages(given: Ablation, rows: number[], signal: AbortSignal): Promise<Effects[]> {
  const ablation = { ...given, labels: given.labels ?? (await answersAsLabels(given, rows, signal)) }
  const totals = await measureBeside(
    ablation,
    rows,
    rows.map(() => []),
    signal,
  )
  if (!ablation.joint) return totals
  for (const share of jointShares) {
    const contexts = totals.map(({ delta }) => mostHelpful(delta, share))
    const stage = await measureBeside(ablation, rows, contexts, signal)
    totals.forEach(({ delta }, place) => stage[place].delta.forEach((value, i) => (delta[i] += value)))
  }
  return totals.map(({ delta, change }) => ({ delta: delta.map((total) => total / jointStages), change }))
}

function mostHelpful(delta: Float64Array, share: number): number[] {
  const helpful = range(delta.length).filter((feature) => delta[feature] > 0)
  return helpful.sort((a, b) => delta[b] - delta[a]).slice(0, Math.ceil(share * helpful.length))
}

/** Each feature's effect, averaged over the draws, while the other features of the row's context are masked. */
async function measureBeside(
  ablation: Labelled,
  rows: number[],
  contexts: number[][],
  signal: AbortSignal,
): Promise<Effects[]> {
  const { masker } = ablation
  const variants: Variant[] = []
  const pairs = rows.map((row, place) => {
    const context = contexts[place]
    const inContext = new Set(context)
    const features = masker.featureCount(row)
    const compared: { feature: number; masked: number; kept: number }[] = []
    let base = -1
    for (let draw = 0; draw < masker.draws; draw++) {
      if (draw === 0 || context.length > 0) base = variants.push({ row, masked: context, draw }) - 1
      for (let feature = 0; feature < features; feature++) {
        if (!masker.changes(row, feature, draw)) continue
        const restored = inContext.has(feature)
        const masked = restored ? context.filter((other) => other !== feature) : [...context, feature]
        const flipped = variants.push({ row, masked, draw }) - 1
        compared.push(
          restored ? { feature, masked: base, kept: flipped } : { feature, masked: flipped, kept: base },
        )
      }
    }
    return { features, compared }
  })
  const { losses, shown } = await evaluate(ablation, variants, signal)
  return pairs.map(({ features, compared }) => {
    const effects = { delta: new Float64Array(features), change: new Float64Array(features) }
    for (const { feature, masked, kept } of compared) {
      effects.delta[feature] += (losses[masked] - losses[kept]) / masker.draws
      effects.change[feature] += (shown[kept] - shown[masked]) / masker.draws
    }
    return effects
  })
}

function lossesOf(
  { loss, labels, target, ownLoss, model, unit }: Labelled,
  rows: Int32Array,
  predictions: Predictions,
) {
  if (loss === 'own') {
    const taken = mapRows(target as EncodedTarget, (values) => valuesAt(values, rows))
    return taken.values.map((_, place) => (ownLoss as RowLoss)(taken, predictions.values, place))
  }
  const lossOf = rowLoss(loss, model.classes?.length ?? null, unit)
  return Float64Array.from(rows, (row, place) => lossOf(predictions, place, labels[row]))
}

/** `shown` is the (first) predicted value, the probability of the second of two classes, or that of the label's of more. */
async function evaluate(ablation: Labelled, variants: Variant[], signal: AbortSignal) {
  const { table, labels, model, masker } = ablation
  const [width, classes] = [widthOf(model), model.classes?.length ?? 1]
  const pause = createPause(signal)
  const losses = new Float64Array(variants.length)
  const shown = new Float64Array(variants.length)
  for (let start = 0; start < variants.length; start += batchSize(masker)) {
    await pause()
    const batch = variants.slice(start, start + batchSize(masker))
    const masked = masker.build(batch)
    const built = new Set(masked.map(({ name }) => name))
    const rows = Int32Array.from(batch, ({ row }) => row)
    const untouched = columnsNamed(
      table,
      model.inputs.filter((name) => !built.has(name)),
    )
    const columns = [...masked, ...takeTableRows({ ...table, columns: untouched }, rows).columns]
    const predictions = await model.predict({ rows: batch.length, columns }, signal)
    losses.set(lossesOf(ablation, rows, predictions), start)
    rows.forEach((row, place) => {
      shown[start + place] = predictions.values[place * width + (classes > 2 ? labels[row] : classes - 1)]
    })
  }
  return { losses, shown }
}

/** The count of features, then the place, Δ and change of each that has an effect: most pixels have none. */
function pack({ delta, change }: Effects): Float64Array {
  const packed = [delta.length]
  delta.forEach((value, feature) => {
    if (value !== 0 || change[feature] !== 0) packed.push(feature, value, change[feature])
  })
  return Float64Array.from(packed)
}

function unpack(packed: Float64Array): Effects {
  const effects = { delta: new Float64Array(packed[0]), change: new Float64Array(packed[0]) }
  for (let i = 1; i < packed.length; i += 3) {
    effects.delta[packed[i]] = packed[i + 1]
    effects.change[packed[i]] = packed[i + 2]
  }
  return effects
}
