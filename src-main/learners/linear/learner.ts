import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import type { Dataset } from '../../table/dataset.ts'
import { builtInLearner, cellsOf, scoresPerRow } from '../built-in.ts'

function relativeCost(data: Dataset): number {
  const columns = data.features.length
  const passes = predictsProbabilities(data.target)
    ? scoresPerRow(data) * (20 + 100 * Math.min(1, columns / data.rows))
    : 3
  return 0.1 + 1e-5 * cellsOf(data) * (passes + Math.min(columns, 400) / 20)
}

export const linearLearner = () =>
  builtInLearner({
    name: 'linear',
    version: 1,
    settings: {},
    relativeCost,
    method: async () => (await import('./linear.ts')).linear,
  })
