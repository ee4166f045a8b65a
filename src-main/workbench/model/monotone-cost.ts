import { monotoneCostSchema, type monotoneRoutes } from '../../../src-shared/api/monotone.ts'
import { range, sum } from '../../compute/statistics.ts'
import { compareModels } from '../../evaluation/comparison.ts'
import { crossFitAll } from '../../learners/cross-fit.ts'
import type { Learner } from '../../learners/learner.ts'
import { learnerNamed } from '../../learners/learners.ts'
import { makeFolds } from '../../table/splits.ts'
import type { Context, Handlers } from '../context.ts'
import { monotoneCostProvenance } from '../dependencies.ts'
import { defineResult } from '../provenance.ts'
import { metricsOfLearners } from './learner-scores.ts'

const savedCost = defineResult('monotone-cost', monotoneCostSchema, monotoneCostProvenance)

/** With every column, or a direction that made the path drop its column would seem to be free. */
export async function measureMonotoneCost({ project, run }: Context) {
  const { monotone: directions, learner, seed, level, cutoff } = project.setup
  if (directions.length === 0 || learner === 'wrapped') return null
  const saved = savedCost.get(project)
  if (saved && !saved.stale && !saved.earlier) return saved
  const { working: data, setup } = project.study()
  // In the folds of the indices and of the learners' scores, whose fits it shares.
  const folds = makeFolds(data, setup.folds, seed)
  const subsets = [[], range(data.variables.length)]
  const predict = (own: Learner, stage: string) =>
    crossFitAll(own, { data, folds, seed, subsets }, run, { stage })
  const [baseline, free] = await predict(learnerNamed(learner), 'Fitting without the directions')
  const [, constrained] = await predict(project.learner(), 'Fitting with the directions')

  const { task } = data.target
  const options = { level, cutoff, refitted: true, reference: baseline }
  const compared = compareModels(data, { baseline, all: free, kept: constrained }, options)
  const metrics = metricsOfLearners(task)
    .flatMap((wanted) => compared.filter(({ metric }) => metric === wanted))
    .map(({ metric, all, kept, loss }) => ({ metric, free: all, constrained: kept, cost: loss }))
  const rows = sum(folds.map(({ test }) => test.length))
  return savedCost.save(project, { directions, learner, task, rows, level, metrics })
}

export const monotoneHandlers: Handlers<typeof monotoneRoutes> = {
  'monotoneCost.compute': (_, context) => measureMonotoneCost(context),
  'monotoneCost.get': (_, { project }) => (project.setup.monotone.length > 0 ? savedCost.get(project) : null),
}
