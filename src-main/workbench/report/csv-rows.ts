import type { Explanation } from '../../../src-shared/api/cxplain.ts'
import type { Call } from '../../../src-shared/api/index.ts'
import type { RowShapley } from '../../../src-shared/api/model.ts'
import type { CsvTable } from '../../../src-shared/api/report.ts'
import type { Selection } from '../../../src-shared/api/selection.ts'
import { keptColumns } from '../../../src-shared/choice.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { targetsOf } from '../../../src-shared/setup.ts'
import type { Run } from '../../compute/run.ts'
import type { Cell } from '../../report/cells.ts'
import type { ReportContents } from '../../report/contents.ts'
import { indicesTable, stepsTable, summaryTable } from '../../report/csv-tables.ts'
import { columnsBehind } from '../../table/dataset.ts'
import type { Context, OpenProject } from '../context.ts'
import { sealedRows } from '../final-model/sealed-rows.ts'
import { fileRows } from './file-rows.ts'

const rowsPerPage = 500

/** The file's own columns behind the kept variables, since a group stands for several. */
export function keptFileColumns(project: OpenProject, selection: Selection): string[] {
  const kept = new Set(keptColumns(selection))
  const { all } = project.study()
  const used = all.variables.flatMap((variable) => (kept.has(variable.name) ? variable.features : []))
  const columns = new Set(columnsBehind(all, used))
  return project.source.columns.filter((name) => columns.has(name))
}

/** Every row as the file spells it, with the kept columns and those that have a role. */
function reducedRows({ project, run }: Context, selection: Selection): AsyncGenerator<Cell[]> {
  const { setup } = project
  const { exposure, event, time, weight, testColumn } = setup
  const { group } = project.study().repeats
  const roles = [...targetsOf(setup), exposure, event, group, time, weight, testColumn]
  return fileRows(project, new Set([...keptFileColumns(project, selection), ...roles]), run.signal)
}

async function* explainedRows(call: Call, run: Run, { layout, global }: Explanation): AsyncGenerator<Cell[]> {
  yield ['row', 'feature', 'importance', 'low', 'high', 'unreliable']
  const names = layout.kind === 'table' ? layout.features : global.map(({ name }) => name)
  for (let from = 0, total = 1; from < total; from += rowsPerPage) {
    run.signal.throwIfAborted()
    const page = await call('cxplain.rows', { from, count: rowsPerPage })
    total = page.total
    run.progress({ stage: 'Explaining rows', done: from, total })
    for (const { row, value, low, high, unreliable, words } of page.rows) {
      yield* value.map((share, at) => [row, (words ?? names)[at], share, low?.[at], high?.[at], unreliable])
    }
  }
}

const shapleyRows = ({ features, rows, class: explained }: RowShapley): Cell[][] => [
  ['row', 'feature', 'cell', 'shapley_value', 'low', 'high', 'class'],
  ...rows.flatMap(({ row, cells, value, low, high }) =>
    features.map((name, at) => [row, name, cells[at], value[at], low?.[at], high?.[at], explained]),
  ),
]

export function csvRows(table: CsvTable, contents: ReportContents, call: Call, context: Context) {
  const { ranking, selection, explanation, rowShapley, outdated } = contents
  function required<Result>(result: Result | null, mend: string): Result {
    if (result) return result
    const cause = outdated.length > 0 ? 'are out of date or have not been computed' : 'have not been computed'
    throw badRequest(`The results for the ${table} table ${cause}. ${mend} first.`)
  }
  switch (table) {
    case 'summary':
      required(ranking ?? selection, 'Rank or select the columns')
      return summaryTable(contents)
    case 'indices':
      return indicesTable(required(ranking, 'Rank the columns'))
    case 'steps':
      return stepsTable(required(selection, 'Select columns'))
    case 'reduced':
      return reducedRows(context, required(selection, 'Select columns'))
    case 'sealed':
      return sealedRows(context)
    case 'explanations':
      if (contents.earlier.length > 0) explanation?.warnings.forEach(context.run.notice)
      return explainedRows(call, context.run, required(explanation, 'Run CXPlain'))
    case 'row-shapley':
      return shapleyRows(required(rowShapley, 'Compute Shapley values for rows'))
  }
}
