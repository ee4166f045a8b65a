#!/usr/bin/env node
// Starts the command line on the pinned Node: the engine's native modules crash on older ones.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'
import { fail, failAsUnserved, suitableNode } from './system.js'

const cli = new URL('../out/main/cli.js', import.meta.url)
const node = suitableNode()

if (node === process.execPath) {
  await import('./check-system.js')
  if (!existsSync(cli)) fail('Winnow has not been built. Run "npm run build" in its folder.')
  await import(cli.href)
} else {
  // Windows sends Ctrl+C to the command too, and a forwarded signal would end it before it has tidied up.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => process.platform === 'win32' || child.kill(signal))
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], { stdio: 'inherit' })
  child.on('error', ({ code }) => failAsUnserved(`its Node does not start: ${code}`))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
}
