import type { SimplerCosts, SimplerLearner, simplerRoutes } from '../../../src-shared/api/simpler.ts'
import { learnerCatalog, simplerThan } from '../../../src-shared/catalog/learners.ts'
import { Archive } from '../../evaluation/archive.ts'
import { lossByRow } from '../../evaluation/comparison.ts'
import { pairedInterval } from '../../evaluation/intervals.ts'
import type { Learner } from '../../learners/learner.ts'
import { learnerNamed } from '../../learners/learners.ts'
import { constrained } from '../../learners/monotone.ts'
import type { Context, Handlers, OpenProject } from '../context.ts'
import { problemOf, Wizard } from '../selection/wizard.ts'

/** What fits the kept columns. */
export const finalLearner = (project: OpenProject, simpler: SimplerLearner | null): Learner =>
  simpler ? constrained(learnerNamed(simpler), project.setup) : project.learner()

/** In the folds that measure the path's losses. */
export async function compareSimpler(
  { project, run }: Context,
  kept: string[],
): Promise<SimplerCosts | null> {
  const { learner, metric, level, cutoff } = project.setup
  const candidates = simplerThan(learner)
  if (candidates.length === 0) return null
  const problem = problemOf(project)
  const { data } = problem
  async function scoresOf(simpler: SimplerLearner | null) {
    const archive = new Archive(data, cutoff)
    const validation = { ...problem, learner: finalLearner(project, simpler) }
    await archive.evaluate(validation, [[], kept], run, learnerCatalog[simpler ?? learner].label)
    return archive.rowScores(metric, kept)
  }
  const own = await scoresOf(null)
  const simpler: SimplerCosts['simpler'] = []
  for (const candidate of candidates) {
    const scores = await scoresOf(candidate)
    const loss = pairedInterval(data, lossByRow(metric, own, scores), level, { refitted: true })
    simpler.push({ learner: candidate, score: scores.value, loss })
  }
  return { task: data.target.task, metric, level, learner, score: own.value, simpler }
}

export const simplerHandlers: Handlers<typeof simplerRoutes> = {
  'simpler.compare'({ columns }, context) {
    const wizard = new Wizard(context)
    wizard.requireDecision()
    return compareSimpler(context, [...new Set(columns.map((column) => wizard.variableNamed(column)))])
  },
}
