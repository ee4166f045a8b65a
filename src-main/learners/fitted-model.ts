import { fingerprint } from '../compute/fingerprint.ts'
import type { Workers } from '../compute/pool.ts'
import { range, sum } from '../compute/statistics.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { Dataset } from '../table/dataset.ts'
import { makeFeatures } from '../table/features.ts'
import { sideBySide } from '../targets/parts.ts'
import { blended } from './auto/weights.ts'
import type { FittedModel } from './learner.ts'
import type { Predictions } from '../models/model.ts'
import { predictMlp } from './mlp/predict.ts'
import { predictAdditive } from './scores.ts'
import type { StoredModel } from './stored-model.ts'

/** `columns` hold the values of `stored.features`, in that order. */
export function predictColumns(
  { parameters }: Pick<StoredModel, 'parameters'>,
  columns: Float64Array[],
  rows: number,
): Predictions {
  if (parameters.kind === 'several') {
    const each = parameters.parts.map((part) => predictColumns({ parameters: part }, columns, rows).values)
    return { values: sideBySide(each, rows), logits: null }
  }
  if (parameters.kind === 'blend') {
    const { members } = parameters
    const each = members.map((member) => predictColumns(member, columns, rows).values)
    return {
      values: blended(
        each,
        members.map(({ weight }) => weight),
      ),
      logits: null,
    }
  }
  return parameters.kind === 'mlp'
    ? predictMlp(parameters, columns, rows)
    : predictAdditive(parameters, columns, rows)
}

/** A dataset's values for each of the model's features. */
export function columnsFor(stored: StoredModel, data: Dataset): Float64Array[] {
  const byName = new Map(data.features.map(({ name, values }) => [name, values]))
  return stored.features.map(({ name }) => {
    const values = byName.get(name)
    if (!values) throw new Error(`The dataset lacks the model's feature ${name}.`)
    return values
  })
}

export const predictTask = defineTask(
  'learners.predict',
  (stored: StoredModel, { columns, rows }: { columns: Float64Array[]; rows: number }) =>
    predictColumns(stored, columns, rows),
)

const fewestRowsPerTask = 512

function joined(parts: Float64Array[]): Float64Array {
  const whole = new Float64Array(sum(parts.map((part) => part.length)))
  let at = 0
  for (const part of parts) whole.set(part, (at += part.length) - part.length)
  return whole
}

async function predictInPool(
  stored: StoredModel,
  columns: Float64Array[],
  rows: number,
  pool: Workers,
  signal: AbortSignal,
): Promise<Predictions> {
  const size = Math.max(fewestRowsPerTask, Math.ceil(rows / pool.size))
  const parts = await Promise.all(
    range(Math.ceil(rows / size)).map((part) => {
      const [start, end] = [part * size, Math.min(rows, (part + 1) * size)]
      const input = { columns: columns.map((column) => column.slice(start, end)), rows: end - start }
      return pool.run(predictTask, stored, input, signal)
    }),
  )
  const logits = parts.flatMap((part) => part.logits ?? [])
  return {
    values: joined(parts.map(({ values }) => values)),
    logits: logits.length > 0 ? joined(logits) : null,
  }
}

/** Without a pool, `predict` works on the calling thread. */
export function fittedModelOf(stored: StoredModel, pool?: Workers): FittedModel {
  let known: string | undefined
  return {
    stored,
    get fingerprint() {
      return (known ??= fingerprint(stored))
    },
    inputs: [...new Set(stored.features.map(({ column }) => column))],
    classes: stored.target.classes,
    outputs: stored.target.outputs,
    async predict(batch, signal) {
      signal.throwIfAborted()
      const columns = makeFeatures(batch, stored.features).map(({ values }) => values)
      return pool && batch.rows > 64
        ? predictInPool(stored, columns, batch.rows, pool, signal)
        : predictColumns(stored, columns, batch.rows)
    },
    predictDataset: async (data, run) =>
      (await predictInPool(stored, columnsFor(stored, data), data.rows, run.pool, run.signal)).values,
    async close() {},
  }
}
