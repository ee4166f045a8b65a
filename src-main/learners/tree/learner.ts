import { builtInLearner, cellsOf } from '../built-in.ts'

export const treeSettings = { mostLeaves: 5000, innerFolds: 5 }

export const treeLearner = (settings = treeSettings) =>
  builtInLearner({
    name: 'tree',
    version: 2,
    settings,
    relativeCost: (data) => 0.1 + 2.5e-4 * cellsOf(data),
    method: async (chosen) => (await import('./tree.ts')).treeWith(chosen),
  })
