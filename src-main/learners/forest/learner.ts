import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import { builtInLearner } from '../built-in.ts'

export const forestSettings = { trees: 100, mostLeaves: 5000, tuningTrees: 50 }

export const forestLearner = (settings = forestSettings) =>
  builtInLearner({
    name: 'forest',
    version: 2,
    settings,
    relativeCost: ({ rows, features: { length }, target }) =>
      1 +
      3e-3 * rows * (2 + (predictsProbabilities(target) ? Math.sqrt(length) + length / 20 : 1.5 * length)),
    method: async (chosen) => (await import('./forest.ts')).forestWith(chosen),
  })
