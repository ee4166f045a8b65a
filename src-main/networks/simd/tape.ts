import {
  paddedToVector,
  type Layer,
  type Network,
  type Operations,
  type Parameter,
} from '../architectures.ts'
import type { Arena } from './arena.ts'
import type { Placed } from './packing.ts'

/** One image or text, or for an MLP one cell for each row of a batch. */
export interface Grid {
  height: number
  width: number
  channels: number
  values: number
  /** Null for the network's input, and when not learning. */
  gradient: number | null
  /** For a sparse input, which only `dense` can take. */
  sparse?: Placed
}

const cellsOf = ({ height, width }: Grid) => height * width

/** Runs one member's operations on the SIMD kernels, and keeps the steps that take a gradient back through them. */
export class Tape implements Operations<Grid> {
  readonly weights: number
  readonly gradient: number
  #arena: Arena
  #perCell: boolean
  #learning = false
  #wanted: Placed | null = null
  #backSteps: (() => void)[] = []
  #transposesAt: number
  #transposed = new Set<Parameter>()

  /** With `perCell`, the read-out is one number for each cell. Else each row of it is padded to whole vectors. */
  constructor(arena: Arena, { size }: Network, perCell: boolean) {
    this.#arena = arena
    this.#perCell = perCell
    this.weights = arena.zeros(size + 4)
    this.gradient = arena.zeros(size + 4)
    // Padding makes the transpose of the read-out, which comes last, at most four times its size.
    this.#transposesAt = arena.zeros(4 * size)
  }

  /** Where `wanted` is sparse, the read-out is computed for its entries alone. */
  begin(learning: boolean, wanted: Placed): void {
    this.#learning = learning
    this.#wanted = wanted
    this.#backSteps.length = 0
  }

  /** Adds to `gradient`, given that of the read-out. */
  back(): void {
    for (let step = this.#backSteps.length - 1; step >= 0; step--) this.#backSteps[step]()
  }

  weightsChanged(): void {
    this.#transposed.clear()
  }

  dense(x: Grid, { weights, bias }: Layer): Grid {
    const { kernels } = this.#arena
    const [rows, depth, units] = [cellsOf(x), weights.rows, weights.columns]
    const y = this.#grid(x.height, x.width, units)
    const [w, b, dw, db] = this.#addresses({ weights, bias })
    const { sparse } = x
    if (sparse)
      kernels.multiplySparse(
        y.values,
        sparse.starts,
        sparse.columns as number,
        x.values,
        w,
        rows,
        units,
        b,
        0,
        0,
      )
    else kernels.multiply(y.values, x.values, w, rows, depth, units, depth, 1, b, 0, 0)
    return this.#record(y, (dy) => {
      kernels.gate(dy, y.values, db, rows, units)
      if (sparse)
        kernels.scatterSparse(dw, sparse.starts, sparse.columns as number, x.values, dy, rows, units)
      else this.#addProduct(dw, x.values, dy, depth, rows, units, 1, depth)
      if (x.gradient !== null)
        this.#addProduct(x.gradient, dy, this.#transpose(weights), rows, units, depth, units, 1)
    })
  }

  readOut(x: Grid, layer: Layer): Grid {
    const { starts, columns } = this.#wanted as Placed
    if (columns !== null) return this.#readOutSparse(x, layer, starts, columns)
    const { kernels } = this.#arena
    const [rows, depth, outputs] = [cellsOf(x), x.channels, layer.weights.rows]
    const stride = this.#perCell ? 1 : paddedToVector(outputs)
    const y = this.#grid(x.height, x.width, stride)
    const [w, b, dw, db] = this.#addresses(layer)
    if (this.#perCell) kernels.dotRows(y.values, x.values, w, b, rows, depth)
    else
      kernels.multiply(
        y.values,
        x.values,
        this.#transpose(layer.weights),
        rows,
        depth,
        stride,
        depth,
        1,
        b,
        0,
        -Infinity,
      )
    return this.#record(y, (dy) => {
      kernels.sumColumns(db, dy, rows, outputs, stride)
      this.#addProduct(dw, dy, x.values, outputs, rows, depth, 1, stride)
      this.#addProduct(x.gradient as number, dy, w, rows, outputs, depth, stride, 1)
    })
  }

  #readOutSparse(x: Grid, layer: Layer, starts: number, columns: number): Grid {
    const { kernels } = this.#arena
    const [rows, depth] = [cellsOf(x), x.channels]
    const entries = this.#arena.integers[starts / 4 + rows]
    const y = this.#grid(1, 1, entries)
    const [w, b, dw, db] = this.#addresses(layer)
    kernels.sampleProduct(starts, columns, y.values, x.values, w, b, rows, depth)
    return this.#record(y, (dy) => {
      const dx = x.gradient as number
      kernels.sumSparseColumns(db, columns, dy, entries)
      kernels.scatterSparse(dw, starts, columns, dy, x.values, rows, depth)
      kernels.multiplySparse(dx, starts, columns, dy, w, rows, depth, dx, depth, -Infinity)
    })
  }

  neighbourhoods(x: Grid, lines: number): Grid {
    const { kernels } = this.#arena
    const { height, width, channels } = x
    const y = this.#grid(height, width, 3 * lines * channels)
    kernels.neighbourhoods(y.values, x.values, height, width, channels, lines, false)
    return this.#record(y, (dy) =>
      kernels.neighbourhoods(dy, x.gradient as number, height, width, channels, lines, true),
    )
  }

  halve(x: Grid): Grid {
    return this.#pool(x, Math.ceil(x.height / 2), Math.ceil(x.width / 2), 1 / 4)
  }

  average(x: Grid): Grid {
    return this.#pool(x, 1, 1, 1 / cellsOf(x))
  }

  addCoarse(x: Grid, coarse: Grid): Grid {
    const { kernels } = this.#arena
    const y = this.#copy(x)
    const halved = cellsOf(coarse) > 1
    kernels.exchange(y.values, coarse.values, x.height, x.width, x.channels, halved, 1, true)
    return this.#record(y, (dy) =>
      kernels.exchange(dy, coarse.gradient as number, x.height, x.width, x.channels, halved, 1, false),
    )
  }

  addPositions(x: Grid, { offset, rows, columns }: Parameter): Grid {
    const { kernels } = this.#arena
    const y = this.#copy(x)
    kernels.addScaled(y.values, this.weights + 4 * offset, rows * columns, 1)
    return this.#record(y, (dy) => kernels.addScaled(this.gradient + 4 * offset, dy, rows * columns, 1))
  }

  #pool(x: Grid, height: number, width: number, scale: number): Grid {
    const { kernels } = this.#arena
    const y = this.#grid(height, width, x.channels)
    const halved = height * width > 1
    this.#arena.view(y.values, height * width * x.channels).fill(0)
    kernels.exchange(x.values, y.values, x.height, x.width, x.channels, halved, scale, false)
    return this.#record(y, (dy) =>
      kernels.exchange(x.gradient as number, dy, x.height, x.width, x.channels, halved, scale, true),
    )
  }

  #copy(x: Grid): Grid {
    const count = cellsOf(x) * x.channels
    const y = this.#grid(x.height, x.width, x.channels)
    this.#arena.floats.copyWithin(y.values / 4, x.values / 4, x.values / 4 + count)
    return this.#record(y, (dy) => this.#arena.kernels.addScaled(x.gradient as number, dy, count, 1))
  }

  #grid(height: number, width: number, channels: number): Grid {
    const count = height * width * channels
    const values = this.#arena.allocate(count)
    return { height, width, channels, values, gradient: this.#learning ? this.#arena.zeros(count) : null }
  }

  #record(y: Grid, back: (gradient: number) => void): Grid {
    const { gradient } = y
    if (gradient !== null) this.#backSteps.push(() => back(gradient))
    return y
  }

  /** The weights, the bias, and the gradient of each. */
  #addresses({ weights, bias }: Layer): number[] {
    const [w, b] = [4 * weights.offset, 4 * bias.offset]
    return [this.weights + w, this.weights + b, this.gradient + w, this.gradient + b]
  }

  #addProduct(
    out: number,
    a: number,
    b: number,
    rows: number,
    depth: number,
    width: number,
    aRow: number,
    aStep: number,
  ): void {
    this.#arena.kernels.multiply(out, a, b, rows, depth, width, aRow, aStep, out, width, -Infinity)
  }

  #transpose(matrix: Parameter): number {
    const { offset, rows, columns } = matrix
    const address = this.#transposesAt + 4 * offset
    if (!this.#transposed.has(matrix)) {
      this.#arena.kernels.transpose(address, this.weights + 4 * offset, rows, columns, paddedToVector(rows))
      this.#transposed.add(matrix)
    }
    return address
  }
}
