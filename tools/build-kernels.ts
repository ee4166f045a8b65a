// Compiles each AssemblyScript file of src-main/compute/assembly, or those named, to out/kernels.
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import asc from 'assemblyscript/asc'
import { kernelPath, packagePath } from '../src-main/compute/locations.ts'

const folder = packagePath('src-main', 'compute', 'assembly')
const named = process.argv.slice(2)
const all = readdirSync(folder).filter((file) => file.endsWith('.ts'))
const flags = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd,relaxed-simd', '--use', 'abort=']

for (const name of named.length > 0 ? named : all.map((file) => basename(file, '.ts'))) {
  const { error } = await asc.main([join(folder, `${name}.ts`), '--outFile', kernelPath(name), ...flags], {
    stderr: process.stderr,
  })
  if (error) throw error
}
