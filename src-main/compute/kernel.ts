import { readFileSync } from 'node:fs'
import { kernelPath } from './locations.ts'

const compiled = new Map<string, WebAssembly.Module>()

/** A new instance, with a memory of its own, of the kernel built from `compute/assembly/NAME.ts`. */
export function loadKernel<Exports>(name: string): Exports {
  const module = compiled.get(name) ?? new WebAssembly.Module(readFileSync(kernelPath(name)))
  compiled.set(name, module)
  return new WebAssembly.Instance(module).exports as Exports
}
