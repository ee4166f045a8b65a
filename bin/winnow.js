#!/usr/bin/env node
// Starts the command line on the pinned Node: the engine's native modules crash on older ones.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { constants } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const require = createRequire(import.meta.url)
const cli = new URL('../out/main/cli.js', import.meta.url)

function fail(message) {
  console.error(`error: ${message}`)
  process.exit(1)
}

function pinnedNode() {
  const folder = dirname(require.resolve('node/package.json'))
  const binary = join(folder, 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
  if (!existsSync(binary))
    fail('The Node that Winnow runs on is missing. Run "npm rebuild node" where it is installed.')
  return binary
}

if (!existsSync(cli)) fail('Winnow has not been built. Run "npm run build" in its folder.')

if (process.versions.node === require('../package.json').dependencies.node) await import(cli.href)
else {
  const child = spawn(pinnedNode(), [fileURLToPath(cli), ...process.argv.slice(2)], { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
}
