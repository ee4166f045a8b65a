// Format 1 knew numbers and classes, and saved no task where it had worked one out. A project keeps the one it had.
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import type { Setup, Task } from '../../../src-shared/setup.ts'
import { buildDataset } from '../../table/build-dataset.ts'
import { columnNamed, hasLevels, tally, valuesAt } from '../../table/columns.ts'
import { applyRepairs } from '../../table/repairs.ts'
import { usableRows } from '../../table/study-rows.ts'
import type { Table } from '../../table/table.ts'

const classWord = /(?:^|[^a-z])(?:class|label|category|type|species|digit)(?:$|[^a-z])/i

function taskInFormat1(imported: Table, setup: Setup, target: string): Task {
  const { table, rows: passing } = applyRepairs(imported, setup.repairs)
  const rows = usableRows(table, passing, setup, [])
  const column = columnNamed(table, target)
  const { values } = tally(valuesAt(column, rows))
  if (hasLevels(column) || values.length === 2) return 'classification'
  const few = classWord.test(target) ? Math.min(100, rows.length / 2) : Math.min(15, rows.length / 4)
  return values.length <= few && values.every(Number.isInteger) ? 'classification' : 'regression'
}

/** The setting under which the project has its task of format 1. It stays automatic where that gives the same. */
export function keptTask(table: Table, setup: Setup): Task | null {
  const { task, target } = setup
  if (task !== null || target === null) return task
  const then = orRefusal(() => taskInFormat1(table, setup, target))
  if (then instanceof WinnowError) return null
  const now = orRefusal(() => buildDataset(table, setup).dataset.target.task)
  return now === then ? null : then
}
