import { badRequest } from '../../../src-shared/errors.ts'
import { headerOf, predictionColumns } from '../../final-model/prediction-columns.ts'
import type { Cell } from '../../report/cells.ts'
import { arraysIn } from '../../store/arrays.ts'
import { columnNamed, plainCell } from '../../table/columns.ts'
import { columnsOfTarget } from '../../table/dataset.ts'
import type { Context } from '../context.ts'
import { requireFinal, savedFinalModel } from './open.ts'
import { predictionRulesOf } from './scorer.ts'

/** All that a reviewer needs to work out the test's scores again: from the models as they were before the refit. */
export function* sealedRows(context: Context): Generator<Cell[]> {
  const { project } = context
  const { table, sealed, setup } = project.study()
  const model = savedFinalModel(context)
  const { truth, predictions } = model.tested
  const { tableRows } = requireFinal(project).final
  const { values } = truth.target
  if (
    !tableRows &&
    (sealed.rows !== truth.rows || sealed.target.values.some((value, at) => value !== values[at]))
  )
    throw badRequest(
      'An earlier version of Winnow sealed other rows, and did not record which. Run the exclusion again.',
    )
  const rows = tableRows ? arraysIn(project.store).get(tableRows) : sealed.tableRows

  const rules = predictionRulesOf(model, setup.level)
  const exposures = truth.target.extras?.exposure
  const ofAll = predictionColumns({ ...rules, intervals: new Map() }, predictions.all, exposures)
  const added = [
    ...predictionColumns(rules, predictions.kept, exposures),
    ...ofAll.map((column) => ({ ...column, name: `${column.name} (all columns)` })),
  ]
  const roles = [setup.weight, project.study().repeats.group, setup.time].filter((name) => name !== null)
  const names = [...new Set([...columnsOfTarget(rules.target), ...roles])]
  const columns = names.map((name) => columnNamed(table, name))
  // A number is given as it was scored: in nested validation a wild one is limited.
  const scored = new Map(
    (truth.target.parts ?? [truth.target]).flatMap((one) => (one.classes ? [] : [[one.name, one.values]])),
  )
  yield headerOf([], [{ name: 'row' }, ...columns, ...added])
  for (const [at, row] of rows.entries())
    yield [
      row,
      ...columns.map((column) => scored.get(column.name)?.[at] ?? plainCell(column, row)),
      ...added.map((column) => column.values[at]),
    ]
}
