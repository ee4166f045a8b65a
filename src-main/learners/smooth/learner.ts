import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import type { LearnerName } from '../../../src-shared/setup.ts'
import type { Dataset } from '../../table/dataset.ts'
import { builtInLearner, cellsOf, scoresPerRow } from '../built-in.ts'

function relativeCost(data: Dataset, bends: number): number {
  const { rows, features } = data
  const width = features.length + bends * Math.min(features.length, 64)
  const inverting = 5e-7 * Math.min(width, rows) ** 2 * width
  const passes = predictsProbabilities(data.target) ? 10 * scoresPerRow(data) : 0.3
  return 0.3 + inverting + 1e-5 * passes * cellsOf(data)
}

/** A penalised fit in which each number's line has up to `bends` bends. */
export const smoothLearner = (name: LearnerName, version: number, bends: number) =>
  builtInLearner({
    name,
    version,
    settings: { bends },
    readsEveryColumn: true,
    weighs: true,
    relativeCost: (data) => relativeCost(data, bends),
    method: async (settings) => (await import('./method.ts')).smoothMethod(settings),
  })
