import { range } from '../../compute/statistics.ts'
import { featuresOf, type Dataset } from '../../table/dataset.ts'
import type { Fold } from '../../table/splits.ts'
import { placeFold, untestedPredictions } from '../cross-fit.ts'
import type { Learner, Subset } from '../learner.ts'
import { fitTask, predictFoldTask, type BuiltInName } from './fit-tasks.ts'
import { fittedModelOf } from './fitted-model.ts'
import { sampleOf, trainingTarget, type Sample } from './sample.ts'
import { startingScores } from './link.ts'
import { storedModelOf, type ModelParameters } from './stored-model.ts'

/** By name, so that ties between features fall the same way in any column order. */
export const sortedFeatures = (data: Dataset, players: Subset): number[] =>
  featuresOf(data, players).sort((a, b) => (data.features[a].name < data.features[b].name ? -1 : 1))

function meanOnly(sample: Sample): ModelParameters {
  const target = trainingTarget(sample)
  const { link, start } = startingScores(target)
  return { kind: 'linear', link, base: start.map((score) => target.centre + score), terms: [] }
}

/** Long enough that passing messages costs little, and short enough that progress moves. */
const millisecondsPerTask = 25

export function builtInLearner(
  name: BuiltInName,
  version: number,
  relativeCost: Learner['relativeCost'],
): Learner {
  const known = new WeakMap<Dataset, WeakMap<readonly Fold[], Sample[]>>()
  function samplesOf(data: Dataset, folds: readonly Fold[]): Sample[] {
    const byFolds = known.get(data) ?? new WeakMap<readonly Fold[], Sample[]>()
    const samples = byFolds.get(folds) ?? folds.map((fold) => sampleOf(data, fold))
    known.set(data, byFolds.set(folds, samples))
    return samples
  }

  return {
    name,
    fingerprint: `${name} ${version}`,
    relativeCost,

    async predictOutOfFold({ data, folds, subsets, seed }, { pool, signal }, deliver) {
      const samples = samplesOf(data, folds)
      const fairShare = Math.ceil(subsets.length / (4 * pool.size))
      const perTask = Math.min(Math.ceil(millisecondsPerTask / relativeCost(data)), fairShare)
      let next = 0
      // Only a few batches are under way at once, which bounds the predictions held in memory.
      async function lane(): Promise<void> {
        while (next < subsets.length) {
          const first = next
          const featureSets = subsets
            .slice(first, (next += perTask))
            .map((subset) => sortedFeatures(data, subset))
          const byFold = await Promise.all(
            folds.map((_, fold) =>
              pool.run(predictFoldTask, samples, { learner: name, fold, featureSets, seed }, signal),
            ),
          )
          for (const place of featureSets.keys()) {
            signal.throwIfAborted()
            const predictions = untestedPredictions(data)
            folds.forEach((fold, index) => placeFold(predictions, fold, byFold[index][place]))
            deliver(first + place, predictions)
          }
        }
      }
      await Promise.all(range(Math.ceil(pool.size / folds.length) + 1).map(lane)).finally(
        () => (next = Infinity),
      )
    },

    async fit(data, players, seed, { pool, signal }) {
      const sample = sampleOf(data, { train: Int32Array.from(range(data.rows)), test: new Int32Array() })
      const features = sortedFeatures(data, players)
      const parameters =
        features.length > 0
          ? await pool.run(fitTask, sample, { learner: name, features, seed }, signal)
          : meanOnly(sample)
      return fittedModelOf(storedModelOf(name, data, features, parameters))
    },
  }
}
