// Row by row, walks the subsets so that each one's distances are those of its prefix plus one column's squares.
import { loadKernel } from '../../compute/kernel.ts'
import { remembered } from '../../compute/remembered.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Subset } from '../../learners/learner.ts'
import { sharedPrefix } from './model-free.ts'
import { spaceOf, type Axis, type NeighbourSample } from './neighbour-space.ts'

interface Kernel {
  memory: WebAssembly.Memory
  addSquares(into: number, column: number, stride: number, query: number, cap: number, first: boolean): void
  startDistances(into: number, units: number, sides: number, stride: number, query: number): void
  walk(
    steps: number,
    count: number,
    stride: number,
    minima: number,
    targets: number,
    outputs: number,
    query: number,
    block: number,
    weight: number,
  ): void
}

const pageBytes = 65536
const chunkBytes = 128
const spaceFor = remembered(spaceOf)

export const neighbourErrors = defineTask(
  'importance.neighbourErrors',
  (sample: NeighbourSample, subsets: Subset[]): Float64Array[] => {
    const { data, blocks } = sample
    const space = spaceFor(sample)
    const kernel = loadKernel<Kernel>('neighbours')
    const stride = chunkBytes * Math.ceil((data.rows * 4) / chunkBytes)
    let end = pageBytes
    function allocate(bytes = stride): number {
      end += chunkBytes * Math.ceil(bytes / chunkBytes)
      const lacking = Math.ceil((end - kernel.memory.buffer.byteLength) / pageBytes)
      if (lacking > 0) kernel.memory.grow(lacking)
      return end - chunkBytes * Math.ceil(bytes / chunkBytes)
    }
    function upload(values: Float32Array | Int32Array, bytes = stride): number {
      const address = allocate(bytes)
      new Int32Array(kernel.memory.buffer, address).set(new Int32Array(values.buffer, 0, values.length))
      return address
    }
    const place = (axes: Axis[]) => ({
      squares: allocate(),
      axes: axes.map(({ values, cap }) => ({ column: upload(values), cap })),
    })

    const used = new Set(subsets.flat())
    const variables = new Map([...used].map((variable) => [variable, place(space.variables[variable])]))
    const targets = space.targets.map((values) => upload(values))
    const units = upload(space.units)
    const sides = upload(new Int32Array(stride / 4).fill(-1).map((none, row) => space.sides[row] ?? none))
    const minima = allocate()
    const zeros = allocate()
    const byDepth = [allocate()]
    const sums = subsets.map(() => allocate(blocks.count * 8))
    const steps = subsets.flatMap((subset, index) => {
      if (subset.length === 0) return [byDepth[0], byDepth[0], zeros, sums[index]]
      const from = Math.min(sharedPrefix(subset, subsets[index - 1] ?? []), subset.length - 1)
      return subset.slice(from).flatMap((variable, offset) => {
        const depth = from + offset
        const completes = depth === subset.length - 1 ? sums[index] : 0
        return [
          (byDepth[depth + 1] ??= allocate()),
          byDepth[depth],
          variables.get(variable)?.squares ?? zeros,
          completes,
        ]
      })
    })
    const firstStep = upload(Int32Array.from(steps), steps.length * 4)

    for (let query = 0; query < data.rows; query++) {
      kernel.startDistances(byDepth[0], units, sides, stride, query)
      for (const { squares, axes } of variables.values())
        axes.forEach(({ column, cap }, axis) =>
          kernel.addSquares(squares, column, stride, query, cap, axis === 0),
        )
      const weight = data.weights?.[query] ?? 1
      kernel.walk(
        firstStep,
        steps.length / 4,
        stride,
        minima,
        targets[0],
        targets.length,
        query,
        blocks.ofRow[query],
        weight,
      )
    }
    return sums.map((address) => new Float64Array(kernel.memory.buffer, address, blocks.count).slice())
  },
)
