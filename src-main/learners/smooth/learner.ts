import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import type { LearnerName } from '../../../src-shared/setup.ts'
import type { Dataset } from '../../table/dataset.ts'
import { kindOf } from '../../targets/kinds.ts'
import { builtInLearner, cellsOf, scoresPerRow } from '../built-in.ts'

function relativeCost(data: Dataset, bends: number, isPlain: boolean): number {
  const { rows, features } = data
  const width = features.length + bends * Math.min(features.length, 64)
  const inverting = 5e-7 * Math.min(width, rows) ** 2 * width
  const isExact = isPlain || (kindOf(data.target).isSquaredError && !predictsProbabilities(data.target))
  const passes = isExact ? 0.3 : 10 * scoresPerRow(data)
  return 0.3 + inverting + 1e-5 * passes * cellsOf(data)
}

/** A penalised fit in which each number's line has up to `bends` bends. A plain one takes its target as numbers. */
export const smoothLearner = (name: LearnerName, version: number, bends: number, isPlain = false) =>
  builtInLearner({
    name,
    version,
    settings: { bends, ...(isPlain && { isPlain }) },
    readsEveryColumn: true,
    weighs: true,
    relativeCost: (data) => relativeCost(data, bends, isPlain),
    method: async (settings) =>
      settings.isPlain
        ? (await import('./plain.ts')).plainMethod(settings.bends)
        : (await import('./method.ts')).smoothMethod(settings),
  })
