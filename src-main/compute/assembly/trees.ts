// The hot loops of the tree learners, which learners/trees/kernel.ts loads.
export {
  begin,
  columns,
  features,
  findLeaves,
  gains,
  nodes,
  nodeWeights,
  seedFeatures,
  stride,
  values,
} from './trees/table'
export {
  admit,
  beginBoosting,
  convincing,
  growBoostedTree,
  growHeldOutTree,
  setGrowth,
  setLeafRules,
  setSearch,
} from './trees/boosted-tree'
export {
  actuals,
  addTree,
  beginScores,
  givenCurvatures,
  giveTweedieGradients,
  rowWeights,
  scores,
  setGradients,
  targets,
  updateFitted,
} from './trees/scores'
export { judgeTree } from './trees/held-out'
export { beginPairs, findPair, firstOfPair, secondOfPair } from './trees/pairs'
export { beginDeepTrees, deepTargets, deepWeights, growDeepTree } from './trees/deep-tree'
export { beginGroups, measureLikeness, rowGroups } from './trees/groups'
