import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from '../support/scratch.ts'
import { succeeds } from './run.ts'

const unpacked = new Map()

async function unpack(spec) {
  const folder = scratchFolder()
  const tarball = await succeeds(['npm', 'pack', '--silent', '--prefer-offline', spec], folder)
  await succeeds(['tar', '-xzf', tarball, '--exclude=package/include'], folder)
  return join(folder, 'package')
}

const fromRegistry = (spec) => unpacked.get(spec) ?? unpacked.set(spec, unpack(spec)).get(spec)

/** A PATH with this Node, this npm, a shell and git: no Python, no make and no compiler. */
export async function barePath({ node, npm }) {
  const path = join(scratchFolder(), 'bin')
  mkdirSync(path)
  const tools = {
    node: join(await fromRegistry(`node-linux-${process.arch}@${node}`), 'bin', 'node'),
    npm: join(await fromRegistry(`npm@${npm}`), 'bin', 'npm-cli.js'),
  }
  // git is partly written in the shell.
  for (const name of ['sh', 'git', 'sed', 'basename', 'uname']) tools[name] = await succeeds(['which', name])
  for (const [name, target] of Object.entries(tools)) symlinkSync(target, join(path, name))
  return path
}
