import * as tf from '@tensorflow/tfjs-core'
import type { Layer, Network, Operations, Parameter } from '../architectures.ts'

export interface Grid {
  /** Members × (rows · height · width) × channels. For a sequence's input, token ids with no axis of channels. */
  values: tf.Tensor
  height: number
  width: number
  /** Like `values` with one channel: 0 for padding. */
  present: tf.Tensor | null
}

/** Runs every member at once: each product is one batched product over the first axis. */
export class BatchedOperations implements Operations<Grid> {
  #members: number
  #tensors: Map<Parameter, tf.Tensor>

  /** `weights` is members × the network's size. */
  constructor({ parameters }: Network, weights: tf.Tensor) {
    this.#members = weights.shape[0]
    const parts = tf.split(
      weights,
      parameters.map(({ rows, columns }) => rows * columns),
      1,
    )
    this.#tensors = new Map(
      parameters.map((parameter, index) => [
        parameter,
        tf.reshape(parts[index], [this.#members, parameter.rows, parameter.columns]),
      ]),
    )
  }

  dense(x: Grid, { weights, bias }: Layer): Grid {
    const product =
      x.values.dtype === 'int32'
        ? this.#lookUp(x.values, weights)
        : tf.matMul(x.values, this.#tensor(weights))
    return this.#withoutPadding(x, tf.relu(tf.add(product, this.#tensor(bias))))
  }

  readOut(x: Grid, { weights, bias }: Layer): Grid {
    return {
      ...x,
      values: tf.add(tf.matMul(x.values, this.#tensor(weights), false, true), this.#tensor(bias)),
    }
  }

  /** TensorFlow.js has no convolution with a filter for each member, so one is this and a product. */
  neighbourhoods(x: Grid, lines: number): Grid {
    function withNeighbours(images: tf.Tensor, axis: number): tf.Tensor {
      const padded = tf.pad(
        images,
        images.shape.map((_, other) => (other === axis ? [1, 1] : [0, 0])),
      )
      const shifted = (shift: number) =>
        tf.slice(
          padded,
          images.shape.map((_, other) => (other === axis ? shift : 0)),
          images.shape,
        )
      return tf.concat([0, 1, 2].map(shifted), 3)
    }
    const across = withNeighbours(this.#images(x), 2)
    return { ...x, values: this.#cells(lines === 3 ? withNeighbours(across, 1) : across) }
  }

  halve(x: Grid): Grid {
    const [height, width] = [Math.ceil(x.height / 2), Math.ceil(x.width / 2)]
    return {
      values: this.#cells(tf.mul(tf.sum(this.#quads(x), [1, 3]), 1 / 4)),
      height,
      width,
      present: null,
    }
  }

  average(x: Grid): Grid {
    const total = (values: tf.Tensor) => tf.sum(this.#images({ ...x, values }), [1, 2])
    const count = x.present ? tf.maximum(total(x.present), 1) : x.height * x.width
    return { values: this.#cells(tf.div(total(x.values), count)), height: 1, width: 1, present: null }
  }

  /** By broadcasting, since the gradient of `resizeNearestNeighbor` is wrong on some backends. */
  addCoarse(x: Grid, coarse: Grid): Grid {
    const images = this.#images(x)
    if (coarse.height * coarse.width === 1)
      return this.#withoutPadding(x, this.#cells(tf.add(images, this.#images(coarse))))
    const channels = images.shape[3] as number
    const quads = tf.add(this.#quads(x), tf.reshape(coarse.values, [-1, 1, coarse.width, 1, channels]))
    const even = tf.reshape(quads, [-1, 2 * coarse.height, 2 * coarse.width, channels])
    return { ...x, values: this.#cells(even.size === images.size ? even : tf.slice(even, 0, images.shape)) }
  }

  addPositions(x: Grid, positions: Parameter): Grid {
    const count = positions.rows * positions.columns
    const rows = tf.reshape(x.values, [this.#members, -1, count])
    const placed = tf.add(rows, tf.reshape(this.#tensor(positions), [this.#members, 1, count]))
    return { ...x, values: tf.reshape(placed, x.values.shape) }
  }

  #tensor(parameter: Parameter): tf.Tensor {
    return this.#tensors.get(parameter) as tf.Tensor
  }

  #lookUp(tokens: tf.Tensor, table: Parameter): tf.Tensor {
    const firstRows = tf.reshape(tf.range(0, this.#members * table.rows, table.rows, 'int32'), [-1, 1])
    const stacked = tf.reshape(this.#tensor(table), [-1, table.columns])
    return this.#cells(tf.gather(stacked, tf.reshape(tf.add(tokens, firstRows), [-1])))
  }

  #withoutPadding(x: Grid, values: tf.Tensor): Grid {
    return { ...x, values: x.present ? tf.mul(values, x.present) : values }
  }

  #images({ values, height, width }: Grid): tf.Tensor {
    return tf.reshape(values, [-1, height, width, values.shape[2] as number])
  }

  #cells(tensor: tf.Tensor): tf.Tensor {
    return tf.reshape(tensor, [this.#members, -1, tensor.shape[tensor.rank - 1]])
  }

  /** Pairs of lines × 2 × pairs of columns × 2 × channels. */
  #quads(x: Grid): tf.Tensor {
    const [below, right] = [x.height % 2, x.width % 2]
    const images = this.#images(x)
    const even =
      below + right > 0
        ? tf.pad(images, [
            [0, 0],
            [0, below],
            [0, right],
            [0, 0],
          ])
        : images
    return tf.reshape(even, [-1, 2, (x.width + right) / 2, 2, images.shape[3] as number])
  }
}
