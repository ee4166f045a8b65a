import { blockGrid, networkOf, outputCount, paddedToVector, type Network } from '../architectures.ts'
import { adam, type Step } from '../course.ts'
import { writeBlocks, type Examples } from '../rows.ts'
import { claimArena } from './arena.ts'
import { packInputs, packTargets, placeRows, tokenCount, type Packed } from './packing.ts'
import { Tape, type Grid } from './tape.ts'

/** An MLP's activations for this many rows stay in the first-level cache. Images and texts go one at a time. */
const mlpRowsAtOnce = 64

/** Takes a row, and the addresses of its outputs, of room for their gradient, and of its `count` packed targets. */
type Visit = (row: number, outputs: number, gradient: number, targets: number, count: number) => void

/** One member at a time on this thread's SIMD kernels. Making another ends the use of this one. */
export class SimdNetwork {
  readonly network: Network
  #examples: Examples
  #arena = claimArena()
  #tape: Tape
  #mlpInputs: Packed | null
  #targets: ReturnType<typeof packTargets>
  #means: number
  #squares: number
  #averages: number

  constructor(examples: Examples, inputMask: Uint8Array | null) {
    const isMlp = examples.architecture.kind === 'mlp'
    this.#examples = examples
    this.network = networkOf(examples.architecture)
    this.#tape = new Tape(this.#arena, this.network, !isMlp)
    this.#mlpInputs = isMlp ? packInputs(examples, inputMask) : null
    this.#targets = packTargets(examples)
    this.#means = this.#arena.zeros(paddedToVector(this.network.size))
    this.#squares = this.#arena.zeros(paddedToVector(this.network.size))
    this.#averages = this.#arena.zeros(paddedToVector(this.network.size))
  }

  get weights(): Float32Array {
    return this.#arena.view(this.#tape.weights, this.network.size).slice()
  }

  set weights(weights: Float32Array) {
    this.#arena.view(this.#tape.weights, this.network.size).set(weights)
    this.#tape.weightsChanged()
  }

  get averagedWeights(): Float32Array {
    return this.#arena.view(this.#averages, this.network.size).slice()
  }

  /** What `loss` has added up since the last update. */
  get gradient(): Float32Array {
    return this.#arena.view(this.#tape.gradient, this.network.size).slice()
  }

  /** The weighted sum of the rows' losses. When `learning`, the gradient of their mean is added up too. */
  loss(rows: Int32Array, learning: boolean): number {
    const { architecture, loss, rowWeights } = this.#examples
    const { kernels } = this.#arena
    const { entropies } = this.#targets
    const width = outputCount(architecture)
    let total = 0
    this.#pass(rows, learning, (row, outputs, gradient, targets, count) => {
      const weight = rowWeights ? rowWeights[row] : 1
      const scale = weight / rows.length
      total +=
        weight *
        (loss === 'kl'
          ? kernels.crossEntropy(gradient, outputs, targets, count, scale) - entropies[row]
          : kernels.squaredError(gradient, outputs, targets, width, scale))
    })
    return total
  }

  update({ rate, shrink, blend }: Step): void {
    const { weights, gradient } = this.#tape
    const count = paddedToVector(this.network.size)
    this.#arena.kernels.update(
      weights,
      gradient,
      this.#means,
      this.#squares,
      this.#averages,
      count,
      rate,
      shrink,
      blend,
      adam.beta1,
      adam.beta2,
      adam.epsilon,
    )
    this.#tape.weightsChanged()
  }

  /** Rows × outputs, as shares for `kl`. */
  predict(): Float32Array {
    const { architecture, loss, inputs } = this.#examples
    const { starts, columns } = this.#targets
    const width = outputCount(architecture)
    const predictions = new Float32Array(inputs.rows * width)
    const rows = Int32Array.from({ length: inputs.rows }, (_, row) => row)
    this.#pass(rows, false, (row, outputs, _, targets, count) => {
      // Against targets of zero, the cross-entropy's gradient is the softmax.
      if (loss === 'kl') this.#arena.kernels.crossEntropy(outputs, outputs, targets, count, 1)
      const { floats } = this.#arena
      for (let i = 0; i < (columns ? count : Math.min(count, width)); i++)
        predictions[row * width + (columns ? columns[starts[row] + i] : i)] += floats[(outputs >> 2) + i]
    })
    return predictions
  }

  #pass(rows: Int32Array, learning: boolean, visit: Visit): void {
    const arena = this.#arena
    const atOnce = this.#mlpInputs ? mlpRowsAtOnce : 1
    const { top } = arena
    for (let first = 0; first < rows.length; first += atOnce, arena.top = top) {
      const some = rows.subarray(first, first + atOnce)
      const input = this.#placeInput(some)
      if (input.width === 0) continue
      const targets = placeRows(arena, this.#targets, some)
      this.#tape.begin(learning, targets)
      const { values, gradient } = this.network.forward(this.#tape, input)
      const starts = arena.integers.subarray(targets.starts / 4)
      for (let i = 0; i < some.length; i++) {
        const at = 4 * starts[i]
        visit(some[i], values + at, (gradient ?? values) + at, targets.values + at, starts[i + 1] - starts[i])
      }
      this.#tape.back()
    }
  }

  #placeInput(rows: Int32Array): Grid {
    const arena = this.#arena
    const { architecture, inputs } = this.#examples
    if (architecture.kind === 'unet') {
      const grid = blockGrid(architecture)
      const values = arena.allocate(grid.height * grid.width * grid.channels)
      writeBlocks(architecture, inputs.values, rows[0], arena.floats, values / 4)
      return { ...grid, values, gradient: null }
    }
    if (architecture.kind === 'mlp') {
      const placed = placeRows(arena, this.#mlpInputs as Packed, rows)
      const sparse = placed.columns === null ? undefined : placed
      return {
        height: 1,
        width: rows.length,
        channels: architecture.inputs,
        values: placed.values,
        gradient: null,
        sparse,
      }
    }
    // Each token is a one-hot row.
    const width = tokenCount(this.#examples, rows[0])
    const sparse = {
      starts: arena.allocate(width + 1),
      columns: arena.allocate(width),
      values: arena.allocate(width),
    }
    for (let i = 0; i <= width; i++) arena.integers[sparse.starts / 4 + i] = i
    arena.integers.set(
      inputs.values.subarray(rows[0] * architecture.length).subarray(0, width),
      sparse.columns / 4,
    )
    arena.view(sparse.values, width).fill(1)
    return {
      height: 1,
      width,
      channels: architecture.vocabulary,
      values: sparse.values,
      gradient: null,
      sparse,
    }
  }
}
