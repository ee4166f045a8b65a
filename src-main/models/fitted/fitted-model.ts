import { fingerprint } from '../../compute/fingerprint.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Dataset } from '../../table/dataset.ts'
import { makeFeatures } from '../../table/features.ts'
import type { FittedModel } from '../learner.ts'
import type { Predictions } from '../model.ts'
import { predictMlp } from './mlp/predict.ts'
import { predictAdditive } from './scores.ts'
import type { StoredModel } from './stored-model.ts'

/** `columns` hold the values of `stored.features`, in that order. */
export function predictColumns(
  { parameters }: StoredModel,
  columns: Float64Array[],
  rows: number,
): Predictions {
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
  'fitted.predict',
  (stored: StoredModel, { columns, rows }: { columns: Float64Array[]; rows: number }) =>
    predictColumns(stored, columns, rows).values,
)

export function fittedModelOf(stored: StoredModel): FittedModel {
  let known: string | undefined
  return {
    stored,
    get fingerprint() {
      return (known ??= fingerprint(stored))
    },
    inputs: [...new Set(stored.features.map(({ column }) => column))],
    classes: stored.target.classes,
    async predict(batch, signal) {
      signal.throwIfAborted()
      const columns = makeFeatures(batch, stored.features).map(({ values }) => values)
      return predictColumns(stored, columns, batch.rows)
    },
    predictDataset: (data, { pool, signal }) =>
      pool.run(predictTask, stored, { columns: columnsFor(stored, data), rows: data.rows }, signal),
    async close() {},
  }
}
