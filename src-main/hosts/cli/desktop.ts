import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { messageOf } from '../../../src-shared/errors.ts'
import { packagePath } from '../../compute/locations.ts'
import { electronPackage, installedElectron } from '../electron/binary.ts'

const lastWordsWaitMs = 1000

const forShell = (path: string) => `'${path.replaceAll("'", `'\\''`)}'`

/** Chromium would rather abort than run without its sandbox, and Winnow does not overrule it. */
function explainStop(binary: string, lastWords: string, how: string): string {
  if (lastWords.includes('Running as root'))
    return "Electron's sandbox does not work for root. For Winnow's own window, start it as an ordinary user."
  if (!/SUID sandbox helper|No usable sandbox/.test(lastWords)) return `Electron stopped with ${how}.`
  const helper = forShell(join(dirname(binary), 'chrome-sandbox'))
  return `This system bars Electron's sandbox. For Winnow's own window, run once: sudo chown root ${helper} && sudo chmod 4755 ${helper}`
}

async function runElectron(binary: string, words: string[]): Promise<string | null> {
  const env = { ...process.env, WINNOW_NODE: process.execPath, ELECTRON_RUN_AS_NODE: undefined }
  const child = spawn(binary, [packagePath(), ...words], { stdio: ['inherit', 'inherit', 'pipe'], env })
  let lastWords = ''
  // Electron's helpers may hold the pipe open after it has gone.
  const stderr = (child.stderr as Socket).unref()
  stderr.on('data', (text: Buffer) => {
    process.stderr.write(text)
    lastWords = `${lastWords}${text}`.slice(-10_000)
  })
  const drained = new Promise((resolve) => stderr.on('close', resolve))
  try {
    const [code, signal] = await once(child, 'exit')
    if (code === 0) return null
    await Promise.race([drained, setTimeout(lastWordsWaitMs)])
    return explainStop(binary, lastWords, signal ?? `code ${code}`)
  } catch (error) {
    return `Electron could not be started (${messageOf(error)}).`
  }
}

/** Returns why Winnow's own window could not be opened, with any remedy, or null once it has been closed. */
export async function runDesktop(words: string[], folder = electronPackage()): Promise<string | null> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display.'
  if (folder && !installedElectron(folder)) {
    const { downloadElectron } = await import('./download-electron.ts')
    const obstacle = await downloadElectron(folder)
    if (obstacle) return obstacle
  }
  const binary = installedElectron(folder)
  return binary ? runElectron(binary, words) : 'Electron is not installed.'
}
