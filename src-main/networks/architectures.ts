import { createRandom, deriveSeed } from '../compute/random.ts'
import { sum } from '../compute/statistics.ts'
import type {
  Architecture,
  Member,
  MlpArchitecture,
  SequenceArchitecture,
  UnetArchitecture,
} from './types.ts'

/** A matrix inside a member's weights, row by row. */
export interface Parameter {
  offset: number
  rows: number
  columns: number
  /** The standard deviation of its first values. */
  spread: number
}

export interface Layer {
  weights: Parameter
  bias: Parameter
}

/**
 * What the networks are written in. A `Grid` has channels at each of its cells: an MLP's has one cell, a sequence's
 * one line. TensorFlow.js and the SIMD kernels each implement these.
 */
export interface Operations<Grid> {
  /** relu(x · weights + bias) at each cell. */
  dense(x: Grid, layer: Layer): Grid
  /** x · weightsᵀ + bias at each cell. */
  readOut(x: Grid, layer: Layer): Grid
  /** The channels of the `lines` × 3 cells around each cell, with zeros past the edges. */
  neighbourhoods(x: Grid, lines: 1 | 3): Grid
  /** The mean of each 2 × 2 cells, with zeros past the edges. */
  halve(x: Grid): Grid
  /** One cell: the mean of all that are not padding. */
  average(x: Grid): Grid
  /** Adds to each cell the one that covers it in `coarse`, a result of `halve` or `average`. */
  addCoarse(x: Grid, coarse: Grid): Grid
  /** Adds a row of `positions` to each cell. */
  addPositions(x: Grid, positions: Parameter): Grid
}

export interface Network {
  parameters: Parameter[]
  /** The number of weights of one member. */
  size: number
  forward<Grid>(operations: Operations<Grid>, input: Grid): Grid
}

export const paddedToVector = (count: number): number => Math.ceil(count / 4) * 4

/** The cells of a U-net's input, which are the image's blocks. */
export const blockGrid = ({ height, width, channels, block }: UnetArchitecture) => ({
  height: Math.ceil(height / block),
  width: Math.ceil(width / block),
  channels: block * block * channels,
})

export function inputCount(architecture: Architecture): number {
  if (architecture.kind === 'unet') return architecture.height * architecture.width * architecture.channels
  return architecture.kind === 'mlp' ? architecture.inputs : architecture.length
}

export function outputCount(architecture: Architecture): number {
  if (architecture.kind === 'unet') return blockGrid(architecture).height * blockGrid(architecture).width
  return architecture.kind === 'mlp' ? architecture.outputs : architecture.length
}

const reluSpread = (inputs: number) => Math.sqrt(2 / Math.max(inputs, 1))

class Layout {
  parameters: Parameter[] = []
  size = 0

  matrix(rows: number, columns: number, spread: number): Parameter {
    const parameter = { offset: this.size, rows, columns, spread }
    this.parameters.push(parameter)
    this.size += rows * columns
    return parameter
  }

  dense(inputs: number, units: number, spread = reluSpread(inputs)): Layer {
    return { weights: this.matrix(inputs, units, spread), bias: this.matrix(1, units, 0) }
  }

  /** Starts small, so that the first answer is nearly the constant one. */
  readOut(inputs: number, outputs: number): Layer {
    return {
      weights: this.matrix(outputs, inputs, 0.2 * reluSpread(inputs)),
      bias: this.matrix(1, outputs, 0),
    }
  }
}

function mlp({ inputs, hidden, outputs }: MlpArchitecture, layout: Layout): Network['forward'] {
  const widths = hidden.map(paddedToVector)
  const layers = widths.map((units, depth) => layout.dense(depth === 0 ? inputs : widths[depth - 1], units))
  const last = layout.readOut(widths[widths.length - 1], outputs)
  return (operations, input) =>
    operations.readOut(
      layers.reduce((x, layer) => operations.dense(x, layer), input),
      last,
    )
}

/** Learned positions let it use where a block is, and the average gives every block a view of the whole image. */
function unet(architecture: UnetArchitecture, layout: Layout): Network['forward'] {
  const filters = architecture.filters.map(paddedToVector)
  const deepest = filters.length - 1
  const stem = layout.dense(blockGrid(architecture).channels, filters[0])
  const positions = layout.matrix(outputCount(architecture), filters[0], 0)
  const levels = filters.map((width, level) => ({
    down: layout.dense(9 * filters[Math.max(level - 1, 0)], width),
    bridge: layout.dense(filters[Math.min(level + 1, deepest)], width),
    up: layout.dense(9 * width, width),
  }))
  const last = layout.readOut(filters[0], 1)
  return <Grid>(operations: Operations<Grid>, input: Grid) => {
    const convolve = (x: Grid, layer: Layer) => operations.dense(operations.neighbourhoods(x, 3), layer)
    function descend(x: Grid, level: number): Grid {
      const { down, bridge, up } = levels[level]
      const skip = convolve(x, down)
      const below = level === deepest ? operations.average(skip) : descend(operations.halve(skip), level + 1)
      return convolve(operations.addCoarse(skip, operations.dense(below, bridge)), up)
    }
    return operations.readOut(
      descend(operations.addPositions(operations.dense(input, stem), positions), 0),
      last,
    )
  }
}

/** An embedding and two convolutions, with the whole text's average between them. */
function sequence(architecture: SequenceArchitecture, layout: Layout): Network['forward'] {
  const filters = paddedToVector(architecture.filters)
  // A small start keeps a word that training never met close to meaning nothing.
  const embedding = layout.dense(architecture.vocabulary, filters, 0.1)
  const first = layout.dense(3 * filters, filters)
  const whole = layout.dense(filters, filters)
  const second = layout.dense(3 * filters, filters)
  const last = layout.readOut(filters, 1)
  return (operations, input) => {
    const local = operations.dense(operations.neighbourhoods(operations.dense(input, embedding), 1), first)
    const informed = operations.addCoarse(local, operations.dense(operations.average(local), whole))
    return operations.readOut(operations.dense(operations.neighbourhoods(informed, 1), second), last)
  }
}

export function networkOf(architecture: Architecture): Network {
  const layout = new Layout()
  const forward =
    architecture.kind === 'mlp'
      ? mlp(architecture, layout)
      : architecture.kind === 'unet'
        ? unet(architecture, layout)
        : sequence(architecture, layout)
  return { parameters: layout.parameters, size: layout.size, forward }
}

/** For one row: the multiplications of a forward pass, and the most numbers in one of its results. */
export function costOf(architecture: Architecture): { products: number; widest: number } {
  type Shape = { cells: number; channels: number }
  const cost = { products: 0, widest: inputCount(architecture) }
  function shape(cells: number, channels: number, productsPerNumber = 0): Shape {
    cost.products += cells * channels * productsPerNumber
    cost.widest = Math.max(cost.widest, cells * channels)
    return { cells, channels }
  }
  const input =
    architecture.kind === 'mlp'
      ? shape(1, architecture.inputs)
      : shape(outputCount(architecture), architecture.kind === 'unet' ? blockGrid(architecture).channels : 1)
  networkOf(architecture).forward<Shape>(
    {
      dense: (x, { weights }) => shape(x.cells, weights.columns, x.channels),
      readOut: (x, { weights }) => shape(x.cells, weights.rows, x.channels),
      neighbourhoods: (x, lines) => shape(x.cells, 3 * lines * x.channels),
      halve: (x) => shape(Math.ceil(x.cells / 4), x.channels),
      average: (x) => shape(1, x.channels),
      addCoarse: (x) => x,
      addPositions: (x) => x,
    },
    input,
  )
  return cost
}

/** A masked member starts exactly as a network would that had only its inputs. */
export function initialWeights(
  { parameters, size }: Network,
  { seed, inputMask, inputNames }: Pick<Member, 'seed' | 'inputMask' | 'inputNames'>,
): Float32Array {
  const weights = new Float32Array(size)
  const random = createRandom(deriveSeed(seed, 'weights'))
  for (const { offset, rows, columns, spread } of parameters) {
    const mask = offset === 0 ? inputMask : null
    const bound = Math.sqrt(3) * (mask ? reluSpread(sum(mask)) : spread)
    for (let row = 0; row < rows; row++) {
      if (bound === 0 || mask?.[row] === 0) continue
      const draw =
        offset === 0 && inputNames ? createRandom(deriveSeed(seed, 'input', inputNames[row])) : random
      for (let column = 0; column < columns; column++)
        weights[offset + row * columns + column] = bound * (2 * draw() - 1)
    }
  }
  return weights
}
