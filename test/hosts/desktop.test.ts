import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { ZipFile } from 'yazl'
import { packagePath } from '../../src-main/compute/locations.ts'
import { runDesktop } from '../../src-main/hosts/cli/desktop.ts'
import { scratchFolder } from '../support/scratch.ts'

let printed

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/proxy|electron/i.test(name)) vi.stubEnv(name, undefined)
  vi.stubEnv('DISPLAY', ':0')
  vi.stubEnv('electron_config_cache', scratchFolder())
  printed = ''
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => (printed += text))
})
afterEach(() => vi.unstubAllEnvs())

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `127.0.0.1:${server.address().port}`
}

/** An `electron` package with the real installer, and a mirror whose binary is this script. */
async function electronThatRuns(script, { damaged = false } = {}) {
  const zip = new ZipFile()
  zip.addBuffer(Buffer.from(`#!/bin/sh\n${script}\n`), 'electron', { mode: 0o100755 })
  zip.end()
  const bytes = await buffer(zip.outputStream)
  const folder = scratchFolder()
  const checksum = createHash('sha256').update(bytes).digest('hex')
  const checksums = { [`electron-v45.0.0-linux-${process.arch}.zip`]: checksum }
  writeFileSync(join(folder, 'package.json'), '{ "version": "45.0.0" }')
  writeFileSync(join(folder, 'checksums.json'), JSON.stringify(checksums))
  cpSync(packagePath('node_modules', 'electron', 'install.js'), join(folder, 'install.js'))
  symlinkSync(packagePath('node_modules'), join(folder, 'node_modules'))
  const serve = vi.fn((_, response) => response.end(damaged ? 'Please sign in' : bytes))
  vi.stubEnv('ELECTRON_MIRROR', `http://${await listening(createServer(serve))}/`)
  return { folder, serve }
}

describe.runIf(process.platform === 'linux')("opening Winnow's own window", () => {
  test('downloads Electron once, says so, and passes no flag to it', async () => {
    const { folder, serve } = await electronThatRuns('echo "$@" > "$0.words"')
    expect([await runDesktop([], folder), await runDesktop(['p.winnow'], folder)]).toEqual([null, null])
    expect(printed.match(/note: Downloading Electron/g)).toHaveLength(1)
    expect(serve).toHaveBeenCalledOnce()
    expect(readFileSync(join(folder, 'dist', 'electron.words'), 'utf8')).toBe(`${packagePath()} p.winnow\n`)
  })

  test('refuses a download that is not the published one', async () => {
    const { folder } = await electronThatRuns('', { damaged: true })
    expect(await runDesktop([], folder)).toMatch(/could not be downloaded \(.*checksum/)
  })

  test.for([
    [
      'FATAL: The SUID sandbox helper binary was found, but is not configured correctly.',
      /bars Electron's sandbox.*sudo chown root '(.*dist\/chrome-sandbox)' && sudo chmod 4755 '\1'$/,
    ],
    ['FATAL: Running as root without --no-sandbox is not supported.', /start it as an ordinary user/],
    ['error while loading shared libraries: libnss3.so', /stopped with SIGTERM/],
  ])('explains "%s"', async ([lastWords, explanation]) => {
    const { folder } = await electronThatRuns(`echo '${lastWords}' >&2; kill $$`)
    expect(await runDesktop([], folder)).toMatch(explanation)
    expect(printed).toContain(lastWords)
  })

  // Last, since a process keeps its proxy.
  test.for(['HTTPS_PROXY', 'npm_config_https_proxy'])(
    'goes through %s, and gives its refusal',
    async (name) => {
      const { folder } = await electronThatRuns('')
      const mirror = new URL(process.env.ELECTRON_MIRROR).host
      const asked = []
      const proxy = createServer().on('connect', ({ url }, socket) => {
        asked.push(url)
        socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
      })
      vi.stubEnv('ELECTRON_MIRROR', `https://${mirror}/`)
      vi.stubEnv(name, `http://${await listening(proxy)}`)
      expect(await runDesktop([], folder)).toMatch(/could not be downloaded \(.*403.*HTTPS_PROXY/)
      expect(asked).toEqual([mirror])
    },
  )
})
