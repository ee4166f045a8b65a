import { execFile } from 'node:child_process'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { packagePath } from '../../src-main/compute/locations.ts'

export const journey = [process.execPath, join(import.meta.dirname, 'journey.ts')]

/** As a user's shell has it: with the system's Node, and without what `npm run` adds. */
const userEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE$|WINNOW_TENSORFLOW)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

/** Gives what the command printed, and rejects if it fails. */
export async function succeeds([command, ...words], cwd = packagePath(), env = {}) {
  const options = { cwd, env: { ...userEnvironment, ...env }, maxBuffer: 1 << 28 }
  const { stdout } = await promisify(execFile)(command, words, options)
  return stdout.trim()
}
