import { loadKernel } from './kernel.ts'

/** Of compute/assembly/matrices.ts, where each is described. */
interface Exports {
  memory: WebAssembly.Memory
  start: { value: number }
  addGram(into: number, a: number, stride: number, count: number, length: number): void
  factor(a: number, stride: number, order: number, count: number, isIdentity: boolean): void
  dot(a: number, b: number, bytes: number): number
  multiplyByGram(
    vector: number,
    a: number,
    stride: number,
    count: number,
    bytes: number,
    inner: number,
    isUpper: boolean,
  ): void
}

const pageBytes = 65_536

/** The kernels' loops have no tails. */
export const padded = (count: number) => 4 * Math.ceil(count / 4)

/** An instance with a memory of its own, loaded when it is first used. */
export class MatrixKernel {
  #exports: Exports | undefined

  get exports(): Exports {
    return (this.#exports ??= loadKernel<Exports>('matrices'))
  }

  /** Zeros in the kernel's memory, good until the next call. */
  workspace(length: number): Float64Array {
    const { memory, start } = this.exports
    const lacking = start.value + 8 * length - memory.buffer.byteLength
    if (lacking > 0) memory.grow(Math.ceil(lacking / pageBytes))
    return new Float64Array(memory.buffer, start.value, length).fill(0)
  }
}
