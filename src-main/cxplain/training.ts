import type { ExplainerName } from '../../src-shared/api/cxplain.ts'
import { createRandom, deriveSeed, randomIndex } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { sharedFloat32 } from '../compute/shared-arrays.ts'
import { range } from '../compute/statistics.ts'
import { trainEnsemble } from '../networks/ensemble.ts'
import type { Architecture, Member, Schedule, TrainedEnsemble } from '../networks/types.ts'
import type { Table } from '../table/table.ts'
import { encode, type Encoded, type Encoding } from './encoding/encoding.ts'
import { pooledShape } from './encoding/image.ts'
import { vocabularySize } from './encoding/text.ts'

/** Training reads no further into a text. Explaining reads all of it. */
const mostTrainingWords = 128

export interface Lesson {
  table: Table
  rows: number[]
  /** Ω of each of `rows`. */
  omegas: Float64Array[]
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

function architectureFor(
  encoding: Encoding,
  explainer: ExplainerName,
  { inputs, width }: Encoded,
): Architecture {
  if (encoding.kind === 'text')
    return { kind: 'sequence', length: width, vocabulary: vocabularySize(encoding), filters: 16 }
  if (encoding.kind === 'image' && explainer === 'unet')
    return {
      kind: 'unet',
      ...pooledShape(encoding),
      block: encoding.block / encoding.pool,
      filters: [8, 16, 16],
    }
  const hidden = encoding.kind === 'image' ? [128, 128] : [64, 64]
  return { kind: 'mlp', inputs: inputs.values.length / inputs.rows, hidden, outputs: width }
}

const schedules: Record<ExplainerName, Schedule> = {
  mlp: { epochs: 30, patience: 8, batchSize: 64, learningRate: 1e-2, weightDecay: 0.5 },
  unet: { epochs: 8, patience: 4, batchSize: 16, learningRate: 1e-2, weightDecay: 0.01 },
  sequence: { epochs: 12, patience: 3, batchSize: 32, learningRate: 1e-2, weightDecay: 0.01 },
}

const fewestSteps = 600
const mostEpochs = 100

/** Few rows make few steps an epoch, so they get smaller batches and more epochs. */
function scheduleFor(explainer: ExplainerName, rows: number): Schedule {
  const usual = schedules[explainer]
  const batchSize = Math.max(8, Math.min(usual.batchSize, Math.ceil(rows / 20)))
  const needed = Math.min(mostEpochs, Math.ceil((fewestSteps * batchSize) / rows))
  const epochs = Math.max(usual.epochs, needed)
  return { ...usual, batchSize, epochs, patience: Math.ceil((usual.patience * epochs) / usual.epochs) }
}

export function trainExplainer(lesson: Lesson, run: Run): Promise<TrainedEnsemble> {
  const { table, rows, omegas, encoding, explainer, members, seed } = lesson
  const encoded = encode(encoding, table, rows, mostTrainingWords)
  const targets = sharedFloat32(rows.length * encoded.width)
  omegas.forEach((omega, place) => targets.set(omega.subarray(0, encoded.width), place * encoded.width))
  const problem = {
    architecture: architectureFor(encoding, explainer, encoded),
    loss: 'kl' as const,
    inputs: encoded.inputs,
    targets,
    rowWeights: null,
    schedule: scheduleFor(explainer, rows.length),
  }
  return trainEnsemble(problem, bootstrapMembers(rows.length, members, seed), run, 'Training the explainers')
}
