import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import { chromium } from '@playwright/test'
import { cliScript } from './cli.ts'

/** Starts `winnow open --browser` and waits for the address that it prints. */
export async function launchBrowserHost(env, words = [], command = [process.execPath, cliScript]) {
  const child = spawn(command[0], [...command.slice(1), 'open', ...words, '--browser', '--no-launch'], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited])
  const url = /http:\S+/.exec(line)?.[0]
  if (!url) throw new Error(`The browser host did not start (${line}).`)
  return { url, stop: (signal = 'SIGTERM') => (child.kill(signal), exited) }
}

export function launchChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  )
  const executablePath =
    process.env.WINNOW_CHROMIUM ?? [...onPath, chromium.executablePath()].find(existsSync)
  if (!executablePath) {
    throw new Error(
      'The end-to-end tests need a browser. Run "npx playwright install chromium", put chromium on PATH, or set WINNOW_CHROMIUM to the path of Chrome or Edge.',
    )
  }
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
}
