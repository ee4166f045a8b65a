import { millisecondsPerDay } from '../../../src-shared/days.ts'
import { badModel } from '../../../src-shared/errors.ts'
import type { ModelCommand } from '../../../src-shared/wrapping.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import type { Run } from '../../compute/run.ts'
import { cellValue, hasLevels } from '../../table/columns.ts'
import { featuresOf, takeRows, type Dataset, type Feature } from '../../table/dataset.ts'
import type { Column, Table } from '../../table/table.ts'
import { placeFold, untestedPredictions } from '../cross-fit.ts'
import { identityOf, type FittedModel, type Learner, type Subset } from '../learner.ts'
import { inputColumns, sentName, type Binding } from '../../models/binding.ts'
import { boundModel, reordered } from '../../models/bound-model.ts'
import { commandFingerprint, commandSource, type CommandSource } from '../../models/command.ts'

export interface Pipeline {
  command: ModelCommand
  binding: Binding
  /** Lends a removed column the one value at which it is held. */
  table: Table
  /** For each of the model's classes, its place among the dataset's. */
  placesIn(data: Dataset): number[] | null
}

function columnOf({ column: name, levels, datePart, values }: Feature): Column {
  if (levels)
    return {
      kind: 'category',
      name,
      levels,
      codes: Int32Array.from(values, (code) => (code >= 0 ? code : -1)),
    }
  if (!datePart) return { kind: 'number', name, values }
  return { kind: 'date', name, values: values.map((days) => Math.round(days * millisecondsPerDay)) }
}

const tableOf = ({ rows, features }: Dataset): Table => ({
  rows,
  columns: features.filter(({ datePart }) => datePart === null || datePart === 'days').map(columnOf),
})

function heldConstant(column: Column, tableRows: number, rows: number): Column {
  let value = NaN
  for (let row = 0; row < tableRows && Number.isNaN(value); row++) value = cellValue(column, row)
  if (!hasLevels(column)) return { ...column, values: new Float64Array(rows).fill(value) }
  return { ...column, codes: new Int32Array(rows).fill(value >= 0 ? value : -1) }
}

/** A pipeline expects all of its columns, so those outside `variables` are given to it, but with one value throughout. */
async function refit(
  pipeline: Pipeline,
  source: CommandSource,
  data: Dataset,
  variables: Subset,
  seed: number,
  run: Run,
): Promise<FittedModel> {
  const { binding, table } = pipeline
  const kept = new Set(featuresOf(data, variables).map((index) => data.features[index].column))
  const removed = inputColumns(binding, table).filter(({ name }) => !kept.has(name))
  const complete = ({ rows, columns }: Table): Table => ({
    rows,
    columns: [
      ...columns.filter(({ name }) => kept.has(name)),
      ...removed.map((column) => heldConstant(column, table.rows, rows)),
    ],
  })
  const places = pipeline.placesIn(data)
  if (places && data.target.classes?.some((_, index) => !places.includes(index)))
    throw badModel(
      'The target has a class that the wrapped pipeline does not know, so it cannot be refitted: choose a built-in learner.',
    )
  await source.fit(
    binding,
    complete(tableOf(data)),
    {
      target: Array.from(data.target.values, (value) => places?.indexOf(value) ?? value),
      weights: data.weights && [...data.weights],
      dropped: binding.inputs.filter(({ column }) => !kept.has(column)).map(sentName),
      seed,
    },
    run.signal,
  )
  const own = boundModel(source, binding)
  const model = places && data.target.classes ? reordered(own, data.target.classes, places) : own
  const predict: FittedModel['predict'] = (batch, signal) => model.predict(complete(batch), signal)
  return {
    classes: model.classes,
    close: model.close,
    fingerprint: fingerprint(model.fingerprint, [...kept], seed, data.tableRows, data.target.values),
    inputs: model.inputs.filter((name) => kept.has(name)),
    stored: null,
    predict,
    predictDataset: async (other, { signal }) => (await predict(tableOf(other), signal)).values,
  }
}

/** Refits the analyst's own pipeline, in one process for each thread. */
export function commandLearner(pipeline: Pipeline): Learner {
  return {
    ...identityOf('wrapped', 1, { command: commandFingerprint(pipeline.command), binding: pipeline.binding }),
    relativeCost: ({ rows, features }) => 100 + (rows * features.length) / 100,
    async predictOutOfFold({ data, folds, subsets, seed }, run, deliver) {
      const parts = folds.map((fold) => ({
        fold,
        train: takeRows(data, fold.train),
        test: takeRows(data, fold.test),
      }))
      let next = 0
      async function work(): Promise<void> {
        const source = commandSource(pipeline.command)
        try {
          for (let index = next++; index < subsets.length; index = next++) {
            const predictions = untestedPredictions(data)
            for (const { fold, train, test } of parts) {
              const fitted = await refit(pipeline, source, train, subsets[index], seed, run)
              placeFold(predictions, fold, await fitted.predictDataset(test, run))
            }
            deliver(index, predictions)
          }
        } finally {
          next = subsets.length
          await source.close()
        }
      }
      await Promise.all(Array.from({ length: run.pool.size }, work))
    },
    async fit(data, variables, seed, run) {
      const source = commandSource(pipeline.command)
      return refit(pipeline, source, data, variables, seed, run).catch(async (error: unknown) => {
        await source.close()
        throw error
      })
    },
  }
}
