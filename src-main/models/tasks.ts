import { defineTask } from '../compute/worker-task.ts'
import type { Table } from '../table/table.ts'
import type { SubsetMeansRequest } from './model.ts'
import { feedOf, type Intake } from './binding.ts'
import { loadRuntime, type ModelFiles } from './model-files.ts'
import type { Runtime } from './runtime.ts'
import { treeSubsetMeans } from './tree-subsets.ts'
import type { TreeRuntime } from './trees.ts'

export interface PooledModel extends ModelFiles {
  fingerprint: string
}

export interface PooledIntake {
  model: PooledModel
  intake: Intake
}

// One model a thread: a runtime's memory is not collected, and a project has one model.
let loaded: { fingerprint: string; runtime: Runtime | TreeRuntime } | null = null

async function runtimeOf(model: PooledModel): Promise<Runtime | TreeRuntime> {
  if (loaded?.fingerprint === model.fingerprint) return loaded.runtime
  await loaded?.runtime.release()
  loaded = null
  loaded = { fingerprint: model.fingerprint, runtime: await loadRuntime(model) }
  return loaded.runtime
}

export const describeTask = defineTask(
  'wrapped.describe',
  async (model: PooledModel) => (await runtimeOf(model)).signature,
)

export const predictTask = defineTask(
  'wrapped.predict',
  async ({ model, intake }: PooledIntake, chunk: Table) =>
    (await runtimeOf(model)).run(feedOf(intake, chunk)),
)

export const subsetMeansTask = defineTask(
  'wrapped.subsetMeans',
  async (
    { model, intake }: PooledIntake,
    { rows, background, variables, outputs, hasClasses }: SubsetMeansRequest & { hasClasses: boolean },
  ) => {
    const runtime = await runtimeOf(model)
    const trees = 'trees' in runtime && runtime.trees()
    if (!trees) return null
    const cellsOf = (table: Table) => feedOf(intake, table).cells as Float64Array[]
    const variableOf = intake.inputs.map(({ column }) =>
      variables.findIndex((columns) => columns.includes(column)),
    )
    return treeSubsetMeans(
      trees,
      cellsOf(rows),
      cellsOf(background),
      variableOf,
      variables.length,
      outputs,
      hasClasses,
    )
  },
)
