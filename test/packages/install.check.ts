import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { scratchFolder } from '../support/scratch.ts'
import { journey, succeeds } from './run.ts'

test('installed for the whole system from a tarball, it works', () => {
  const folder = scratchFolder()
  // The build is fresh, and building again would disturb the other checks.
  const tarball = succeeds(['npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder])
    .split('\n')
    .at(-1)
  succeeds(['npm', 'install', '--global', '--prefix', folder, join(folder, tarball)], folder)
  succeeds([...journey, join(folder, 'bin', 'winnow')])
})

test('installed into a project from a git URL, it works', () => {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'package.json'), '{}')
  const commit = succeeds(['git', 'rev-parse', 'HEAD'])
  succeeds(['npm', 'install', `git+${pathToFileURL(packagePath()).href}#${commit}`], folder)
  succeeds([...journey, join(folder, 'node_modules', '.bin', 'winnow')])
})
