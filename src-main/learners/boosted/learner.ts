import { kindOf } from '../../targets/kinds.ts'
import { builtInLearner, cellsOf, scoresPerRow } from '../built-in.ts'
import { defaultBoosting } from '../trees/boosting-settings.ts'

export const boostedLearner = () =>
  builtInLearner({
    name: 'boosted',
    version: 3,
    settings: {},
    weighs: true,
    derivedSettings: defaultBoosting,
    relativeCost: (data) =>
      2 +
      1.5e-4 * cellsOf(data) * Math.sqrt(scoresPerRow(data)) +
      (kindOf(data.target).isSquaredError ? 0 : 3e-3 * data.rows),
    method: async () => ({
      ...(await import('../trees/boosted.ts')).boostedWith(defaultBoosting),
      weigh: (await import('./totals.ts')).weighBoosted,
    }),
  })
