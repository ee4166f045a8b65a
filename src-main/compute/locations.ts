import { findPackageJSON } from 'node:module'
import { dirname, join } from 'node:path'

const packageRoot = dirname(findPackageJSON(import.meta.url) as string)

export const packagePath = (...parts: string[]): string => join(packageRoot, ...parts)

/** A script of `hosts/engine`: its source when Node runs the TypeScript itself, as in tests, and else its build. */
export const entryPoint = (name: string): string =>
  import.meta.url.endsWith('.ts')
    ? packagePath('src-main', 'hosts', 'engine', `${name}.ts`)
    : packagePath('out', 'main', `${name}.js`)

/** The WebAssembly built from `compute/assembly/NAME.ts`. */
export const kernelPath = (name: string): string => packagePath('out', 'kernels', `${name}.wasm`)
