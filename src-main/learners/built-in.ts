import type { LearnerName } from '../../src-shared/setup.ts'
import { mapValues } from '../compute/map-values.ts'
import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { defineTask, type WorkerTask } from '../compute/worker-task.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import { everyRow, type Fold } from '../table/splits.ts'
import { kindOf } from '../targets/kinds.ts'
import { placeFold, untestedPredictions } from './cross-fit.ts'
import { identityOf, type Learner, type Subset, type Weighing } from './learner.ts'
import { EarlierFits } from './earlier-fits.ts'
import { fittedModelOf } from './fitted-model.ts'
import type { FoldFit, Method } from './method.ts'
import { sampleOf, sortedFeatures, trainingTarget, type Sample } from './sample.ts'
import { storedModelOf, type ModelParameters } from './stored-model.ts'

/** What a learner declares in its folder. */
interface Declaration<Settings extends object> extends Pick<
  Learner,
  'version' | 'relativeCost' | 'readsEveryColumn'
> {
  name: LearnerName
  settings: Settings
  /** For a method that reports what it touched: the settings that it works out from the rows and features. */
  derivedSettings?: (sample: Sample, features: readonly number[]) => unknown
  /** Whether its method has `weigh`. */
  weighs?: boolean
  /** Called in the worker, so that the engine's main thread never compiles a kernel. */
  method(settings: Settings): Promise<Method>
}

export interface BuiltInLearner extends Learner {
  /** What the workers must serve for it. */
  tasks: WorkerTask<never, never, unknown>[]
}

// For costs, which are rough fits to times on the reference tables.
export const cellsOf = (data: Dataset): number => data.rows * (data.features.length + 2)
export const scoresPerRow = ({ target }: Dataset): number =>
  outputsOf(target) > 2 && kindOf(target).isSquaredError ? outputsOf(target) : 1

/** Long enough that passing messages costs little, and short enough that progress moves. */
const millisecondsPerTask = 25

function meanOnly(sample: Sample): ModelParameters {
  const { link, start, centre, cuts } = trainingTarget(sample)
  return {
    kind: 'linear',
    link,
    ...(cuts && { cuts }),
    base: start.map((score) => centre + score),
    terms: [],
  }
}

function tasksOf<Settings extends object>({ name, method: load }: Declaration<Settings>) {
  type Job = { settings: Settings; seed: number }
  // An import takes as long as a small fit, each time that it is asked for.
  const loaded: Record<string, Promise<Method>> = {}
  const loadWithShortlist = async (settings: Settings) =>
    (await import('./shortlist.ts')).tellingOfShortlist(await load(settings))
  const method = (settings: Settings) => (loaded[JSON.stringify(settings)] ??= loadWithShortlist(settings))
  return {
    predictFold: defineTask(
      `learners.${name}.predictFold`,
      async (samples: Sample[], job: Job & { fold: number; featureSets: number[][] }) => {
        const { predict } = await method(job.settings)
        return job.featureSets.map((features) => predict(samples[job.fold], features, job.seed))
      },
    ),
    weigh: defineTask(
      `learners.${name}.weigh`,
      async (samples: Sample[], job: Job & { fold: number; variables: Subset }) =>
        (await method(job.settings)).weigh?.(samples[job.fold], job.variables, job.seed) as Weighing &
          FoldFit,
    ),
    fit: defineTask(`learners.${name}.fit`, async (sample: Sample, job: Job & { features: number[] }) =>
      (await method(job.settings)).fit(sample, job.features, job.seed),
    ),
  }
}

/** One list for all learners, so that a worker holds it once, with all that it has worked out for those folds. */
export const samplesOf = remembered((data: Dataset) =>
  remembered((folds: readonly Fold[]) => folds.map((fold) => sampleOf(data, fold))),
)

/** Gives predictions and totals on each fold, fitting only where no earlier fit serves. */
function foldFitter<Settings extends object>(
  declared: Declaration<Settings>,
  data: Dataset,
  folds: readonly Fold[],
) {
  const tasks = tasksOf(declared)
  const samples = samplesOf(data)(folds)
  const predicted = folds.map(() => new EarlierFits())
  const weighed = folds.map(() => new EarlierFits<Weighing & FoldFit & { variables: Subset }>())
  const settingsOf = (fold: number, features: number[], seed: number) =>
    JSON.stringify([seed, declared.derivedSettings?.(samples[fold], features)])

  const predict = (
    wanted: number[],
    featureSets: number[][],
    seed: number,
    { pool, signal }: Run,
  ): Promise<Float64Array[][]> =>
    Promise.all(
      wanted.map(async (fold) => {
        const settings = featureSets.map((features) => settingsOf(fold, features, seed))
        const found = featureSets.map(
          (features, place) =>
            weighed[fold].find(features, settings[place]) ?? predicted[fold].find(features, settings[place]),
        )
        const missing = featureSets.filter((_, place) => !found[place])
        const job = { settings: declared.settings, fold, featureSets: missing, seed }
        const fits = missing.length > 0 ? await pool.run(tasks.predictFold, samples, job, signal) : []
        let next = 0
        return found.map((fit, place) => {
          if (fit) return fit.predictions
          predicted[fold].add(featureSets[place], settings[place], fits[next])
          return fits[next++].predictions
        })
      }),
    )

  async function weigh(
    fold: number,
    variables: Subset,
    seed: number,
    { pool, signal }: Run,
  ): Promise<Weighing> {
    const features = sortedFeatures(data, variables)
    const settings = settingsOf(fold, features, seed)
    let fit = weighed[fold].find(features, settings)
    if (!fit) {
      const job = { settings: declared.settings, fold, variables, seed }
      fit = { touched: features, ...(await pool.run(tasks.weigh, samples, job, signal)), variables }
      weighed[fold].add(features, settings, fit)
    }
    const placeOf = new Map(fit.variables.map((variable, place) => [variable, place]))
    const totals = mapValues(
      fit.totals,
      (all) => new Float64Array(variables.map((variable) => all[placeOf.get(variable) as number])),
    )
    return { predictions: fit.predictions, totals }
  }

  return { predict, weigh }
}

export function builtInLearner<Settings extends object>(declared: Declaration<Settings>): BuiltInLearner {
  const { name, version, settings, relativeCost, readsEveryColumn } = declared
  const tasks = tasksOf(declared)
  const fitterFor = remembered((data: Dataset) =>
    remembered((folds: readonly Fold[]) => foldFitter(declared, data, folds)),
  )
  const weigh: Learner['weigh'] = (requests, run) =>
    Promise.all(
      requests.map(({ data, folds, subsets, seed }) =>
        Promise.all(
          subsets.map((variables, fold) => fitterFor(data)(folds).weigh(fold, variables, seed, run)),
        ),
      ),
    )
  return {
    ...identityOf(name, version, settings),
    tasks: Object.values(tasks),
    relativeCost,
    readsEveryColumn,
    heedsOnly: true,
    ...(declared.weighs && { weigh }),

    async predictOutOfFold({ data, folds, subsets, seed, only }, run, deliver) {
      const { predict } = fitterFor(data)(folds)
      const wanted = only === undefined ? range(folds.length) : [only]
      // Larger subsets go first, since their fits may serve smaller ones.
      const order = range(subsets.length).sort((a, b) => subsets[b].length - subsets[a].length)
      const union = [...new Set(subsets.flat())]
      if (declared.derivedSettings && subsets.length >= 6 && subsets[order[0]].length >= union.length - 1)
        await predict(wanted, [sortedFeatures(data, union)], seed, run)

      const fairShare = Math.ceil(subsets.length / (4 * run.pool.size))
      const perTask = Math.min(Math.ceil(millisecondsPerTask / relativeCost(data)), fairShare)
      let next = 0
      // Only a few batches are under way at once, which bounds the predictions held in memory.
      async function lane(): Promise<void> {
        while (next < subsets.length) {
          const batch = order.slice(next, (next += perTask))
          const byFold = await predict(
            wanted,
            batch.map((index) => sortedFeatures(data, subsets[index])),
            seed,
            run,
          )
          for (const [place, index] of batch.entries()) {
            run.signal.throwIfAborted()
            const predictions = untestedPredictions(data)
            wanted.forEach((fold, which) => placeFold(predictions, folds[fold], byFold[which][place]))
            deliver(index, predictions)
          }
        }
      }
      const lanes = range(Math.ceil(run.pool.size / wanted.length) + 1).map(lane)
      await Promise.all(lanes).finally(() => (next = Infinity))
    },

    async fit(data, variables, seed, { pool, signal }) {
      const [sample] = samplesOf(data)(everyRow(data))
      const features = sortedFeatures(data, variables)
      const parameters =
        features.length > 0
          ? await pool.run(tasks.fit, sample, { settings, features, seed }, signal)
          : meanOnly(sample)
      return fittedModelOf(storedModelOf(name, data, features, parameters), pool)
    },
  }
}
