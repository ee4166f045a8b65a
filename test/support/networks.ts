import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { initialWeights, inputCount, outputCount } from '../../src-main/networks/architectures.ts'
import { SimdNetwork } from '../../src-main/networks/simd/simd-network.ts'

export const schedule = { epochs: 3, patience: 3, batchSize: 16, learningRate: 3e-3, weightDecay: 0.1 }

/** Random inputs, of which `density` are not 0. Each output's target grows with its own input. */
export function problemOf(
  architecture,
  { rows = 40, density = 1, loss = 'kl', weighted = false, ...changes } = {},
) {
  const random = createRandom(7)
  const [width, outputs] = [inputCount(architecture), outputCount(architecture)]
  const values = new Float32Array(rows * width)
  for (let row = 0; row < rows; row++) {
    const isText = architecture.kind === 'sequence'
    const filled = isText ? row % (width + 1) : width
    for (let i = row * width; i < row * width + filled; i++)
      values[i] = isText
        ? 1 + randomIndex(random, architecture.vocabulary - 1)
        : random() < density
          ? randomNormal(random)
          : 0
  }
  const own = (at) => values[Math.floor(at / outputs) * width + ((at % outputs) % width)]
  return {
    architecture,
    loss,
    inputs: {
      rows,
      values,
      support: density < 1 ? new Uint8Array(rows * outputs).map((_, at) => own(at) !== 0) : null,
    },
    targets: new Float32Array(rows * outputs).map((_, at) => own(at) ** 2),
    rowWeights: weighted ? new Float32Array(rows).map(() => 2 * random()) : null,
    schedule: { ...schedule, ...changes },
  }
}

/** Members with resamples of unequal sizes, each validated on the rows that it did not draw. */
export function membersOf({ inputs: { rows } }, count, maskOf = () => null) {
  return range(count).map((seed) => {
    const random = createRandom(seed)
    const trainingRows = new Int32Array(rows - 9 * (seed % 2)).map(() => randomIndex(random, rows))
    const drawn = new Set(trainingRows)
    const validationRows = Int32Array.from(range(rows).filter((row) => !drawn.has(row)))
    return { seed, trainingRows, validationRows, inputMask: maskOf(seed) }
  })
}

/** Between them, these reach every kernel and the ragged edge of each. */
export const agreementCases = Object.entries({
  'an MLP': [
    { kind: 'mlp', inputs: 7, hidden: [20, 12], outputs: 7 },
    { weighted: true, density: 0.8 },
  ],
  'a sparse MLP': [{ kind: 'mlp', inputs: 30, hidden: [36], outputs: 30 }, { density: 0.15 }],
  'masked MLPs for regression': [{ kind: 'mlp', inputs: 6, hidden: [16], outputs: 1 }, { loss: 'squared' }],
  'a U-net': [
    { kind: 'unet', height: 9, width: 11, channels: 3, block: 2, filters: [4, 8] },
    { rows: 12, density: 0.7 },
  ],
  'a sequence network': [{ kind: 'sequence', length: 9, vocabulary: 15, filters: 8 }],
}).map(([name, [architecture, options]]) => {
  const problem = problemOf(architecture, options)
  const maskOf = (member) => new Uint8Array(6).map((_, input) => input % (member + 2) === 0)
  return { name, problem, members: membersOf(problem, 3, problem.loss === 'squared' ? maskOf : undefined) }
})

/** The twin of `firstGradientTask` on the SIMD kernels. */
export function firstGradientOnCpu(problem, members) {
  const each = members.map((member) => {
    const simd = new SimdNetwork(problem, member.inputMask)
    simd.weights = initialWeights(simd.network, member)
    return {
      loss: simd.loss(member.trainingRows, true) / member.trainingRows.length,
      gradient: [...simd.gradient],
    }
  })
  return { losses: each.map(({ loss }) => loss), gradient: each.flatMap(({ gradient }) => gradient) }
}

/** The largest difference, as a share of the largest expected value. NaN if the two cannot be compared. */
export function relativeError(actual, expected) {
  let [difference, largest] = [0, 0]
  for (let i = 0; i < Math.max(actual.length, expected.length); i++) {
    difference = Math.max(difference, Math.abs(actual[i] - expected[i]))
    largest = Math.max(largest, Math.abs(expected[i]))
  }
  return difference / largest
}
