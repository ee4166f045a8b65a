import type { ExplainerName } from '../../src-shared/api/cxplain.ts'
import { createRandom, deriveSeed, randomIndex } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { sharedFloat32 } from '../compute/shared-arrays.ts'
import { mean, range } from '../compute/statistics.ts'
import { trainEnsemble } from '../networks/ensemble.ts'
import type { Architecture, Member, Schedule, TrainedEnsemble } from '../networks/types.ts'
import { encode, type Encoded, type Encoding } from './encoding/encoding.ts'
import { pooledShape } from './encoding/image.ts'
import { vocabularySize } from './encoding/text.ts'
import type { Lesson } from './lesson.ts'

/** Training reads no further into a text. Explaining reads all of it. */
const mostTrainingWords = 128

export interface Training extends Lesson {
  /** Cross-entropy makes Ω grow exponentially with a feature's effect on the log-odds. */
  peaked: boolean
  encoding: Encoding
  explainer: ExplainerName
  members: number
  seed: number
}

/** Each member draws its own rows with replacement, and stops early on those that it did not draw. */
export function bootstrapMembers(rows: number, count: number, seed: number): Member[] {
  return range(count).map((member) => {
    const random = createRandom(deriveSeed(seed, 'resample', member))
    const trainingRows = Int32Array.from({ length: rows }, () => randomIndex(random, rows))
    const drawn = new Set(trainingRows)
    const validationRows = Int32Array.from(range(rows).filter((row) => !drawn.has(row)))
    return { seed: deriveSeed(seed, 'member', member), trainingRows, validationRows, inputMask: null }
  })
}

interface Design {
  architecture: Architecture
  schedule: Schedule
}

function designFor({ encoding, explainer, peaked }: Training, { inputs, width }: Encoded): Design {
  const schedule = (epochs: number, batchSize: number, weightDecay: number): Schedule => ({
    epochs,
    patience: Math.min(8, Math.ceil(epochs / 2)),
    batchSize,
    learningRate: 1e-2,
    weightDecay,
  })
  const mlp = (units: number): Architecture => ({
    kind: 'mlp',
    inputs: inputs.values.length / inputs.rows,
    hidden: [units, units],
    outputs: width,
  })
  if (encoding.kind === 'table') return { architecture: mlp(64), schedule: schedule(30, 64, 0.5) }
  if (encoding.kind === 'text') {
    const vocabulary = vocabularySize(encoding)
    return {
      architecture: { kind: 'sequence', length: width, vocabulary, filters: 16 },
      schedule: schedule(10, 32, 0.3),
    }
  }
  if (explainer === 'unet') {
    const block = encoding.block / encoding.pool
    return {
      architecture: { kind: 'unet', ...pooledShape(encoding), block, filters: [8, 16, 16] },
      schedule: schedule(8, 16, 0.01),
    }
  }
  // A wide network fits the few pixels that hold most of a peaked Ω, and ranks all the others worse.
  if (peaked && encoding.block === 1) return { architecture: mlp(16), schedule: schedule(15, 64, 0.01) }
  return { architecture: mlp(128), schedule: schedule(25, 64, 0.3) }
}

const fewestSteps = 600
const mostEpochs = 100

/** Few rows make few steps an epoch, so they get smaller batches and more epochs. */
function stretched(usual: Schedule, rows: number): Schedule {
  const batchSize = Math.max(8, Math.min(usual.batchSize, Math.ceil(rows / 20)))
  const needed = Math.min(mostEpochs, Math.ceil((fewestSteps * batchSize) / rows))
  const epochs = Math.max(usual.epochs, needed)
  return { ...usual, batchSize, epochs, patience: Math.ceil((usual.patience * epochs) / usual.epochs) }
}

export function trainExplainer(training: Training, run: Run): Promise<TrainedEnsemble> {
  const { table, examples, encoding, members, seed } = training
  const rows = examples.map(({ row }) => row)
  const encoded = encode(encoding, table, rows, mostTrainingWords)
  const targets = sharedFloat32(rows.length * encoded.width)
  examples.forEach(({ omega }, place) => targets.set(omega.subarray(0, encoded.width), place * encoded.width))
  const { architecture, schedule } = designFor(training, encoded)
  const usualWeight = mean(examples.map(({ weight }) => weight))
  const problem = {
    architecture,
    loss: 'kl' as const,
    inputs: encoded.inputs,
    targets,
    rowWeights: Float32Array.from(examples, ({ weight }) => weight / usualWeight),
    schedule: stretched(schedule, rows.length),
  }
  return trainEnsemble(problem, bootstrapMembers(rows.length, members, seed), run, 'Training the explainers')
}
