import { onBackend } from '../../compute/backends/backends.ts'
import type { DeviceProcess } from '../../compute/backends/device-process.ts'
import { isWorthGpu } from '../../networks/train-members.ts'
import { outputsOf } from '../../table/dataset.ts'
import { placeFold, untestedPredictions } from '../cross-fit.ts'
import { builtInLearner, type BuiltInLearner } from '../built-in.ts'
import { sortedFeatures } from '../sample.ts'
import { predictSubsetsTask } from './device-tasks.ts'
import { mlpSettings, mlpWith, scheduleFor } from './mlp.ts'

const mostSubsetsAtOnce = 512
/** Bounds the predictions that wait for their last fold. */
const mostPredictionsAtOnce = 2 ** 25

export function mlpLearner(settings = mlpSettings): BuiltInLearner {
  const onCpu = builtInLearner({
    name: 'mlp',
    version: 2,
    settings,
    relativeCost: (data) =>
      1 + data.rows * scheduleFor(data.rows).epochs * (5e-4 + 5e-6 * data.features.length),
    method: async (chosen) => mlpWith(chosen),
  })
  return withGpu(onCpu, settings)
}

/** On the CPU each subset is a network of its own. On a GPU they are masked members of one, with the same result. */
const withGpu = (onCpu: BuiltInLearner, settings: typeof mlpSettings): BuiltInLearner => ({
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
            { data, fold, features, featureSets, seed, settings },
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
          {
            kind: 'mlp',
            inputs: data.features.length,
            hidden: settings.hidden,
            outputs: outputsOf(data.target),
          },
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
})
