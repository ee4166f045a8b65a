import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { mendLock } from '../../tools/mend-lock.js'
import { launcherWith } from '../support/launcher.ts'
import { scratchFile } from '../support/scratch.ts'

const withShell = test.skipIf(process.platform === 'win32')

/** Node's arguments for starting the launcher as if on another system. */
function asIfOn(system, node, parts = {}) {
  const [platform, arch] = system.split('-')
  const disguise = `for (const [key, value] of Object.entries(${JSON.stringify({ platform, arch, versions: { node } })}))
    Object.defineProperty(process, key, { value })`
  return ['--require', scratchFile('disguise.cjs', disguise), join(launcherWith(parts), 'bin', 'winnow.js')]
}

const run = (words) => spawnSync(process.execPath, words, { encoding: 'utf8', env: { HOME: '' } })

test.for([
  ['win32-arm64', '22.12.0', {}, /no Node of its own for win32-arm64. Install Node 24\.[\d.]+ or later/],
  ['win32-ia32', '20.20.0', {}, /Install a 64-bit Node/],
  ['linux-x64', '24.2.0', {}, /is missing. Install Winnow again with --include=optional/],
  ['linux-x64', '26.0.0', { sqlite: false }, /GLIBC_2.33' not found\)\. Use .*glibc 2.34/],
  ['linux-x64', '20.20.0', { node: '#!/no/such/loader\n' }, /its Node does not start.*glibc 2.34/],
])('%s with Node %s and %o gets one line with the remedy', ([system, node, parts, line]) => {
  const { status, stdout, stderr } = run(asIfOn(system, node, parts))
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringMatching(line)]])
})

test("where Winnow brings no Node, the system's serves if it is new enough", () => {
  expect(run(asIfOn('win32-arm64', '24.100.0')).stdout).toBe('started\n')
})

withShell.for([
  ['linux-x64', 'interrupted\n'],
  ['win32-x64', ''],
])(
  'on %s the launcher outlives Ctrl+C, and forwards it only if it can be caught',
  async ([system, heard]) => {
    const node = "#!/bin/sh\ntrap 'echo interrupted >&2; exit 7' INT\necho ready\nread line\nexit 7\n"
    const child = spawn(process.execPath, asIfOn(system, '20.20.0', { node }))
    const [exit, stderr] = [once(child, 'exit'), text(child.stderr)]
    await once(child.stdout, 'data')
    child.kill('SIGINT')
    if (!heard) await setTimeout(500).then(() => child.stdin.end())
    expect([await exit, await stderr]).toEqual([[7, null], heard])
  },
)

withShell('a command that gets Ctrl+C twice still tidies up', () => {
  const script = `
    import { setTimeout } from 'node:timers/promises'
    import { withWorkbench } from '${packagePath('src-main/hosts/cli/workbench-client.ts')}'
    import { Workbench } from '${packagePath('src-main/workbench/workbench.ts')}'
    const interrupt = () => (process.kill(process.pid, 'SIGINT'), setTimeout(200))
    Workbench.prototype.close = () => interrupt().then(() => console.log('tidied'))
    await withWorkbench({}, interrupt)`
  expect(run([scratchFile('twice.mjs', script)])).toMatchObject({ status: 130, stdout: 'tidied\n' })
})

test('the lock file is mended (a plain "npm install" mends it)', () => {
  expect(mendLock(JSON.parse(readFileSync(packagePath('package-lock.json'), 'utf8')))).toBe(false)
})
