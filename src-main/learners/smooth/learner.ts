import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import type { LearnerName } from '../../../src-shared/setup.ts'
import { sum } from '../../compute/statistics.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Dataset, Feature } from '../../table/dataset.ts'
import { kindOf } from '../../targets/kinds.ts'
import { builtInLearner, cellsOf, samplesOf, scoresPerRow, type BuiltInLearner } from '../built-in.ts'
import type { ClosedForm, Subset } from '../learner.ts'
import { hasManyLevels } from '../level-means.ts'
import type { Sample } from '../sample.ts'

function relativeCost(data: Dataset, bends: number, isPlain: boolean): number {
  const { rows, features } = data
  const width = features.length + bends * Math.min(features.length, 64)
  const inverting = 5e-7 * Math.min(width, rows) ** 2 * width
  const isExact = isPlain || (kindOf(data.target).isSquaredError && !predictsProbabilities(data.target))
  const passes = isExact ? 0.3 : 10 * scoresPerRow(data)
  return 0.3 + inverting + 1e-5 * passes * cellsOf(data)
}

export const momentsTask = defineTask(
  'learners.moments',
  async (samples: Sample[], job: { fold: number; variables: Subset; bends: number }) =>
    (await import('./moments.ts')).momentsOf(samples[job.fold], job.variables, job.bends),
)

function closedForm(data: Dataset, bends: number): ClosedForm | null {
  if (data.target.task !== 'regression' || data.features.some(({ direction }) => direction)) return null
  const widthOf = (feature: Feature) => (hasManyLevels(feature) ? 1 : (feature.levels?.length ?? 1 + bends))
  return {
    widths: data.variables.map(({ features }) => sum(features.map((one) => widthOf(data.features[one])))),
    moments: (folds, variables, { pool, signal }) =>
      Promise.all(
        folds.map((_, fold) =>
          pool.run(momentsTask, samplesOf(data)(folds), { fold, variables, bends }, signal),
        ),
      ),
  }
}

/** A penalised fit in which each number's line has up to `bends` bends. A plain one takes its target as numbers. */
export const smoothLearner = (
  name: LearnerName,
  version: number,
  bends: number,
  isPlain = false,
): BuiltInLearner => ({
  closedForm: (data) => closedForm(data, bends),
  ...builtInLearner({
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
  }),
})
