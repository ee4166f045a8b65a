import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { sharedFloat32 } from '../../src-main/compute/shared-arrays.ts'
import { range, softmaxRows } from '../../src-main/compute/statistics.ts'
import type { Member, MlpArchitecture, Problem } from '../../src-main/networks/types.ts'
import { runPeer } from './peer.ts'

export interface TrainingJob {
  problem: Problem & { architecture: MlpArchitecture }
  members: Member[]
}

/** Explainers for a model in which each column matters as much as its product with the next. None stops early. */
export function explainerJob(size: {
  columns: number
  hidden: number[]
  rows: number
  members: number
  epochs: number
}): TrainingJob {
  const { columns, hidden, rows, epochs } = size
  const random = createRandom(0)
  const heldOut = Int32Array.from(range(Math.ceil(rows / 8)), (place) => rows + place)
  const [values, targets] = range(2).map(() => sharedFloat32((rows + heldOut.length) * columns))
  values.set(values.map(() => randomNormal(random)))
  const next = (at: number) => at - (at % columns) + ((at + 1) % columns)
  targets.set(
    softmaxRows(
      Float64Array.from(values, (value, at) => Math.abs(value * values[next(at)])),
      columns,
    ),
  )
  return {
    problem: {
      architecture: { kind: 'mlp', inputs: columns, hidden, outputs: columns },
      loss: 'kl',
      inputs: { rows: rows + heldOut.length, values, support: null },
      targets,
      rowWeights: null,
      schedule: { epochs, patience: epochs, batchSize: 128, learningRate: 3e-3, weightDecay: 0.01 },
    },
    members: range(size.members).map((seed) => ({
      seed,
      trainingRows: new Int32Array(rows).map(() => randomIndex(random, rows)),
      validationRows: heldOut,
      inputMask: null,
    })),
  }
}

export interface PeerTraining {
  seconds: number
  cpuSeconds: number
  kl: number
  device: string
  version: string
}

/** The same rows, resamples, network and schedule. Its time leaves out start-up and one epoch of warming up. */
export function trainInPyTorch(
  { problem, members }: TrainingJob,
  options: { way: 'oneByOne' | 'batched'; threads: number; gpu: boolean },
): PeerTraining {
  const { architecture, inputs, targets, schedule } = problem
  const widths = [architecture.inputs, ...architecture.hidden, architecture.outputs]
  const folder = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
  try {
    const files = {
      'job.json': JSON.stringify({ ...options, widths, schedule, members: members.length }),
      inputs: inputs.values,
      targets,
      resamples: Int32Array.from(members.flatMap(({ trainingRows }) => [...trainingRows])),
      'held-out': members[0].validationRows,
    }
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
    return runPeer<PeerTraining>('networks', folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
