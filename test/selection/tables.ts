import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { csvFile } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

export function normalColumns(names, rows, seed) {
  const random = createRandom(seed)
  return Object.fromEntries(names.map((name) => [name, range(rows).map(() => randomNormal(random))]))
}

/** y = 3 strong + 1.5 weak + noise. `echo` is a blurred `strong`, and the two idle columns are noise. */
export function smallTable(seed = 1, rows = 400) {
  const { blur, noise, ...columns } = normalColumns(
    ['idle1', 'strong', 'weak', 'idle2', 'blur', 'noise'],
    rows,
    seed,
  )
  return {
    ...columns,
    echo: columns.strong.map((value, row) => value + 0.4 * blur[row]),
    y: noise.map((value, row) => 3 * columns.strong[row] + 1.5 * columns.weak[row] + value),
  }
}

export const activeIn = (selection) => selection.branches.find(({ id }) => id === selection.activeBranch)

/** A project in memory on these columns or this file. `act` calls a selection route and gives the active branch. */
export async function openTable(table, setup = {}, path = null) {
  const made = createWorkbench({ threads: 1 })
  const file = typeof table === 'string' ? table : csvFile(table)
  const project = await made.call('project.create', {
    from: { file },
    setup: { target: 'y', ...setup },
    path,
  })
  const act = async (route, request = {}) => activeIn(await made.call(`selection.${route}`, request))
  async function select(strategy = {}) {
    await act('start', strategy)
    await act('run', { until: 'recommendation' })
    const selection = await made.call('selection.finish', {})
    return { ...selection, branch: activeIn(selection) }
  }
  return { ...made, project, act, select }
}
