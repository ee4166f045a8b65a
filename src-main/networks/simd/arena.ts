import { tooLarge } from '../../../src-shared/errors.ts'
import { loadKernel } from '../../compute/kernel.ts'

type KernelName =
  | 'multiply'
  | 'multiplySparse'
  | 'scatterSparse'
  | 'sampleProduct'
  | 'sumSparseColumns'
  | 'dotRows'
  | 'sumColumns'
  | 'transpose'
  | 'gate'
  | 'addScaled'
  | 'neighbourhoods'
  | 'exchange'
  | 'crossEntropy'
  | 'squaredError'
  | 'update'
  | 'firstFreeAddress'

/** See compute/assembly/networks for the arguments. */
type Kernels = Record<KernelName, (...parameters: (number | boolean)[]) => number> & {
  memory: WebAssembly.Memory
}

const pageBytes = 1 << 16
const mostBytes = 2 ** 31

/** The kernels and their memory, which is handed out like a stack. Addresses are in bytes. */
export class Arena {
  readonly kernels = loadKernel<Kernels>('networks')
  /** These views are replaced when the memory grows, so read them after allocating. */
  floats = new Float32Array(0)
  integers = new Int32Array(0)
  /** Set it back to free what was allocated since. */
  top = 0

  allocate(count: number): number {
    const address = this.top
    this.top += Math.ceil(count / 16) * 64
    if (this.top > this.floats.byteLength) this.#grow()
    return address
  }

  zeros(count: number): number {
    const address = this.allocate(count)
    this.floats.fill(0, address / 4, address / 4 + count)
    return address
  }

  view(address: number, count: number): Float32Array {
    return this.floats.subarray(address / 4, address / 4 + count)
  }

  #grow(): void {
    if (this.top >= mostBytes)
      throw tooLarge('The network needs over 2 GiB of memory: use fewer features or larger blocks.')
    const { memory } = this.kernels
    memory.grow(Math.ceil((this.top - memory.buffer.byteLength) / pageBytes))
    this.floats = new Float32Array(memory.buffer)
    this.integers = new Int32Array(memory.buffer)
  }
}

let ofThisThread: Arena | undefined

/** Empties this thread's arena and returns it. Its user must be done with it before giving up control. */
export function claimArena(): Arena {
  ofThisThread ??= new Arena()
  ofThisThread.top = ofThisThread.kernels.firstFreeAddress()
  return ofThisThread
}
