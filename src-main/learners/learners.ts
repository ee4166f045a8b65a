import type { LearnerName } from '../../src-shared/setup.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import { builtInLearner } from './built-in.ts'
import { mlpLearner } from './mlp/learner.ts'
import { defaultBoosting } from './trees/boosting-settings.ts'
import type { Learner } from './learner.ts'

// The costs are rough fits to times on the reference tables.
const cellsOf = (data: Dataset): number => data.rows * (data.features.length + 2)
const scoresOf = ({ target }: Dataset): number => (outputsOf(target) > 2 ? outputsOf(target) : 1)

function linearCost(data: Dataset): number {
  const columns = data.features.length
  const passes = data.target.classes ? scoresOf(data) * (20 + 100 * Math.min(1, columns / data.rows)) : 3
  return 0.1 + 1e-5 * cellsOf(data) * (passes + Math.min(columns, 400) / 20)
}

function forestCost({ rows, features: { length }, target }: Dataset): number {
  return 1 + 3e-3 * rows * (2 + (target.classes ? Math.sqrt(length) + length / 20 : 1.5 * length))
}

const learners = {
  linear: builtInLearner({ name: 'linear', version: 1, relativeCost: linearCost }),
  tree: builtInLearner({ name: 'tree', version: 1, relativeCost: (data) => 0.1 + 2.5e-4 * cellsOf(data) }),
  forest: builtInLearner({ name: 'forest', version: 1, relativeCost: forestCost }),
  boosted: builtInLearner({
    name: 'boosted',
    version: 1,
    relativeCost: (data) => 2 + 1.5e-4 * cellsOf(data) * Math.sqrt(scoresOf(data)),
    settingsFor: defaultBoosting,
  }),
  mlp: mlpLearner,
} satisfies Record<Exclude<LearnerName, 'wrapped'>, Learner>

export const learnerNamed = (name: keyof typeof learners): Learner => learners[name]
