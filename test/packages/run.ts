import { spawnSync } from 'node:child_process'
import { delimiter, join } from 'node:path'
import { expect } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'

export const journey = [process.execPath, join(import.meta.dirname, 'journey.ts')]

/** As a user's shell has it: with the system's Node, and without what `npm run` adds. */
export const userEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|WINNOW_TENSORFLOW)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

export function succeeds([command, ...words], cwd = packagePath()) {
  const { status, stdout, stderr } = spawnSync(command, words, {
    cwd,
    env: userEnvironment,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  })
  expect(status, `${command} ${words.join(' ')}\n${stdout}\n${stderr}`).toBe(0)
  return stdout.trim()
}
