import { onBackend } from '../../compute/backends/backends.ts'
import type { DeviceProcess } from '../../compute/backends/device-process.ts'
import { isWorthGpu } from '../../networks/train-members.ts'
import type { MlpArchitecture } from '../../networks/types.ts'
import { outputsOf, type Dataset } from '../../table/dataset.ts'
import { placeFold, untestedPredictions } from '../cross-fit.ts'
import type { Learner } from '../learner.ts'
import { builtInLearner, sortedFeatures } from '../built-in.ts'
import { predictSubsetsTask } from './device-tasks.ts'
import { hiddenUnits, scheduleFor } from './mlp.ts'

const mostSubsetsAtOnce = 512
/** Bounds the predictions that wait for their last fold. */
const mostPredictionsAtOnce = 2 ** 25

const roughArchitecture = (data: Dataset): MlpArchitecture => ({
  kind: 'mlp',
  inputs: data.features.length,
  hidden: hiddenUnits,
  outputs: outputsOf(data.target),
})

const onCpu = builtInLearner({
  name: 'mlp',
  version: 1,
  relativeCost: (data) =>
    1 + data.rows * scheduleFor(data.rows).epochs * (5e-4 + 5e-6 * data.features.length),
})

/** On the CPU each subset is a network of its own. On a GPU they are masked members of one, with the same result. */
export const mlpLearner: Learner = {
  ...onCpu,
  async predictOutOfFold(request, run, deliver) {
    const { data, folds, subsets, seed } = request
    const atOnce = Math.min(
      mostSubsetsAtOnce,
      Math.ceil(mostPredictionsAtOnce / (data.rows * outputsOf(data.target))),
    )
    let delivered = 0

    async function onDevice(device: DeviceProcess): Promise<void> {
      while (delivered < subsets.length) {
        const some = subsets.slice(delivered, delivered + atOnce)
        const features = sortedFeatures(data, [...new Set(some.flat())])
        const featureSets = some.map((subset) => sortedFeatures(data, subset))
        const predictions = some.map(() => untestedPredictions(data))
        for (const fold of folds) {
          const bySubset = await device.run(
            predictSubsetsTask,
            { data, fold, features, featureSets, seed },
            run.signal,
          )
          bySubset.forEach((values, place) => placeFold(predictions[place], fold, values))
        }
        for (const values of predictions) deliver(delivered++, values)
      }
    }

    const members = Math.min(subsets.length, atOnce)
    await onBackend(
      {
        backends: ['tensorflow', 'webgpu'],
        worthGpu: isWorthGpu(
          roughArchitecture(data),
          scheduleFor(data.rows),
          members,
          subsets.length * folds.length * data.rows,
        ),
        onDevice,
        onCpu: () =>
          onCpu.predictOutOfFold({ ...request, subsets: subsets.slice(delivered) }, run, (index, values) =>
            deliver(delivered + index, values),
          ),
      },
      run,
    )
  },
}
