// The hot loops of the tree learners, which models/fitted/trees/kernel.ts loads.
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
export { admit, beginBoosting, convincing, growBoostedTree, setGrowth, setSearch } from './trees/boosted-tree'
export { addTree, beginScores, rowWeights, scores, setGradients, targets, updateFitted } from './trees/scores'
export { beginPairs, findPair, firstOfPair, secondOfPair } from './trees/pairs'
export { beginDeepTrees, deepTargets, deepWeights, growDeepTree } from './trees/deep-tree'
export { beginGroups, measureLikeness, rowGroups } from './trees/groups'
