import type { LearnerName } from '../../src-shared/setup.ts'
import { additiveLearner } from './additive/learner.ts'
import { autoLearner } from './auto/learner.ts'
import { boostedLearner } from './boosted/learner.ts'
import { forEachTarget } from './each-target.ts'
import { forestLearner } from './forest/learner.ts'
import type { BuiltInLearner } from './built-in.ts'
import { linearLearner } from './linear/learner.ts'
import { mlpLearner } from './mlp/learner.ts'
import { treeLearner } from './tree/learner.ts'

/** With their default settings. `wrapped` is made from the analyst's command: see wrapped/command-learner.ts. */
export const builtInLearners = {
  auto: forEachTarget(autoLearner()),
  boosted: forEachTarget(boostedLearner()),
  forest: forEachTarget(forestLearner()),
  tree: forEachTarget(treeLearner()),
  linear: forEachTarget(linearLearner()),
  additive: forEachTarget(additiveLearner()),
  mlp: forEachTarget(mlpLearner()),
} satisfies Record<Exclude<LearnerName, 'wrapped'>, BuiltInLearner>

/** Does the work that the analyst's own pipeline cannot: predicting something other than the target. */
export const standInLearner = builtInLearners.boosted

export const learnerNamed = (name: keyof typeof builtInLearners): BuiltInLearner => builtInLearners[name]
