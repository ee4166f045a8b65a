import {
  learnerScoresSchema,
  type LearnerScores,
  type learnerScoresRoutes,
} from '../../../src-shared/api/learner-scores.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { targetCatalog, type Task } from '../../../src-shared/catalog/targets.ts'
import { range, sum } from '../../compute/statistics.ts'
import { scoreWithInterval } from '../../evaluation/comparison.ts'
import { pairedInterval } from '../../evaluation/intervals.ts'
import { membersFor } from '../../learners/auto/learner.ts'
import { blended, blendWeights } from '../../learners/auto/weights.ts'
import { crossFitAll } from '../../learners/cross-fit.ts'
import { forEachTarget } from '../../learners/each-target.ts'
import type { Learner } from '../../learners/learner.ts'
import { learnerNamed } from '../../learners/learners.ts'
import { constrained } from '../../learners/monotone.ts'
import { makeFolds } from '../../table/splits.ts'
import { rowLosses } from '../../targets/kinds.ts'
import type { Context, Handlers, OpenProject } from '../context.ts'
import { isAlwaysCompared, learnerScoresProvenance } from '../dependencies.ts'
import { defineResult } from '../provenance.ts'
import type { Study } from '../study.ts'

/** In the milliseconds of `Learner.relativeCost`. Other jobs and changes of settings wait for it. */
const mostWorkUnasked = 15_000

const savedScores = defineResult('learner-scores', learnerScoresSchema, learnerScoresProvenance)

const membersOf = ({ working, setup }: Study) =>
  membersFor(working).map((member) => constrained(forEachTarget(member), setup))

const learnersFitted = (project: OpenProject): Learner[] => [
  ...membersOf(project.study()),
  ...(isAlwaysCompared(project.setup.learner) ? [] : [project.learner()]),
]

const named = (learner: Learner) => ({
  learner: learner.name,
  ...('isPlain' in learner.settings && { isPlain: true }),
})

/** How much a learner explains, and how well it orders the rows. */
export function metricsOfLearners(task: Task) {
  const { skillMetric, orderMetric, fallbackMetric } = targetCatalog[task]
  return [...new Set([skillMetric, orderMetric ?? fallbackMetric])]
}

async function compareLearners({ project, run }: Context): Promise<LearnerScores> {
  const { working: data, setup } = project.study()
  const { seed, level, cutoff } = setup
  const members = membersOf(project.study())
  const fitted = learnersFitted(project)
  // In the folds of the indices, so that a learner's skill here is what it explains there.
  const folds = makeFolds(data, setup.folds, seed)
  const predict = async (learner: Learner, subset: number[]) =>
    (await crossFitAll(learner, { data, folds, seed, subsets: [subset] }, run))[0]

  const predicted: Float64Array[] = []
  for (const [done, learner] of fitted.entries()) {
    run.progress({ stage: learnerCatalog[learner.name].label, done, total: fitted.length })
    predicted.push(await predict(learner, range(data.variables.length)))
  }
  const ofMembers = predicted.slice(0, members.length)
  // Each of several targets has weights of its own, so there are none to show.
  const weights = data.target.parts ? null : blendWeights(data, [ofMembers])
  const blend = weights
    ? blended(ofMembers, weights)
    : await predict(constrained(learnerNamed('auto'), setup), range(data.variables.length))

  const { task } = data.target
  const metrics = metricsOfLearners(task)
  const options = { level, cutoff, refitted: true, reference: await predict(members[0], []) }
  const [ofBlend, relativeTo] = [blend, options.reference].map((predictions) => rowLosses(data, predictions))
  const scoresOf = (predictions: Float64Array) =>
    metrics.map((metric) => scoreWithInterval(metric, data, predictions, options))
  function behindBlend(predictions: Float64Array) {
    const excess = rowLosses(data, predictions).map((loss, row) => loss - ofBlend[row])
    const estimate = pairedInterval(data, excess, level, { refitted: true, relativeTo })
    return Number.isFinite(estimate.high) ? estimate : null
  }
  return {
    task,
    rows: sum(folds.map(({ test }) => test.length)),
    level,
    metrics,
    learners: [
      { learner: 'auto', scores: scoresOf(blend), behindBlend: null },
      ...fitted.map((learner, at) => ({
        ...named(learner),
        scores: scoresOf(predicted[at]),
        behindBlend: behindBlend(predicted[at]),
      })),
    ],
    blend: weights?.map((weight, at) => ({ ...named(members[at]), weight })) ?? [],
  }
}

export const learnerScoresHandlers: Handlers<typeof learnerScoresRoutes> = {
  'learnerScores.isQuick'(_, { project }) {
    const study = project.studyOrNull()
    if (!study || learnerCatalog[project.setup.learner].isExternal) return false
    if (!learnerCatalog[project.setup.learner].tasks.includes(study.all.target.task)) return false
    const costs = learnersFitted(project).map((learner) => learner.relativeCost(study.working))
    return study.setup.folds * sum(costs) <= mostWorkUnasked
  },
  'learnerScores.compute': async (_, context) =>
    savedScores.save(context.project, await compareLearners(context)),
  'learnerScores.get': (_, { project }) => savedScores.get(project),
}
