import type { LearnerName } from '../../src-shared/setup.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import { builtInLearner } from './fitted/built-in.ts'
import { mlpLearner } from './fitted/mlp/learner.ts'
import { defaultBoosting } from './fitted/trees/boosting-settings.ts'
import type { Learner } from './learner.ts'

const cellsOf = (data: Dataset): number => data.rows * (data.features.length + 2)
const scoresOf = ({ target }: Dataset): number => (outputsOf(target) > 2 ? outputsOf(target) : 1)

const learners = {
  linear: builtInLearner({
    name: 'linear',
    version: 1,
    relativeCost: (data) => 0.1 + cellsOf(data) * (data.target.classes ? 2e-4 * scoresOf(data) : 3e-5),
  }),
  tree: builtInLearner({ name: 'tree', version: 1, relativeCost: (data) => 0.1 + cellsOf(data) * 2e-4 }),
  forest: builtInLearner({
    name: 'forest',
    version: 1,
    relativeCost: (data) => 1 + cellsOf(data) * (data.target.classes ? 1.2e-3 : 4e-3),
  }),
  boosted: builtInLearner({
    name: 'boosted',
    version: 1,
    relativeCost: (data) => 2 + cellsOf(data) * 1.5e-4 * Math.sqrt(scoresOf(data)),
    settingsFor: defaultBoosting,
  }),
  mlp: mlpLearner,
} satisfies Record<Exclude<LearnerName, 'wrapped'>, Learner>

export const learnerNamed = (name: keyof typeof learners): Learner => learners[name]
