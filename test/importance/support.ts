import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { createEstimator } from '../../src-main/importance/estimators.ts'
import { rankColumns } from '../../src-main/importance/ranking.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { presentRanking } from '../../src-shared/present/importance.ts'
import { createRun } from '../support/run.ts'

export function estimatorOf(data, settings = {}, learner = learnerNamed(settings.learner ?? 'boosted')) {
  const setup = { ...defaultSetup, ...settings }
  return createEstimator(data, setup, learner, setup.seed)
}

export const rank = async (data, settings = {}, run = createRun()) =>
  presentRanking(
    await rankColumns(estimatorOf(data, settings), learnerNamed(settings.learner ?? 'boosted'), run),
  )

export const valuesOf = ({ features }, index) => features.map((feature) => feature[index].value)
export const named = ({ features }, name) => features.find((feature) => feature.name === name)
export const variablesOf = (data) => range(data.variables.length)
export const largestGap = (first, second) => Math.max(...first.map((value, i) => Math.abs(value - second[i])))

/** Returns a function that draws one more column of standard normal numbers. */
export function normalColumns(rows, seed = 0) {
  const random = createRandom(seed)
  return () => range(rows).map(() => randomNormal(random))
}

/** The learner, keeping every subset that it is asked to fit. */
export function watched(learner, overrides = {}) {
  const fitted = []
  return {
    ...learner,
    ...overrides,
    fitted,
    predictOutOfFold(request, run, deliver) {
      fitted.push(...request.subsets)
      return learner.predictOutOfFold(request, run, deliver)
    },
  }
}
