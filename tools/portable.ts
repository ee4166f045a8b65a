// Builds dist/winnow-VERSION-PLATFORM-ARCH.tar.gz, which runs with nothing else installed and no network.
import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../src-main/compute/locations.ts'
import { version } from '../src-main/compute/version.ts'
import { stagedNode } from '../src-main/hosts/electron/staged-node.ts'
import { stageEngine } from './stage.ts'

const name = `winnow-${version}-${process.platform}-${process.arch}`
const folder = packagePath('dist', name)

stageEngine(folder, { withElectron: true })
if (process.platform === 'win32') {
  writeFileSync(join(folder, 'winnow.cmd'), `@"%~dp0${stagedNode}" "%~dp0bin\\winnow.js" %*\r\n`)
} else {
  const script = `#!/bin/sh\nhere=$(dirname "$(readlink -f "$0")")\nexec "$here/${stagedNode}" "$here/bin/winnow.js" "$@"\n`
  writeFileSync(join(folder, 'winnow'), script, { mode: 0o755 })
}
execFileSync('tar', ['-czf', `${name}.tar.gz`, name], { cwd: packagePath('dist'), stdio: 'inherit' })
rmSync(folder, { recursive: true })
console.log(`${folder}.tar.gz`)
