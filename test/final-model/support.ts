import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

/** y = 2 × age + 30 on the gold plan + noise of 5. */
export function customers(seed, rows = 400) {
  const random = createRandom(seed)
  const age = range(rows).map(() => 20 + randomIndex(random, 41))
  const plan = range(rows).map(() => ['basic', 'gold'][randomIndex(random, 2)])
  const idle = range(rows).map(() => randomNormal(random))
  const y = age.map((years, row) => 2 * years + 30 * (plan[row] === 'gold') + 5 * randomNormal(random))
  return { age, plan, idle, y }
}

export const readCsv = (path) =>
  Papa.parse(readFileSync(path, 'utf8').trim(), { header: true, dynamicTyping: true }).data

const fileOf = (table) =>
  typeof table === 'string' || table instanceof Uint8Array ? scratchFile('table.csv', table) : csvFile(table)

/** A project whose final choice is `columns`. Tables are objects of columns, or a file's contents. */
export async function finished(table, setup = {}, columns = ['age', 'plan'], path = null) {
  const { call } = createWorkbench()
  const full = { target: 'y', learner: 'linear', shapley: 'off', ...setup }
  await call('project.create', { from: { file: fileOf(table) }, setup: full, path })
  await call('selection.start', {})
  const { holdout } = await call('selection.finish', { columns, folds: 2 })
  async function score(rows, request = {}) {
    const { listed, ...result } = await call('model.predictFile', {
      file: fileOf(rows),
      list: true,
      listColumns: true,
      ...request,
    })
    const added = Object.fromEntries(listed.columns.map(({ name, values }) => [name, values]))
    return { ...result, predictions: listed.predictions, added }
  }
  const sealed = async () =>
    readCsv((await call('report.csv', { table: 'sealed', path: join(scratchFolder(), 'sealed.csv') })).path)
  return { call, holdout, score, sealed }
}
