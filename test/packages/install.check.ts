import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { version } from '../../src-main/compute/version.ts'
import { mendLock } from '../../tools/mend-lock.js'
import { scratchFolder } from '../support/scratch.ts'
import { barePath } from './machine.ts'
import { journey, succeeds } from './run.ts'

// Each way installs into an empty folder as the manual says, and gives the command. A clone holds only what is committed.
const ways = {
  async checkout(run, folder) {
    await run('git', 'clone', '--quiet', packagePath(), '.')
    await run('npm', 'install')
    expect(await run('npm', 'start', '--silent', '--', '--version')).toBe(version)
    expect(mendLock(JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')))).toBe(false)
    return join(folder, 'bin', 'winnow.js')
  },
  async git(run, folder) {
    writeFileSync(join(folder, 'package.json'), '{}')
    const commit = await succeeds(['git', 'rev-parse', 'HEAD'])
    await run('npm', 'install', '--allow-git=root', `git+${pathToFileURL(packagePath()).href}#${commit}`)
    return join(folder, 'node_modules', '.bin', 'winnow')
  },
  async tarball(run, folder) {
    // The build is fresh, and building again would disturb the other checks.
    const packed = await succeeds([
      'npm',
      'pack',
      '--ignore-scripts',
      '--silent',
      '--pack-destination',
      folder,
    ])
    await run('npm', 'install', '--global', '--prefix', folder, join(folder, packed.split('\n').at(-1)))
    return join(folder, 'bin', 'winnow')
  },
}

// Each machine tries the way that is hardest for it, or every way with WINNOW_ALL_INSTALLS=1.
const machines = [
  { node: '20.0.0', npm: '10.9.4', hardest: 'checkout' },
  { node: '22.11.0', npm: '11.19.1', hardest: 'git' },
  { node: '26.15.1', npm: '12.2.3', hardest: 'tarball' },
]
const cases = machines.flatMap(({ hardest, ...machine }) =>
  (process.env.WINNOW_ALL_INSTALLS ? Object.keys(ways) : [hardest]).map((way) => ({ way, ...machine })),
)

// TensorFlow's library is large and optional, so its download is refused, as a firewall would.
const firewall = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
await once(firewall, 'listening')
afterAll(() => firewall.close())

test.concurrent.for(cases)(
  '$way, Node $node, npm $npm, no Python or compiler',
  async ({ way, ...machine }) => {
    const env = {
      PATH: await barePath(machine),
      TFJS_NODE_CDN_STORAGE: `http://127.0.0.1:${firewall.address().port}/`,
      npm_config_prefer_offline: 'true',
    }
    const folder = scratchFolder()
    const command = await ways[way]((...words) => succeeds(words, folder, env), folder)
    await succeeds([...journey, command, env.PATH])
    rmSync(folder, { recursive: true })
  },
)
