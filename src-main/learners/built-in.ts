import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { featuresOf, type Dataset } from '../table/dataset.ts'
import type { Fold } from '../table/splits.ts'
import { placeFold, untestedPredictions } from './cross-fit.ts'
import type { Learner, Subset } from './learner.ts'
import { EarlierFits } from './earlier-fits.ts'
import { fitTask, predictFoldTask, type BuiltInName } from './fit-tasks.ts'
import { fittedModelOf } from './fitted-model.ts'
import { startingScores } from './link.ts'
import { sampleOf, trainingTarget, type Sample } from './sample.ts'
import { storedModelOf, type ModelParameters } from './stored-model.ts'

interface BuiltIn {
  name: BuiltInName
  /** Raise it with any change to the predictions, or projects will mix cached results with new ones. */
  version: number
  relativeCost: Learner['relativeCost']
  /** For a method that reports what it touched: all else that its fit depends on. */
  settingsFor?: (sample: Sample, features: readonly number[]) => unknown
}

/** Long enough that passing messages costs little, and short enough that progress moves. */
const millisecondsPerTask = 25

/** By name, so that ties between features fall the same way in any column order. */
export const sortedFeatures = (data: Dataset, variables: Subset): number[] =>
  featuresOf(data, variables).sort((a, b) => (data.features[a].name < data.features[b].name ? -1 : 1))

function meanOnly(sample: Sample): ModelParameters {
  const target = trainingTarget(sample)
  const { link, start } = startingScores(target)
  return { kind: 'linear', link, base: start.map((score) => target.centre + score), terms: [] }
}

/** Returns what gives each feature set's predictions on each fold, fitting only where no earlier fit serves. */
function foldPredictor({ name, settingsFor }: BuiltIn, data: Dataset, folds: readonly Fold[]) {
  const samples = folds.map((fold) => sampleOf(data, fold))
  const earlier = folds.map(() => new EarlierFits())
  return (featureSets: number[][], seed: number, { pool, signal }: Run): Promise<Float64Array[][]> =>
    Promise.all(
      samples.map(async (sample, fold) => {
        const settings = featureSets.map((features) =>
          JSON.stringify([seed, settingsFor?.(sample, features)]),
        )
        const found = featureSets.map((features, place) => earlier[fold].find(features, settings[place]))
        const missing = featureSets.filter((_, place) => !found[place])
        const job = { learner: name, fold, featureSets: missing, seed }
        const fits = missing.length > 0 ? await pool.run(predictFoldTask, samples, job, signal) : []
        let next = 0
        return found.map((predictions, place) => {
          if (predictions) return predictions
          earlier[fold].add(featureSets[place], settings[place], fits[next])
          return fits[next++].predictions
        })
      }),
    )
}

export function builtInLearner(builtIn: BuiltIn): Learner {
  const { name, version, relativeCost } = builtIn
  const predictorFor = remembered((data: Dataset) =>
    remembered((folds: readonly Fold[]) => foldPredictor(builtIn, data, folds)),
  )
  return {
    name,
    fingerprint: `${name} ${version}`,
    relativeCost,

    async predictOutOfFold({ data, folds, subsets, seed }, run, deliver) {
      const predict = predictorFor(data)(folds)
      // Larger subsets go first, since their fits may serve smaller ones.
      const order = range(subsets.length).sort((a, b) => subsets[b].length - subsets[a].length)
      const union = [...new Set(subsets.flat())]
      if (builtIn.settingsFor && subsets.length >= 6 && subsets[order[0]].length >= union.length - 1)
        await predict([sortedFeatures(data, union)], seed, run)

      const fairShare = Math.ceil(subsets.length / (4 * run.pool.size))
      const perTask = Math.min(Math.ceil(millisecondsPerTask / relativeCost(data)), fairShare)
      let next = 0
      // Only a few batches are under way at once, which bounds the predictions held in memory.
      async function lane(): Promise<void> {
        while (next < subsets.length) {
          const batch = order.slice(next, (next += perTask))
          const byFold = await predict(
            batch.map((index) => sortedFeatures(data, subsets[index])),
            seed,
            run,
          )
          for (const [place, index] of batch.entries()) {
            run.signal.throwIfAborted()
            const predictions = untestedPredictions(data)
            folds.forEach((fold, which) => placeFold(predictions, fold, byFold[which][place]))
            deliver(index, predictions)
          }
        }
      }
      const lanes = range(Math.ceil(run.pool.size / folds.length) + 1).map(lane)
      await Promise.all(lanes).finally(() => (next = Infinity))
    },

    async fit(data, variables, seed, { pool, signal }) {
      const sample = sampleOf(data, { train: Int32Array.from(range(data.rows)), test: new Int32Array() })
      const features = sortedFeatures(data, variables)
      const parameters =
        features.length > 0
          ? await pool.run(fitTask, sample, { learner: name, features, seed }, signal)
          : meanOnly(sample)
      return fittedModelOf(storedModelOf(name, data, features, parameters), pool)
    },
  }
}
