import { createRandom, deriveSeed, randomIndex } from '../compute/random.ts'
import { remembered } from '../compute/remembered.ts'
import { range, sum } from '../compute/statistics.ts'
import type { Feature, FeatureSpec } from '../table/dataset.ts'
import type { TrainingTarget } from '../targets/target-kind.ts'
import { trainingGroups, trainingTarget, type Sample } from './sample.ts'

/** How far each level's mean lies from the overall mean: of the standardised number, or of one class's share. */
export interface LevelMeans {
  /** For rows outside training, indexed by `levelOf`. It is 0 for a level that training never saw. */
  byLevel: Float64Array
  /** For each training row, from other rows only: a model that saw a row's own target here would trust it too much. */
  crossFitted: Float64Array
}

const mostLevelsApart = 64
const innerFolds = 10

/** Whether a feature is a category with too many levels to learn each one's effect apart. */
export const hasManyLevels = ({ levels }: FeatureSpec): boolean => (levels?.length ?? 0) > mostLevelsApart

/** Gaps are a level of their own, after the others. */
export const levelOf = ({ values, levels }: Feature, row: number): number =>
  values[row] >= 0 ? values[row] : (levels?.length ?? 0)

/** Looks a category's value up in `byLevel`, or in a stored copy of it. */
export const meanOfLevel = (byLevel: ArrayLike<number>, value: number): number =>
  byLevel[value >= 0 ? value : byLevel.length - 1]

/** Empirical Bayes, with the variances within and between levels from a one-way analysis of variance. */
function shrunkenMeans(levels: Int32Array, count: number, values: Float64Array, weights: Float64Array) {
  const [totals, sizes, squaredWeights] = range(3).map(() => new Float64Array(count))
  let [total, size, squares] = [0, 0, 0]
  for (let i = 0; i < levels.length; i++) {
    totals[levels[i]] += weights[i] * values[i]
    sizes[levels[i]] += weights[i]
    squaredWeights[levels[i]] += weights[i] ** 2
    total += weights[i] * values[i]
    size += weights[i]
    squares += weights[i] * values[i] ** 2
  }
  let [explained, freedom, meanFreedom, meanLevelSize] = [0, 0, 0, 0]
  for (let level = 0; level < count; level++) {
    if (sizes[level] === 0) continue
    explained += totals[level] ** 2 / sizes[level]
    freedom += squaredWeights[level] / sizes[level]
    meanFreedom += squaredWeights[level] / size
    meanLevelSize += sizes[level] ** 2 / size
  }
  const within = Math.max(0, squares - explained) / (size - freedom)
  const between = (explained - total ** 2 / size - within * (freedom - meanFreedom)) / (size - meanLevelSize)
  // With one level, or one row in each, the two variances cannot be told apart.
  if (!(between > 0) || Math.min(size - freedom, size - meanLevelSize) < 1e-9 * size) return totals.fill(0)
  return totals.map((levelTotal, level) => {
    if (sizes[level] === 0) return 0
    const noise = (within * squaredWeights[level]) / sizes[level] ** 2
    return ((levelTotal / sizes[level] - total / size) * between) / (between + noise)
  })
}

/** Drawn, since rows often come in a pattern, but from no seed of the user's, so that all fits can share them. */
function innerFoldsOf(sample: Sample): Int32Array {
  const random = createRandom(deriveSeed(0, 'level means'))
  const { codes, count } = trainingGroups(sample)
  const draws = new Int32Array(codes ? count : sample.train.length).map(() => randomIndex(random, innerFolds))
  return codes ? codes.map((group) => draws[group]) : draws
}

/** What is averaged for each score: the number, or whether a row is of the class. */
function scoresOf({ values, classCount }: TrainingTarget): Float64Array[] {
  if (classCount === 0) return [values]
  return (classCount === 2 ? [1] : range(classCount)).map((k) => values.map((value) => Number(value === k)))
}

function learnLevelMeans(sample: Sample, feature: Feature): LevelMeans[] {
  const target = trainingTarget(sample)
  const { weights } = target
  const levels = sample.train.map((row) => levelOf(feature, row))
  const count = (feature.levels?.length ?? 0) + 1
  const folds = innerFoldsOf(sample)
  return scoresOf(target).map((score) => {
    const withoutFold = range(innerFolds).map((fold) => {
      const others = weights.map((weight, i) => (folds[i] === fold ? 0 : weight))
      return shrunkenMeans(levels, count, score, others)
    })
    return {
      byLevel: shrunkenMeans(levels, count, score, weights),
      crossFitted: score.map((_, i) => withoutFold[folds[i]][levels[i]]),
    }
  })
}

const learnt = remembered((sample: Sample) =>
  remembered((feature: Feature) => learnLevelMeans(sample, feature)),
)

/** A category's level means for each score: one for a number or for the second of two classes, else one a class. */
export const levelMeansOf = (sample: Sample, feature: number): LevelMeans[] =>
  learnt(sample)(sample.data.features[feature])

const leastZ = 2

/** Whether the cross-fitted means go with the rows' own values by more than chance. */
function areTelling(
  sample: Sample,
  { crossFitted }: LevelMeans,
  values: Float64Array,
  weights: Float64Array,
) {
  const { codes, count } = trainingGroups(sample)
  const centre = values.reduce((total, value, i) => total + weights[i] * value, 0) / values.length
  const parts = new Float64Array(codes ? count : values.length)
  values.forEach((value, i) => (parts[codes?.[i] ?? i] += weights[i] * crossFitted[i] * (value - centre)))
  // Each two rows of a level meet twice, once in the mean of either, which doubles the variance.
  return sum(parts) > leastZ * Math.sqrt(2 * sum(parts.map((part) => part ** 2)))
}

const telling = remembered((sample: Sample) =>
  remembered((feature: Feature) => {
    const target = trainingTarget(sample)
    const scores = scoresOf(target)
    return learnt(sample)(feature).filter((means, k) => areTelling(sample, means, scores[k], target.weights))
  }),
)

/** What a learner that would chase noise should add for a feature: none, unless it has many levels and they matter. */
export const tellingLevelMeans = (sample: Sample, feature: number): LevelMeans[] =>
  hasManyLevels(sample.data.features[feature]) ? telling(sample)(sample.data.features[feature]) : []
