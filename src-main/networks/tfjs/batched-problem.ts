import * as tf from '@tensorflow/tfjs-core'
import { blockGrid, inputCount, networkOf, outputCount, type Network } from '../architectures.ts'
import { writeBlocks, writeTargets } from '../rows.ts'
import type { Problem } from '../types.ts'
import { BatchedOperations, type Grid } from './operations.ts'

/** Added to the logit of an output that is left out. */
const penalty = 1e9

/** A problem's rows, held on the device. */
export class BatchedProblem {
  readonly network: Network
  #problem: Problem
  #inputs: tf.Tensor
  #targets: tf.Tensor
  #entropies: tf.Tensor

  constructor(problem: Problem) {
    const { architecture, inputs } = problem
    const { rows } = inputs
    this.#problem = problem
    this.network = networkOf(architecture)

    let { values } = inputs
    if (architecture.kind === 'unet') {
      const width = outputCount(architecture) * blockGrid(architecture).channels
      values = new Float32Array(rows * width)
      for (let row = 0; row < rows; row++) writeBlocks(architecture, inputs.values, row, values, row * width)
    }
    this.#inputs = tf.tensor(values, [rows, values.length / rows])

    const outputs = outputCount(architecture)
    const targets = new Float32Array(rows * outputs)
    const entropies = new Float32Array(rows).map((_, row) =>
      writeTargets(problem, row, targets, row * outputs),
    )
    this.#targets = tf.tensor(targets, [rows, outputs])
    this.#entropies = tf.tensor(entropies)
  }

  /**
   * Each member's weighted mean loss on its own rows. `masks` is members × 1 × inputs. Call it inside `tf.tidy`.
   * Members with fewer rows than the others are filled up with rows of no weight.
   */
  losses(weights: tf.Tensor, masks: tf.Tensor | null, batches: Int32Array[]): tf.Tensor {
    const { loss, rowWeights } = this.#problem
    const members = batches.length
    const size = Math.max(1, ...batches.map((batch) => batch.length))
    const rows = new Int32Array(members * size)
    const shares = new Float32Array(members * size)
    batches.forEach((batch, member) => {
      rows.set(batch, member * size)
      batch.forEach(
        (row, i) => (shares[member * size + i] = (rowWeights ? rowWeights[row] : 1) / batch.length),
      )
    })
    const indices = tf.tensor1d(rows, 'int32')
    const take = (from: tf.Tensor) => tf.reshape(tf.gather(from, indices), [members, size, -1])

    const input = this.#gridOf(masks ? tf.mul(take(this.#inputs), masks) : take(this.#inputs))
    const targets = take(this.#targets)
    const outputs = tf.reshape(
      this.network.forward(new BatchedOperations(this.network, weights), input).values,
      targets.shape,
    )
    const byRow =
      loss === 'squared'
        ? tf.mean(tf.square(tf.sub(outputs, targets)), 2)
        : tf.sub(crossEntropy(outputs, targets), tf.reshape(take(this.#entropies), [members, size]))
    return tf.sum(tf.mul(byRow, tf.tensor(shares, [members, size])), 1)
  }

  dispose(): void {
    tf.dispose([this.#inputs, this.#targets, this.#entropies])
  }

  #gridOf(rows: tf.Tensor): Grid {
    const { architecture } = this.#problem
    const members = rows.shape[0]
    if (architecture.kind === 'mlp') return { values: rows, height: 1, width: 1, present: null }
    if (architecture.kind === 'unet') {
      const { height, width, channels } = blockGrid(architecture)
      return { values: tf.reshape(rows, [members, -1, channels]), height, width, present: null }
    }
    const values = tf.cast(tf.reshape(rows, [members, -1]), 'int32')
    return {
      values,
      height: 1,
      width: inputCount(architecture),
      present: tf.reshape(tf.minimum(rows, 1), [members, -1, 1]),
    }
  }
}

function crossEntropy(logits: tf.Tensor, targets: tf.Tensor): tf.Tensor {
  const counted = tf.add(logits, tf.mul(tf.minimum(targets, 0), penalty))
  return tf.neg(tf.sum(tf.mul(tf.relu(targets), tf.logSoftmax(counted)), 2))
}

/** The members' losses, and the gradient of each with respect to its own weights. */
export function lossesAndGradient(losses: (weights: tf.Tensor) => tf.Tensor, weights: tf.Tensor) {
  return tf.valueAndGrad(losses)(weights, tf.ones([weights.shape[0]]))
}

/** Members × 1 × inputs, or null where no member is masked. */
export function stackMasks(masks: (Uint8Array | null)[]): tf.Tensor | null {
  const width = masks.find((mask) => mask)?.length
  if (width === undefined) return null
  const stacked = new Float32Array(masks.length * width).fill(1)
  masks.forEach((mask, member) => stacked.set(mask ?? [], member * width))
  return tf.tensor(stacked, [masks.length, 1, width])
}
