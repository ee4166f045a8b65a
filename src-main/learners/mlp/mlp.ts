import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import { trainMember } from '../../networks/simd/member.ts'
import type { Inputs, Member, Problem, Schedule } from '../../networks/types.ts'
import type { Method } from '../method.ts'
import { trainingTarget, type Sample } from '../sample.ts'
import { encode, encodeTraining, learnEncoding, widthOf } from './encoding.ts'
import { architectureOf, predictEncoded, type MlpShape } from './predict.ts'

export const mlpSettings = { hidden: [64, 64] }

const validationShare = 0.15
const steps = 6000
/** With fewer rows to judge by, stopping early would be a matter of chance. */
const fewestValidationRows = 10

/** Small tables get more epochs, since what a network needs is a number of steps. */
export function scheduleFor(rows: number): Schedule {
  const batchSize = rows > 5000 ? 128 : 32
  const epochs = Math.min(Math.max(Math.round(steps / Math.ceil(rows / batchSize)), 10), 300)
  return {
    epochs,
    patience: Math.max(Math.round(0.15 * epochs), 3),
    batchSize,
    learningRate: 0.01,
    weightDecay: 0.1,
  }
}

/** Holds whole groups out for stopping early. Rows are known by their place in `train`. */
function splitForStopping(
  { data: { groups }, train }: Sample,
  seed: number,
): Pick<Member, 'trainingRows' | 'validationRows'> {
  const units = [...Map.groupBy(range(train.length), (place) => groups?.[train[place]] ?? place).values()]
  const wanted = Math.floor(validationShare * train.length)
  const held = new Set<number>()
  for (const unit of shuffle(units, createRandom(deriveSeed(seed, 'mlp validation'))))
    if (held.size + unit.length <= wanted) for (const place of unit) held.add(place)
  if (held.size < fewestValidationRows) held.clear()
  return {
    trainingRows: Int32Array.from(range(train.length).filter((place) => !held.has(place))),
    validationRows: Int32Array.from(held),
  }
}

export interface MlpPlan {
  shape: MlpShape
  problem: Problem
  member: Member
  testInputs: Inputs
}

/** Everything in it is learned from the sample's training rows. */
export function planMlp(
  sample: Sample,
  features: readonly number[],
  seed: number,
  { hidden } = mlpSettings,
): MlpPlan {
  const { data, train, test } = sample
  const { values, weights, centre, scale, classCount } = trainingTarget(sample)
  const encodings = features.map((feature) => learnEncoding(sample, feature))
  const columns = features.map((feature) => data.features[feature].values)
  const shape: MlpShape = {
    kind: 'mlp',
    encodings,
    hidden,
    output: classCount > 0 ? { classes: classCount } : { centre, scale },
  }
  // Fits with and without a column then start alike, so that less of their difference is chance.
  const inputNames = features.flatMap((feature, place) =>
    range(widthOf(encodings[place])).map((part) => `${part} ${data.features[feature].name}`),
  )
  const targets = classCount > 0 ? new Float32Array(train.length * classCount) : new Float32Array(values)
  if (classCount > 0) values.forEach((value, place) => (targets[place * classCount + value] = 1))
  return {
    shape,
    problem: {
      architecture: architectureOf(shape),
      loss: classCount > 0 ? 'kl' : 'squared',
      inputs: encodeTraining(sample, features, encodings),
      targets,
      rowWeights: new Float32Array(weights),
      schedule: scheduleFor(train.length),
    },
    member: { seed: deriveSeed(seed, 'mlp'), ...splitForStopping(sample, seed), inputMask: null, inputNames },
    testInputs: encode(encodings, columns, test),
  }
}

/** One member for each subset of the `features` that were planned for. */
export function maskedMembers(
  { shape, member }: MlpPlan,
  features: readonly number[],
  featureSets: number[][],
): Member[] {
  const featureOfInput = features.flatMap((feature, place) =>
    Array<number>(widthOf(shape.encodings[place])).fill(feature),
  )
  return featureSets.map((set) => ({
    ...member,
    inputMask: Uint8Array.from(featureOfInput, (feature) => Number(set.includes(feature))),
  }))
}

export const mlpWith = (settings: typeof mlpSettings): Method => ({
  predict(sample, features, seed) {
    const { shape, problem, member, testInputs } = planMlp(sample, features, seed, settings)
    return { predictions: predictEncoded(shape, trainMember(problem, member).weights, testInputs).values }
  },
  fit(sample, features, seed) {
    const { shape, problem, member } = planMlp(sample, features, seed, settings)
    return { ...shape, weights: [...trainMember(problem, member).weights] }
  },
})
