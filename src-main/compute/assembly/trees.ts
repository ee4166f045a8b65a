// The hot loops of the tree learners. models/fitted/trees/kernel.ts describes what each export is for.
export {
  begin,
  columns,
  features,
  gains,
  nodes,
  nodeWeights,
  stride,
  values,
  findLeaves,
} from './trees/table'
export { beginBoosting, growBoostedTree } from './trees/boosted-tree'
export { addTree, beginScores, rowWeights, scores, setGradients, targets, updateFitted } from './trees/scores'
export { beginDeepTrees, deepTargets, deepWeights, growDeepTree } from './trees/deep-tree'
