import { globSync, readFileSync } from 'node:fs'
import { sep } from 'node:path'
import { packagePath } from '../../src-main/compute/locations.ts'

/** The text of each source file, by its path in the package. */
export const sources = new Map(
  globSync('src-*/**/*.{ts,svelte}', { cwd: packagePath() }).map((path) => [
    path.replaceAll(sep, '/'),
    readFileSync(packagePath(path), 'utf8'),
  ]),
)
