import type { ModelScore } from '../../../src-shared/api/model.ts'
import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
import { countOf } from '../../../src-shared/format.ts'
import { warnOfGuessing } from '../../../src-shared/present/model.ts'
import { range } from '../../compute/statistics.ts'
import { atMostRows } from '../../table/row-sample.ts'
import { score } from '../../evaluation/scores.ts'
import type { Model } from '../../models/model.ts'
import { outputsOf, takeRows, type Dataset } from '../../table/dataset.ts'
import type { Table } from '../../table/table.ts'
import { guessesFor, guessFrom } from '../../targets/kinds.ts'
import type { Study } from '../study.ts'
import { modelRows } from './rows.ts'

const fewestSampledRows = 2000
const sampledCells = 2_000_000

const scoredRows = ({ inputs }: Model): number =>
  Math.max(fewestSampledRows, Math.floor(sampledCells / inputs.length))

export interface Predicted {
  data: Dataset
  predictions: Float64Array
  /** Rows that were left out because the model gave no number for them. */
  unpredicted: number
}

/** Predictions for the rows that are not sealed, or for a seeded sample of at most `most`. `table` is the `modelTable`. */
export async function predictWorkingRows(
  model: Model,
  table: Table,
  study: Study,
  most: number,
  signal: AbortSignal,
): Promise<Predicted> {
  const sample = atMostRows(study.working, most, study.setup.seed)
  const { values } = await model.predict(modelRows(model, table, sample.tableRows), signal)
  const outputs = outputsOf(sample.target)
  const kept = range(sample.rows).filter((row) => !Number.isNaN(values[row * outputs]))
  if (kept.length === sample.rows) return { data: sample, predictions: values, unpredicted: 0 }
  return {
    data: takeRows(sample, kept),
    predictions: values.filter((_, at) => !Number.isNaN(values[at - (at % outputs)])),
    unpredicted: sample.rows - kept.length,
  }
}

/** `model` has the target's classes. Null where the rows give no score. */
export async function scoreModel(
  model: Model,
  table: Table,
  study: Study,
  signal: AbortSignal,
): Promise<ModelScore | null> {
  const { data, predictions, unpredicted } = await predictWorkingRows(
    model,
    table,
    study,
    scoredRows(model),
    signal,
  )
  const metric = targetCatalog[data.target.task].headlineMetric
  const value = score(metric, data, predictions)
  if (value === null) return null
  const baseline = score(metric, data, guessesFor(data.rows, guessFrom(data))) as number
  const warnings =
    unpredicted > 0
      ? [
          `The model gives no prediction for ${countOf(unpredicted, 'row')}, perhaps for their gaps, and the score leaves them out.`,
        ]
      : []
  if (value <= baseline + 1e-9) warnings.push(warnOfGuessing({ metric, value, baseline }, data.target))
  return { metric, value, baseline, rows: data.rows, warnings }
}
