import { badRequest } from '../../../src-shared/errors.ts'
import { lacksSealedRows } from '../../../src-shared/present/final-model.ts'
import { describeRepair } from '../../../src-shared/repairs.ts'
import type { FinalModel } from '../../final-model/final-model.ts'
import { calibrateIntervals } from '../../final-model/intervals.ts'
import { knownValuesOf, type KnownValues } from '../../final-model/marks.ts'
import type { PredictionRules } from '../../final-model/prediction-columns.ts'
import { fittedModelOf } from '../../learners/fitted-model.ts'
import type { Intake } from '../../models/binding.ts'
import type { Model } from '../../models/model.ts'
import { columnNamed } from '../../table/columns.ts'
import type { Table } from '../../table/table.ts'
import type { Context } from '../context.ts'
import { currentModel, withModel } from '../model/current-model.ts'
import { modelTable } from '../model/model-table.ts'
import { requireWrapping, wrappingDocument } from '../model/stored-wrapping.ts'
import { selectionDocument } from '../selection/record.ts'
import { withFinalModel } from './open.ts'

/** A model, with what is known of the rows behind it. */
export interface Scorer extends PredictionRules {
  model: Model
  /** The project's table as the model reads it. */
  table: Table
  /** How a wrapped model reads a table. */
  intake?: Intake
  /** The project's rows that it was fitted on, or that stand in for those. */
  rows: Int32Array
  known: KnownValues[]
  warnings: string[]
}

export const predictionRulesOf = (
  { data, cutoff, outOfFold }: Omit<FinalModel, 'fit'>,
  level: number,
): PredictionRules => ({
  target: data.target,
  cutoff,
  level,
  intervals: calibrateIntervals(outOfFold, level),
})

/** Runs `use` with the final model, or with the wrapped one if that is asked for or is all there is. */
export async function withScorer<Result>(
  context: Context,
  using: 'final' | 'wrapped' | undefined,
  use: (scorer: Scorer) => Promise<Result>,
): Promise<Result> {
  const { store, setup } = context.project
  const hasOnlyWrapped = !store.get(selectionDocument)?.final && store.get(wrappingDocument) !== null
  const { table, all } = context.project.study()
  const columnsOf = ({ inputs }: Model, own: Table) => inputs.map((name) => columnNamed(own, name))

  if (using ? using === 'wrapped' : hasOnlyWrapped) {
    const intake = requireWrapping(store).binding
    const written = await modelTable(context)
    return withModel(currentModel(context), ({ model }) =>
      use({
        model,
        table: written,
        intake,
        target: all.target,
        cutoff: setup.cutoff,
        level: setup.level,
        intervals: new Map(),
        rows: all.tableRows,
        // A model of free text expects new texts.
        known: columnsOf(model, written).flatMap((column) =>
          column.kind === 'text' ? [] : knownValuesOf(column, all.tableRows),
        ),
        warnings: [],
      }),
    )
  }
  return withFinalModel(context, (final) => {
    const { fit, data, hasEveryRow } = final
    if (fit.inputs.length === 0)
      throw badRequest('The final model reads no column, so it would give every row the same prediction.')
    const filters = setup.repairs.filter(({ kind }) => kind === 'row-filter').map(describeRepair)
    return use({
      ...predictionRulesOf(final, setup.level),
      // On this thread, since each worker would take more memory than the rows do.
      model: fit.stored ? fittedModelOf(fit.stored) : fit,
      table,
      rows: data.tableRows,
      known: columnsOf(fit, table).map((column) => {
        const known = knownValuesOf(column, data.tableRows)
        // Of the time the model reads only the weekday and the month, which have no range to leave.
        return column.name === setup.time ? { ...known, ends: [] } : known
      }),
      warnings: [
        ...(hasEveryRow ? [] : [lacksSealedRows]),
        ...filters.map(
          (filter) => `Every row is scored, though the model was fitted under a filter: ${filter}`,
        ),
      ],
    })
  })
}
