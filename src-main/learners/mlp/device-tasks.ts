import { defineDeviceTask } from '../../compute/backends/device-task.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Fold } from '../../table/splits.ts'
import { sampleOf } from '../sample.ts'
import { maskedMembers, planMlp, type mlpSettings } from './mlp.ts'
import { predictEncoded } from './predict.ts'

interface SubsetsJob {
  data: Dataset
  fold: Fold
  /** Those of all the sets, sorted by name. */
  features: number[]
  featureSets: number[][]
  seed: number
  settings: typeof mlpSettings
}

/** Each set's predictions for a fold's test rows. The sets are the members of one ensemble, each with its own mask. */
export const predictSubsetsTask = defineDeviceTask(
  'mlp.predictSubsets',
  async ({ data, fold, features, featureSets, seed, settings }: SubsetsJob) => {
    const { trainBatched } = await import('../../networks/tfjs/batched-training.ts')
    const plan = planMlp(sampleOf(data, fold), features, seed, settings)
    const { shape, problem, testInputs } = plan
    const members = maskedMembers(plan, features, featureSets)
    const predictions: Float64Array[] = []
    await trainBatched(problem, members, (epoch) => {
      for (const { member, weights } of epoch)
        if (weights) predictions[member] = predictEncoded(shape, weights, testInputs).values
    })
    return predictions
  },
)
