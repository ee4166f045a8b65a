import { execFile } from 'node:child_process'
import { packagePath } from '../../src-main/compute/locations.ts'
import { scratchFolder } from './scratch.ts'

export const cliScript = packagePath('src-main', 'hosts', 'cli', 'main.ts')

/** Runs the command line as a user would. `json` parses standard output. */
export function winnow(words, env = {}, cwd = undefined) {
  const options = {
    cwd,
    maxBuffer: 1 << 28,
    env: { ...process.env, WINNOW_SETTINGS: scratchFolder(), ...env },
  }
  return new Promise((resolve) => {
    execFile(process.execPath, [cliScript, ...words], options, (error, stdout, stderr) =>
      resolve({
        status: error ? error.code : 0,
        stdout,
        stderr,
        get json() {
          if (error) throw new Error(`winnow ${words.join(' ')} failed: ${stderr}`)
          return JSON.parse(stdout)
        },
      }),
    )
  })
}
